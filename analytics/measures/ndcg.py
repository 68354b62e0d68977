"""Σ grade / log2(rank + 1), over the same sum for the pool in its best order (Järvelin and Kekäläinen, 2002).

As in trec_eval, the integer grades are the gains, whatever gains and threshold the scale has.
"""

import numpy as np

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio


class NDCG(Measure):
    symbol = "nDCG"
    sentence = "The grades of {results}, discounted by rank, as a share of the best that the pool allows."
    takes_cutoff = "optionally"

    def kernel(self, lists: Lists) -> Scores:
        gain = np.maximum(lists.grades, 0)[::-1]
        # In the best order each grade, from the highest down, fills the ranks up to its entry here.
        last_ranks = np.clip(np.cumsum(lists.pool[:, ::-1], axis=1), 0, self.cutoff)
        deepest = max(last_ranks.max(initial=0), lists.lengths.max(initial=0))
        discount = np.concatenate([[0.0], 1 / np.log2(np.arange(2, deepest + 2))])  # by rank

        ideal = (np.diff(np.cumsum(discount)[last_ranks], axis=1, prepend=0.0) * gain).sum(axis=1)
        return ratio(lists.total(np.maximum(lists.grade, 0) * discount[lists.rank], self.cutoff), ideal)
