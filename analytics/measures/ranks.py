"""Measures that weigh each relevant result by where it stands."""

from dataclasses import dataclass

import numpy as np

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio
from engines.refusal import Refusal


class AveragePrecision(Measure):
    symbol = "AP"
    sentence = "Precision at each relevant result in {results}, averaged over the pool's relevant documents."
    takes_cutoff = "optionally"

    def kernel(self, lists: Lists) -> Scores:
        precision = lists.count_so_far(lists.relevant) / lists.rank
        return ratio(lists.total(precision * lists.relevant, self.cutoff), lists.relevant_in_pool)


class ReciprocalRank(Measure):
    symbol = "RR"
    sentence = "One over the rank of the first relevant result in {results}."
    takes_cutoff = "optionally"

    def kernel(self, lists: Lists) -> Scores:
        first = lists.relevant & (lists.count_so_far(lists.relevant) == 1)
        return lists.total(first / lists.rank, self.cutoff)


@dataclass(frozen=True)
class RankBiasedPrecision(Measure):
    """(1 - p) · Σ gain · p^(rank - 1) (Moffat and Zobel, 2008).

    As in trec_eval, a result's gain is its grade over the highest grade in its query's pool.
    """

    p: float = 0.8

    symbol = "RBP"
    sentence = "How relevant the results are for a reader who moves on to each next one with chance {p}."
    takes_cutoff = "never"
    parameters = ("p",)

    def __post_init__(self) -> None:
        if not 0 < self.p < 1:
            raise Refusal(f"RBP needs p above 0 and below 1, as in RBP(p=0.8), not {self.p:g}.")

    def kernel(self, lists: Lists) -> Scores:
        highest = np.where(lists.pool > 0, lists.grades, 0).max(axis=1, initial=0)
        seen = lists.total(np.maximum(lists.grade, 0) * self.p ** (lists.rank - 1))
        return ratio((1 - self.p) * seen, highest)
