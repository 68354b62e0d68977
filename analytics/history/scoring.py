"""Rounds in the place of engines, so that they are scored as any report is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.consensus import crowd_of
from analytics.history.reading import QueryHistory
from analytics.history.rounds import Captures
from analytics.labels import StudyLabels
from analytics.packing import QueryLabels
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
        captures: list[list[tuple[int, int]]] = [[] for _ in history]
        for id_, lists in by_id.items():
            for query, kept in lists.items():
                captures[query].append((id_, kept.id))
        parts = list(map(_part, history, map(tuple, captures)))
        engines = [Engine(id=id_, name=str(id_), colour=0) for id_ in by_id]
        labels = StudyLabels(today.question, engines, today.queries, parts)
        labels.about_queries = today.about_queries
        if today.consensus != MEDIAN:
            labels = labels.regraded(*labels.poll.labels_by(crowd_of(today)), today.consensus)
        return cls(labels, np.array([each.pooled for each in history], dtype=np.int64))

    @cached_property
    def item(self) -> NDArray[np.int32]:
        return self.labels.joined("item")

    def never_offered(self, cutoff: int | None) -> Table:
        """Queries by rounds: unlabelled results that no current list holds, so no grid will show them."""
        labels, lists = self.labels, self.labels.lists
        gone = self.item >= np.repeat(self.pooled[labels.list_query], lists.lengths)
        return labels.cells(lists.count(gone & ~lists.labelled, cutoff), 0)

    def overlaps(self, pairs: Sequence[tuple[int, int]], cutoff: int | None) -> list[tuple[Table, Table]]:
        """For each pair of rounds, Jaccard and RBO per query; NaN unless both have results."""
        labels, lists = self.labels, self.labels.lists
        # Only the top of each list is touched: a cutoff of 10 is a tenth of the work at a depth of 100.
        depth = lists.depth(cutoff)
        owner = np.repeat(np.arange(len(depth)), depth)
        at = np.arange(len(owner)) + (lists.starts - (np.cumsum(depth) - depth))[owner]
        counted = (self.item[at] >= 0) & ~lists.repeat[at]
        owner, item = owner[counted], self.item[at[counted]]
        distinct = np.bincount(owner, minlength=len(depth))
        rank = np.arange(1, len(owner) + 1) - (np.cumsum(distinct) - distinct)[owner]
        lengths = labels.cells(distinct, 0).astype(np.int64)
        keys, place = labels.list_query[owner] << 32 | item, labels.list_engine[owner]
        found = {}
        for a, b in set(pairs):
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
            found[a, b] = figures[0], figures[1]
        return [found[pair] for pair in pairs]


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
