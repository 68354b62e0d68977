"""One measure's scores and coverage, as tables of queries by engines."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Measure, coverage
from analytics.measures.counts import Count
from analytics.packing import ARRIVING
from analytics.selection import Mask, Selection


def direction(measure: Measure) -> int:
    """The sign of a difference in favour of the better engine."""
    return -1 if isinstance(measure, Count) else 1


class Scores:
    def __init__(self, selection: Selection, measure: Measure) -> None:
        self.selection = selection if measure.needs_labels else replace(selection, needs_labels=False)
        self.measure, self.labels = measure, selection.labels
        labels, lists = self.labels, self.labels.lists
        self.bounds = measure.bounds(lists)
        self.values = np.clip(labels.cells(measure.score(lists), 0), *self.bounds)
        self.results, self.labelled, self.disputed = (
            labels.cells(counts, 0) for counts in coverage(lists, measure.cutoff)
        )
        self.arriving = np.zeros_like(self.values)
        if measure.needs_groups:
            self.arriving = labels.cells(lists.count(labels.flags & ARRIVING != 0, measure.cutoff), 0)
        self.still_judging = measure.needs_labels and not labels.question.study.finished
        gaps = (self.labelled < self.results) | (self.disputed > 0)
        self.provisional: Mask = gaps & self.still_judging | (self.arriving > 0)

    def shared(self, a: int, b: int) -> Mask:
        """Per query: both engines have a score."""
        return self.selection.scored[:, a] & self.selection.scored[:, b]

    def judged(self, engine: int, queries: Mask) -> float:
        results = self.results[queries, engine].sum()
        return float(self.labelled[queries, engine].sum() / results) if results else 1.0

    def same_lists(self, a: int, b: int, queries: Mask) -> bool:
        """Both give the same items in the same order, down to the cutoff."""
        labels, lists = self.labels, self.labels.lists
        if (self.results[queries, a] != self.results[queries, b]).any():
            return False
        within = lists.rank <= (self.measure.cutoff or np.inf)

        def items(engine: int) -> NDArray[np.int64]:
            own = (labels.list_engine == engine) & queries[labels.list_query]
            return labels.result_items[own[lists.owner] & within]

        return np.array_equal(items(a), items(b))
