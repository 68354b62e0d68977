from judging.models.archives import Origin
from judging.models.capturing import Connection, Errand, Run, Schedule
from judging.models.design import Feature, Finding, ScreenTally
from judging.models.diagnostics import AskedPage, PageImage, Target
from judging.models.duplicates import Comparison, Pair, Ruling
from judging.models.imports import Batch, Imported
from judging.models.judgements import RULINGS, Event, Grid, Judgement, Purpose, RankingView, Remark
from judging.models.pages import Page
from judging.models.people import Credential, Invitation, Member
from judging.models.queries import PerQueryCache, Query, Reference, Workload
from judging.models.results import Capture, Document, Engine, Result
from judging.models.studies import Question, Study
from judging.models.uploads import Upload

__all__ = [
    "RULINGS",
    "AskedPage",
    "Batch",
    "Capture",
    "Comparison",
    "Connection",
    "Credential",
    "Document",
    "Engine",
    "Errand",
    "Event",
    "Feature",
    "Finding",
    "Grid",
    "Imported",
    "Invitation",
    "Judgement",
    "Member",
    "Origin",
    "Page",
    "PageImage",
    "Pair",
    "PerQueryCache",
    "Purpose",
    "Query",
    "Question",
    "RankingView",
    "Reference",
    "Remark",
    "Result",
    "Ruling",
    "Run",
    "Schedule",
    "ScreenTally",
    "Study",
    "Target",
    "Upload",
    "Workload",
]
