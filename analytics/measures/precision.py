"""Means over the top k ranks. They divide by k even when a list is shorter, as trec_eval does."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from analytics.measures.gaps import expected_in_gaps
from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio


class MeanWorth(Measure):
    """Each result adds its own worth whatever the others are, so gaps can be bounded and estimated."""

    @abstractmethod
    def worth(self, lists: Lists) -> NDArray:
        """Per result; 0 where there is no label."""

    def kernel(self, lists: Lists) -> Scores:
        return ratio(lists.total(self.worth(lists), self.cutoff), self.cutoff)

    def high(self, lists: Lists) -> Scores:
        return lists.recall((self, "high"), self._high)

    def _high(self, lists: Lists) -> Scores:
        _, best = self.bounds(lists)
        hoped_for = np.where(lists.labelled & ~lists.disputed, self.worth(lists), best)
        return ratio(lists.total(hoped_for, self.cutoff), self.cutoff)

    def estimate(self, lists: Lists) -> Scores:
        expected = expected_in_gaps(lists, self.symbol, self.worth, self.cutoff)
        return self.score(lists) + ratio(expected, self.cutoff)


class Precision(MeanWorth):
    symbol = "P"
    sentence = "The share of {results} that is relevant."

    def worth(self, lists: Lists) -> NDArray[np.bool_]:
        return lists.relevant


class Gain(MeanWorth):
    symbol = "Gain"
    sentence = "The mean gain of {results}, by the gains of the study's scale."
    is_share = False  # a scale's gains can exceed 1

    def worth(self, lists: Lists) -> NDArray[np.float64]:
        gain_of = np.full(np.iinfo(np.int8).max + 1, np.nan)
        for grade, gain in _gains(lists).items():
            gain_of[grade] = gain
        worth = np.where(lists.labelled, gain_of[np.maximum(lists.grade, 0)], 0.0)
        if (unknown := np.isnan(worth)).any():
            raise ValueError(f"grade {lists.grade[unknown][0]} is not on the scale {lists.grades}")
        return worth

    def bounds(self, lists: Lists) -> tuple[float, float]:
        possible = [0, *_gains(lists).values()]  # a gap gains 0 even where no grade does
        return float(min(possible)), float(max(possible))


def _gains(lists: Lists) -> dict[int, float]:
    return {grade: gain for grade, gain in zip(lists.grades, lists.gains, strict=True) if grade >= 0}


class UniquePrecision(Measure):
    symbol = "UniqueP"
    sentence = "The share of {results} that is relevant and no repeat of a higher result."
    needs_groups = True

    def kernel(self, lists: Lists) -> Scores:
        return ratio(lists.total(lists.relevant & ~lists.repeat, self.cutoff), self.cutoff)
