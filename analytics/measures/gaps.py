"""What the unlabelled results of a list are likely to be worth."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from analytics.measures.judged import coverage
from analytics.measures.lists import Lists
from analytics.measures.measure import Scores, ratio

Worth = Callable[[Lists], NDArray]

# (the rank before the band, its last rank). Precision falls with rank, so no band borrows from another.
BANDS = ((0, 10), (10, 30), (30, 100), (100, None))

# The engine's mean weighs as much as this many of a list's own labels.
ENGINE_WEIGHT = 3.0


def expected_in_gaps(lists: Lists, name: str, worth: Worth, cutoff: int | None) -> Scores:
    """Per list: the expected total worth of its unlabelled results within the cutoff.

    `worth`, which `name` stands for, is per result, and 0 where there is no label. NaN marks a list with a
    gap in a band where its engine has no label at all.
    """
    expected, above = np.zeros(len(lists.lengths)), np.zeros_like(lists.lengths)
    for after, last in BANDS:
        if cutoff is not None and cutoff <= after:
            break
        covered = coverage(lists, min(filter(None, (last, cutoff)), default=None))
        so_far = covered.results - covered.labelled
        gaps, above = so_far - above, so_far
        if gaps.any():
            expected += np.where(gaps > 0, gaps * _band_mean(lists, name, worth, after, last), 0.0)
    return expected


def _band_mean(lists: Lists, name: str, worth: Worth, after: int, last: int | None) -> Scores:
    """Per list: the mean worth of its labels in the band, shrunk to that of its engine."""

    def sample(some: Lists) -> NDArray:
        parts = (some.labelled & ~some.early, worth(some) * ~some.early)
        return np.column_stack([some.total(part, last, after=after) for part in parts])

    labels, earned = lists.recall((name, after, last), sample).T
    engine_labels = np.bincount(lists.engine, labels)
    engine_mean = np.where(engine_labels > 0, ratio(np.bincount(lists.engine, earned), engine_labels), np.nan)
    return (earned + ENGINE_WEIGHT * engine_mean[lists.engine]) / (labels + ENGINE_WEIGHT)
