"""A study's judges, two at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.pairs import Pairs, pairs_of
from analytics.statistics.votes import Votes
from judging.models import Member, Question
from judging.scales import Scale

# Up to this many judges, a list of pairs also has those who share nothing. In a crowd most pairs are such.
ALL_PAIRS_UP_TO = 50


def defined(value: float) -> float | None:
    return None if isnan(value) else float(value)


def one_grade_throughout(confusion: NDArray[np.int64], rows: str, columns: str) -> str:
    """Why a matrix that has items has no kappa."""
    sides = [(rows, confusion.any(axis=1)), (columns, confusion.any(axis=0))]
    constant = " and ".join(name for name, used in sides if used.sum() == 1)
    return f"{constant} gave one grade throughout the shared items, so agreement cannot be told from chance."


@dataclass(frozen=True)
class Pair:
    a: Member
    b: Member
    confusion: NDArray[np.int64]  # a's grades by b's
    raw_agreement: float | None = None
    kappa: float | None = None
    weighted_kappa: float | None = None  # quadratic weights
    linear_kappa: float | None = None

    @property
    def items(self) -> int:
        return int(self.confusion.sum())

    @property
    def reason(self) -> str:
        if self.kappa is not None:
            return ""
        if not self.items:
            return "These two have not graded the same item."
        return one_grade_throughout(self.confusion, self.a.marked_name, self.b.marked_name)

    def data(self) -> dict[str, Any]:
        return {
            "a": self.a.name,
            "a_kind": self.a.kind,
            "b": self.b.name,
            "b_kind": self.b.kind,
            "items": self.items,
            "raw_agreement": self.raw_agreement,
            "kappa": self.kappa,
            "weighted_kappa": self.weighted_kappa,
            "linear_kappa": self.linear_kappa,
            "confusion": self.confusion.tolist(),
            "reason": self.reason or None,
        }


class PairCounts(NamedTuple):
    judges: list[int]  # ascending
    shared: NDArray[np.int64]  # per judge: how many of their items another has graded too
    pairs: Pairs

    @classmethod
    def of(cls, votes: Votes, scale: Scale) -> "PairCounts":
        judges, place = votes.judges
        shared = np.bincount(place[votes.shared], minlength=len(judges))
        return cls(judges.tolist(), shared, pairs_of(votes, scale.values))


class JudgePairs:
    def __init__(self, question: Question, counts: PairCounts) -> None:
        self.members = {member.id: member for member in question.study.members.all()}
        self.judges, self.shared = [self.members[judge] for judge in counts.judges], counts.shared
        self._a, self._b, self._confusions = counts.pairs
        confusions = self._confusions
        self._weighted = confusions.kappa("quadratic")
        self._figures = np.column_stack(
            [confusions.raw_agreement(), confusions.kappa(), self._weighted, confusions.kappa("linear")]
        )

    def between(self, a: Member, b: Member) -> Pair:
        low, high = sorted((a.id, b.id))
        start, end = np.searchsorted(self._a, [low, low + 1])
        number = int(start + np.searchsorted(self._b[start:end], high))
        if number == end or self._b[number] != high:
            return Pair(a, b, np.zeros((self._confusions.size,) * 2, dtype=np.int64))
        return self._pair(number, swapped=a.id > b.id)

    def __iter__(self) -> Iterator[Pair]:
        if len(self.judges) <= ALL_PAIRS_UP_TO:
            return (self.between(a, b) for a, b in combinations(self.judges, 2))
        return map(self._pair, range(len(self._a)))

    def least_agreeing(self, how_many: int, *, sharing: int) -> list[Pair]:
        """By weighted kappa, among the pairs that share at least so many items."""
        numbers = np.flatnonzero((self._confusions.items >= sharing) & ~np.isnan(self._weighted))
        lowest = numbers[np.argsort(self._weighted[numbers], kind="stable")[:how_many]]
        return [self._pair(number) for number in lowest.tolist()]

    def _pair(self, number: int, *, swapped: bool = False) -> Pair:
        a, b = self.members[self._a[number]], self.members[self._b[number]]
        matrix, figures = self._confusions.matrix(number), map(defined, self._figures[number].tolist())
        return Pair(b, a, matrix.T, *figures) if swapped else Pair(a, b, matrix, *figures)
