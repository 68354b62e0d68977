"""How much of each list has been judged."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.measures.lists import Lists
from analytics.measures.measure import Measure, Scores, ratio


class Coverage(NamedTuple):
    """Counts per list. A disputed result has a label, so it is among the labelled too."""

    results: NDArray[np.int64]
    labelled: NDArray[np.int64]
    disputed: NDArray[np.int64]


def coverage(lists: Lists, cutoff: int | None) -> Coverage:
    return Coverage(
        results=lists.depth(cutoff),
        labelled=lists.recall(("labelled", cutoff), lambda some: some.count(some.labelled, cutoff)),
        disputed=lists.recall(("disputed", cutoff), lambda some: some.count(some.disputed, cutoff)),
    )


class Judged(Measure):
    symbol = "Judged"
    sentence = "The share of the results in {results} that have a label."

    def kernel(self, lists: Lists) -> Scores:
        covered = coverage(lists, self.cutoff)
        return ratio(covered.labelled, covered.results)
