"""How much of what is relevant was found. Only the pool is known, so recall is against the pool."""

import numpy as np

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio


class Recall(Measure):
    symbol = "R"
    sentence = "The share of the pool's relevant documents that is in {results}."

    def kernel(self, lists: Lists) -> Scores:
        return ratio(lists.total(lists.relevant, self.cutoff), lists.relevant_in_pool)


class F1(Measure):
    symbol = "F1"
    sentence = "The harmonic mean of precision and of recall against the pool, for {results}."

    def kernel(self, lists: Lists) -> Scores:
        places = self.cutoff or lists.lengths
        return ratio(2 * lists.total(lists.relevant, self.cutoff), places + lists.relevant_in_pool)


class Success(Measure):
    symbol = "Success"
    sentence = "Whether anything in {results} is relevant."

    def kernel(self, lists: Lists) -> Scores:
        return np.minimum(lists.total(lists.relevant, self.cutoff), 1.0)
