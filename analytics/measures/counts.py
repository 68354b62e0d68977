"""Counts of unwanted results: lower is better."""

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores


class Count(Measure):
    is_share = False

    def bounds(self, lists: Lists) -> tuple[float, float]:
        return 0.0, float(self.cutoff or lists.lengths.max(initial=0))


class Irrelevant(Count):
    symbol = "Irrelevant"
    sentence = "How many results in {results} are not relevant, or have no label yet."

    def kernel(self, lists: Lists) -> Scores:
        return lists.total(~lists.relevant, self.cutoff)


class Repeats(Count):
    symbol = "Repeats"
    sentence = "How many results in {results} repeat a higher result."
    needs_labels = False
    needs_groups = True

    def kernel(self, lists: Lists) -> Scores:
        return lists.total(lists.repeat, self.cutoff)
