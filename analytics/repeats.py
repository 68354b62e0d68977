"""Repeats within lists, overlap between engines, and the judging that pooling saved."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from analytics.labels import QueryFacts, StudyLabels
from analytics.selection import Selection
from analytics.statistics.overlap import jaccard, rank_biased_overlap
from judging.models import Engine


@dataclass(frozen=True)
class ListRepeats:
    query: QueryFacts
    engine: Engine
    length: int
    ranks: list[list[int]]  # of each picture that comes more than once, the most frequent first

    @property
    def repeats(self) -> int:
        return sum(len(ranks) - 1 for ranks in self.ranks)

    @property
    def pattern(self) -> str:
        """`1x4 + 5x2` is one picture four times and five pictures twice."""
        return " + ".join(f"{pictures}x{times}" for times, pictures in Counter(map(len, self.ranks)).items())


def lists_in(selection: Selection) -> NDArray[np.bool_]:
    """Per list. Repeats need no judging, so only excluded queries are left out."""
    return (selection.chosen & ~selection.labels.excluded)[selection.labels.list_query]


def list_repeats(selection: Selection, indexes: Iterable[int]) -> Iterator[ListRepeats]:
    labels, lists = selection.labels, selection.labels.lists
    for index in indexes:
        owner, length = labels.list_query[index], int(lists.lengths[index])
        start = lists.starts[index] - lists.starts[np.searchsorted(labels.list_query, owner)]
        ranks: dict[int, list[int]] = {}
        for rank, item in enumerate(labels.parts[owner].item[start : start + length].tolist(), start=1):
            if item >= 0:
                ranks.setdefault(item, []).append(rank)
        repeated = sorted((each for each in ranks.values() if len(each) > 1), key=len, reverse=True)
        query, engine = labels.queries[owner], labels.engines[labels.list_engine[index]]
        yield ListRepeats(query, engine, length, repeated)


@dataclass(frozen=True)
class Overlap:
    a: str
    b: str
    queries: int  # for which both returned something
    jaccard: float | None
    rbo: float | None


@dataclass(frozen=True)
class Pooling:
    results: int
    repeats: int  # within one list
    shared: int  # already returned by another engine
    items: int
    judges_each: float  # on average
    judgements_saved: int
    sampled: bool  # only a random sample gets several judges, so the saving is an expected one
    overlaps: list[Overlap]


def pooling(selection: Selection) -> Pooling:
    labels = selection.labels
    table = labels.per_query("pooling", _pooling_by_query)[selection.chosen & ~labels.excluded]
    results, distinct, items = (int(total) for total in table[:, :3].sum(axis=0))
    overlaps = []
    for number, (one, other) in enumerate(combinations(labels.engines, 2)):
        figures = table[:, 3 + 2 * number : 5 + 2 * number]
        figures = figures[~np.isnan(figures[:, 0])]
        means = [float(figure.mean()) if len(figure) else None for figure in figures.T]
        overlaps.append(Overlap(one.name, other.name, len(figures), *means))
    study = labels.question.study
    judges_each = 1 + (study.overlap - 1) * min(study.overlap_percent, 100) / 100
    saved, sampled = round((results - items) * judges_each), 1 < judges_each < study.overlap
    return Pooling(
        results, results - distinct, distinct - items, items, judges_each, saved, sampled, overlaps
    )


def _pooling_by_query(labels: StudyLabels) -> NDArray[np.float64]:
    """Results, those that are no repeats, and items; then each pair's Jaccard and RBO, or NaN."""
    lists, size = labels.lists, len(labels.queries)
    item = labels.joined("item").astype(np.int64)
    first = (item >= 0) & ~lists.repeat
    query = labels.list_query[lists.owner[first]]
    keys, row = np.unique(query << 32 | item[first], return_inverse=True)
    # Each item's rank per engine once repeats are dropped, or 0.
    ranks = np.zeros((len(keys), len(labels.engines)), dtype=np.int32)
    ranks[row, labels.list_engine[lists.owner[first]]] = lists.count_so_far(first)[first]
    lengths = labels.cells(lists.count(first), 0).astype(np.int64)
    results = labels.cells(lists.count(item >= 0), 0)
    columns = [results.sum(axis=1), lengths.sum(axis=1), np.bincount(keys >> 32, minlength=size)]
    for a, b in combinations(range(len(labels.engines)), 2):
        both = (lengths[:, a] > 0) & (lengths[:, b] > 0)
        common = (ranks[:, a] > 0) & (ranks[:, b] > 0)
        owner, sizes = (np.cumsum(both) - 1)[keys[common] >> 32], (lengths[both, a], lengths[both, b])
        depth = np.maximum(ranks[common, a], ranks[common, b]).astype(np.int64)
        figures = np.full((2, size), np.nan)
        figures[0, both] = jaccard(np.bincount(owner, minlength=int(both.sum())), *sizes)
        figures[1, both] = rank_biased_overlap(owner, depth, *sizes)
        columns += list(figures)
    return np.column_stack(columns)
