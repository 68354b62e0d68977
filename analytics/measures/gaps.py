"""What the unlabelled results of a list are likely to be worth."""

import numpy as np
from numpy.typing import NDArray

from analytics.measures.lists import Lists
from analytics.measures.measure import Scores, ratio

# (the rank before the band, its last rank). Precision falls with rank, so no band borrows from another.
BANDS = ((0, 10), (10, 30), (30, 100), (100, None))

# The engine's mean weighs as much as this many of a list's own labels.
ENGINE_WEIGHT = 3.0


def expected_in_gaps(lists: Lists, worth: NDArray, cutoff: int | None) -> Scores:
    """Per list: the expected total worth of its unlabelled results within the cutoff.

    `worth` is per result, and 0 where there is no label. NaN marks a list with a gap in a band where its
    engine has no label at all.
    """
    expected = np.zeros(len(lists.lengths))
    unlabelled = ~lists.labelled
    for after, last in BANDS:
        if cutoff is not None and cutoff <= after:
            break
        gaps = lists.total(unlabelled, min(filter(None, (last, cutoff)), default=None), after=after)
        if gaps.any():
            expected += np.where(gaps > 0, gaps * _band_mean(lists, worth, after, last), 0.0)
    return expected


def _band_mean(lists: Lists, worth: NDArray, after: int, last: int | None) -> Scores:
    """Per list: the mean worth of its labels in the band, shrunk to that of its engine."""
    labels = lists.total(lists.labelled & ~lists.early, last, after=after)
    earned = lists.total(worth * ~lists.early, last, after=after)
    engine_labels = np.bincount(lists.engine, labels)
    engine_mean = np.where(engine_labels > 0, ratio(np.bincount(lists.engine, earned), engine_labels), np.nan)
    return (earned + ENGINE_WEIGHT * engine_mean[lists.engine]) / (labels + ENGINE_WEIGHT)
