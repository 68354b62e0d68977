"""Σ (1 - min(n, R) / min(N, R)) / R over the relevant results (Buckley and Voorhees, 2004).

The pool has R relevant and N irrelevant documents; n of the irrelevant ones rank above the result.
"""

import numpy as np

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio


class Bpref(Measure):
    symbol = "Bpref"
    sentence = "How seldom results labelled not relevant come before relevant ones, ignoring the unjudged."
    takes_cutoff = "never"

    def kernel(self, lists: Lists) -> Scores:
        in_pool = lists.relevant_in_pool
        above = np.minimum(lists.count_so_far(lists.labelled & ~lists.relevant), in_pool[lists.owner])
        penalty = ratio(lists.total(above * lists.relevant), np.minimum(lists.irrelevant_in_pool, in_pool))
        return ratio(lists.total(lists.relevant) - penalty, in_pool)
