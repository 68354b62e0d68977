"""Rounds in the place of engines, so that they are scored as any report is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.consensus import crowd_of
from analytics.history.reading import QueryHistory
from analytics.history.rounds import Captures
from analytics.labels import QueryLabels, StudyLabels
from analytics.statistics.overlap import jaccard, rank_biased_overlap
from judging.crowd import MEDIAN
from judging.models import Engine

Table = NDArray[np.float64]


@dataclass
class RoundLabels:
    labels: StudyLabels  # an "engine" is a round
    pooled: NDArray[np.int64]  # per query, as in QueryHistory

    @classmethod
    def of(cls, today: StudyLabels, history: Sequence[QueryHistory], rounds: list[Captures]) -> "RoundLabels":
        by_id = dict(enumerate(rounds, start=-len(rounds)))  # ascending, and never a real engine's
        parts = [
            _part(each, tuple((id_, lists[query].id) for id_, lists in by_id.items() if query in lists))
            for query, each in enumerate(history)
        ]
        engines = [Engine(id=id_, name=str(id_), colour=0) for id_ in by_id]
        labels = StudyLabels(today.question, engines, today.queries, parts)
        if today.consensus != MEDIAN:
            labels = labels.regraded(*labels.poll.labels_by(crowd_of(today)), today.consensus)
        return cls(labels, np.array([each.pooled for each in history], dtype=np.int64))

    def never_offered(self, cutoff: int | None) -> Table:
        """Queries by rounds: unlabelled results that no current list holds, so no grid will show them."""
        labels, lists = self.labels, self.labels.lists
        gone = labels.joined("item") >= np.repeat(self.pooled[labels.list_query], lists.lengths)
        return labels.cells(lists.count(gone & ~lists.labelled, cutoff), 0)

    def overlaps(self, pairs: Sequence[tuple[int, int]], cutoff: int | None) -> list[tuple[Table, Table]]:
        """For each pair of rounds, Jaccard and RBO per query; NaN unless both have results."""
        labels, lists = self.labels, self.labels.lists
        item = labels.joined("item").astype(np.int64)
        counted = (item >= 0) & ~lists.repeat & (lists.rank <= (cutoff or np.inf))
        lengths = labels.cells(lists.count(counted), 0).astype(np.int64)
        owner, rank = lists.owner[counted], lists.count_so_far(counted)[counted]
        keys, place = labels.list_query[owner] << 32 | item[counted], labels.list_engine[owner]
        found = []
        for a, b in pairs:
            of_a, of_b = place == a, place == b
            shared, in_a, in_b = np.intersect1d(
                keys[of_a], keys[of_b], assume_unique=True, return_indices=True
            )
            both = (lengths[:, a] > 0) & (lengths[:, b] > 0)
            query, sizes = (np.cumsum(both) - 1)[shared >> 32], (lengths[both, a], lengths[both, b])
            figures = np.full((2, len(both)), np.nan)
            figures[0, both] = jaccard(np.bincount(query, minlength=int(both.sum())), *sizes)
            figures[1, both] = rank_biased_overlap(
                query, np.maximum(rank[of_a][in_a], rank[of_b][in_b]), *sizes
            )
            found.append((figures[0], figures[1]))
        return found


def _part(history: QueryHistory, captures: tuple[tuple[int, int], ...]) -> QueryLabels:
    if (part := history.last_cut.get(captures)) is None:
        history.last_cut.clear()
        part = history.last_cut[captures] = _cut(history.labels, dict(captures))
    return part


def _cut(labels: QueryLabels, captures: dict[int, int]) -> QueryLabels:
    """Only these captures' lists, each under its key."""
    spans, end = {}, 0
    for capture, length in zip(labels.engines.tolist(), labels.lengths.tolist(), strict=True):
        spans[capture] = slice(end, end := end + length)
    chosen = [spans[capture] for capture in captures.values()]

    def cut(array: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([array[:0], *(array[span] for span in chosen)])

    lengths = np.array([span.stop - span.start for span in chosen], dtype=np.int32)
    engines = np.array(list(captures), dtype=np.int64)
    return labels._replace(
        engines=engines,
        lengths=lengths,
        item=cut(labels.item),
        grade=cut(labels.grade),
        flags=cut(labels.flags),
    )
