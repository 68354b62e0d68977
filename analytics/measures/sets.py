"""The whole list as an unordered set."""

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio
from analytics.measures.precision import Precision
from analytics.measures.recall import F1, Recall


class SetPrecision(Measure):
    symbol = "SetP"
    sentence = Precision.sentence
    takes_cutoff = "never"

    def kernel(self, lists: Lists) -> Scores:
        return ratio(lists.total(lists.relevant), lists.lengths)


class SetRecall(Recall):
    symbol = "SetR"
    takes_cutoff = "never"


class SetF(F1):
    symbol = "SetF"
    takes_cutoff = "never"
