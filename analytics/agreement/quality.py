"""How each judge does against gold and against the others, and how long they take."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.agreement.flags import Flag, rushing, straight_lining
from analytics.agreement.pairs import defined, one_grade_throughout
from analytics.agreement.tallies import load_tallies
from analytics.packing import NO_LABEL
from analytics.statistics.pairs import Confusions
from analytics.statistics.proportions import wilson_interval
from judging.models import Member, Question, Study
from judging.scales import CANNOT, Grade

REFERENCES = ("gold", "others")


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(self.part, self.whole)

    @property
    def percent(self) -> str:
        """Only all is 100%, and only none is 0%."""
        if not self.whole:
            return "–"
        share = self.part / self.whole
        return f"{share:.0%}" if self.part in (0, self.whole) else f"{min(max(share, 0.001), 0.999):.1%}"


def _compared(tallies: NDArray[np.void], reference: str) -> NDArray[np.void]:
    return tallies[(tallies["answer"] != CANNOT) & (tallies[reference] != NO_LABEL)]


def matching(tallies: NDArray[np.void], reference: str) -> Share:
    """How many of the grades equal those of one of `REFERENCES`, where it has any."""
    both = _compared(tallies, reference)
    return Share(int(both["count"][both["answer"] == both[reference]].sum()), int(both["count"].sum()))


@dataclass(frozen=True, eq=False)
class Quality:
    question: Question
    judge: Member
    all_tallies: NDArray[np.void]
    grids: NDArray[np.void]
    practice: Share

    @cached_property
    def tallies(self) -> NDArray[np.void]:
        """Marks in an unfinished grid are the judge's exceptions, and no fair sample of their work."""
        return self.all_tallies[~self.all_tallies["waiting"]]

    @cached_property
    def waiting(self) -> int:
        return int(self.all_tallies["count"].sum()) - self.answers

    @cached_property
    def answers(self) -> int:
        return int(self.tallies["count"].sum())

    @cached_property
    def cannot(self) -> Share:
        return Share(int(self.tallies["count"][self.tallies["answer"] == CANNOT].sum()), self.answers)

    @cached_property
    def grades(self) -> list[int]:
        """How often they gave each grade of the scale."""
        graded, values = self.tallies[self.tallies["answer"] != CANNOT], self.question.scale.values
        return np.bincount(self._places(graded["answer"]), graded["count"], len(values)).astype(int).tolist()

    @property
    def distribution(self) -> list[tuple[Grade, Share]]:
        given = zip(self.question.scale.grades, self.grades, strict=True)
        return [(grade, Share(times, self.answers - self.cannot.part)) for grade, times in given]

    @cached_property
    def against(self) -> dict[str, Confusions]:
        """One table for each of `REFERENCES`, with the judge's grades as its rows."""
        tables, size = {}, len(self.question.scale.grades)
        for name in REFERENCES:
            both = _compared(self.tallies, name)
            sides = self._places(both["answer"]), self._places(both[name])
            tables[name] = Confusions(1, size, np.zeros(len(both), np.int64), *sides, both["count"])
        return tables

    @cached_property
    def gold(self) -> Share:
        return matching(self.tallies, "gold")

    @cached_property
    def others(self) -> Share:
        return matching(self.tallies, "others")

    @cached_property
    def others_agreement(self) -> float | None:
        return defined(self.against["others"].raw_agreement()[0])

    @cached_property
    def others_reason(self) -> str:
        if self.others_kappa is not None:
            return ""
        if not self.others.whole:
            return "The others give none of this judge’s items a label."
        return one_grade_throughout(self.against["others"].matrix(0), "this judge", "the others").capitalize()

    @cached_property
    def others_kappa(self) -> float | None:
        return defined(self.against["others"].kappa()[0])

    @cached_property
    def timed(self) -> NDArray[np.void]:
        return self.grids[~np.isnan(self.grids["seconds"])]

    @cached_property
    def seconds_per_grid(self) -> float | None:
        return float(np.median(self.timed["seconds"])) if len(self.timed) else None

    @cached_property
    def seconds_per_item(self) -> float | None:
        return float(np.median(self.timed["seconds"] / self.timed["answers"])) if len(self.timed) else None

    @cached_property
    def flags(self) -> list[Flag]:
        # A model is fast by nature.
        hurry = None if self.judge.kind == Member.Kind.MODEL else rushing(self.grids, self.question.study)
        return list(filter(None, [hurry, straight_lining(self.tallies, self.question.scale)]))

    def data(self) -> dict[str, Any]:
        low, high = self.gold.interval or (None, None)
        return {
            "judge": self.judge.name,
            "kind": self.judge.kind,
            "counted": self.judge.counted,
            "answers": self.answers,
            "answers_waiting": self.waiting,
            "gold_items": self.gold.whole,
            "gold_accuracy": self.gold.value,
            "gold_ci_low": low,
            "gold_ci_high": high,
            "practice_items": self.practice.whole,
            "practice_score": self.practice.value,
            "qualified": self.judge.qualified,
            "others_items": self.others.whole,
            "others_agreement": self.others_agreement,
            "others_kappa": self.others_kappa,
            "others_reason": self.others_reason or None,
            "grade_counts": self.grades,
            "cannot_share": self.cannot.value,
            "timed_grids": len(self.timed),
            "seconds_per_grid": self.seconds_per_grid,
            "seconds_per_item": self.seconds_per_item,
            "flags": dict(self.flags),
        }

    def _places(self, grades: NDArray[np.int8]) -> NDArray[np.int64]:
        return np.searchsorted(self.question.scale.values, grades)


def judge_qualities(question: Question) -> list[Quality]:
    """Of every member who has answered or has ended the practice round, counted in the labels or not."""
    tallies = load_tallies(question)
    answers, grids = _by_judge(tallies.answers), _by_judge(tallies.grids)
    members = list(question.study.members.all())
    practised = {member.id for member in members if member.qualified is not None}
    scores = _practice_scores(question.study, practised) if practised else {}
    return [
        Quality(
            question,
            member,
            answers.get(member.id, tallies.answers[:0]),
            grids.get(member.id, tallies.grids[:0]),
            scores.get(member.id, Share(0, 0)),
        )
        for member in members
        if member.id in answers or member.id in practised
    ]


def _practice_scores(study: Study, member_ids: set[int]) -> dict[int, Share]:
    """As they stood when they decided who qualified, whatever has become of the gold since."""
    endings = study.events.filter(action="practice ended").order_by("id").values_list("member", "details")
    return {judge: Share(score["right"], score["of"]) for judge, score in endings if judge in member_ids}


def _by_judge(rows: NDArray[np.void]) -> dict[int, NDArray[np.void]]:
    rows = rows.take(np.argsort(rows["judge"], kind="stable"))
    judges, starts = np.unique(rows["judge"], return_index=True)
    return dict(zip(judges.tolist(), np.split(rows, starts)[1:], strict=True))
