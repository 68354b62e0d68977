"""Everything about agreement, as the command and the endpoint give it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analytics.agreement.pairs import JudgePairs, PairCounts
from analytics.agreement.quality import Quality, judge_qualities
from analytics.agreement.summary import Doubts, Summary, checked_facets, summarise, summarise_by, votes_of
from analytics.labels import load_labels
from analytics.selection import Selection
from analytics.statistics.votes import Votes
from analytics.wording import study_notes
from judging.models import Question


@dataclass(frozen=True)
class Agreement:
    """Each part is worked out when it is first asked for."""

    selection: Selection
    by: list[str]

    @classmethod
    def of(cls, question: Question, by: str = "") -> "Agreement":
        selection = Selection(load_labels(question))
        return cls(selection, checked_facets(selection, by))

    @property
    def question(self) -> Question:
        return self.selection.labels.question

    @cached_property
    def votes(self) -> Votes:
        return votes_of(self.selection)

    @cached_property
    def overall(self) -> Summary:
        return summarise(self.votes, self.question.scale)

    @cached_property
    def groups(self) -> list[tuple[dict[str, str], Summary]]:
        return summarise_by(self.selection, self.votes, self.by) if self.by else []

    @cached_property
    def pairs(self) -> JudgePairs:
        return JudgePairs(self.question, PairCounts.of(self.votes, self.question.scale))

    @cached_property
    def judges(self) -> list[Quality]:
        return judge_qualities(self.question)

    @cached_property
    def doubts(self) -> Doubts:
        return Doubts.of(self.selection)

    @cached_property
    def notes(self) -> list[str]:
        return [*study_notes(self.question.study), *self.doubts.notes]

    def data(self) -> dict[str, Any]:
        return {
            **self.overall.data(),
            "votes_waiting": self.doubts.waiting,
            "votes_unblinded": self.doubts.unblinded,
            "grades": list(self.question.scale.values),
            "weights": "quadratic",
            "notes": self.notes,
            "groups": [{"by": by, **summary.data()} for by, summary in self.groups],
            "pairs": [pair.data() for pair in self.pairs],
            "judge_quality": [quality.data() for quality in self.judges],
        }
