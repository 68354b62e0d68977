from judging.models.duplicates import Comparison, Pair, Ruling
from judging.models.imports import Batch, Imported
from judging.models.judgements import Event, Grid, Judgement, Purpose, RankingView
from judging.models.people import Credential, Member
from judging.models.queries import PerQueryCache, Query, Workload
from judging.models.results import Capture, Document, Engine, Result
from judging.models.studies import Question, Study

__all__ = [
    "Batch",
    "Capture",
    "Comparison",
    "Credential",
    "Document",
    "Engine",
    "Event",
    "Grid",
    "Imported",
    "Judgement",
    "Member",
    "Pair",
    "PerQueryCache",
    "Purpose",
    "Query",
    "Question",
    "RankingView",
    "Result",
    "Ruling",
    "Study",
    "Workload",
]
