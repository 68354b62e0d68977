"""Precision at every rank, and what became of each engine's results."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Lists, coverage
from analytics.packing import UNVIEWABLE
from analytics.selection import Selection

DEEPEST_CURVE = 1000


@dataclass(frozen=True)
class Curves:
    """Tables of engines by ranks: a report's `value`, `high` and `judged` for P@1, P@2 and so on."""

    value: NDArray[np.float64]
    high: NDArray[np.float64]
    judged: NDArray[np.float64]


def _kinds_by_rank(lists: Lists, depth: int) -> NDArray[np.int8]:
    """Lists by ranks: 1 for relevant, plus 2 for disputed, 4 for no label, and -1 past the end."""
    kind = (
        lists.relevant.view(np.int8) + 2 * lists.disputed.view(np.int8) + 4 * (~lists.labelled).view(np.int8)
    )
    table = np.full((len(lists.lengths), depth), -1, dtype=np.int8)
    table[np.arange(depth) < lists.lengths[:, None]] = kind[lists.rank <= depth]
    return table


def precision_curves(selection: Selection) -> Curves:
    labels, lists = selection.labels, selection.labels.lists
    scored = selection.scored[labels.list_query, labels.list_engine]
    depth = min(int(lists.lengths[scored].max(initial=0)), DEEPEST_CURVE)
    kinds = lists.recall(("kinds by rank", depth), lambda some: _kinds_by_rank(some, depth))
    so_far = np.zeros((len(labels.engines), depth, 5), dtype=np.int64)
    for engine, counts in enumerate(so_far):
        own = kinds[scored & (labels.list_engine == engine)]
        for kind in range(5):
            counts[:, kind] = (own == kind).sum(axis=0, dtype=np.int32).cumsum()
    results = so_far.sum(axis=2)
    with np.errstate(invalid="ignore"):
        places = selection.scored.sum(axis=0)[:, None] * np.arange(1, depth + 1)
        value = (so_far[..., 1] + so_far[..., 3]) / places
        return Curves(value, (results - so_far[..., 0]) / places, 1 - so_far[..., 4] / np.maximum(results, 1))


def result_states(selection: Selection, cutoff: int | None) -> dict[str, list[int]]:
    """Per engine, how many results within the cutoff are in each state; queries not yet begun included."""
    labels, lists = selection.labels, selection.labels.lists
    taking_part = selection.scored | selection.unjudged

    def per_engine(per_list: NDArray[np.int64]) -> NDArray[np.int64]:
        return (labels.cells(per_list, 0) * taking_part).sum(axis=0).astype(np.int64)

    _, labelled, _ = map(per_engine, coverage(lists, cutoff))
    disputed, unviewable = (
        per_engine(lists.count(marks, cutoff))
        for marks in (lists.disputed & lists.labelled, labels.flags & UNVIEWABLE != 0)
    )
    return {
        "Labelled": (labelled - disputed).tolist(),
        "Disputed": disputed.tolist(),
        "Not judged": (per_engine(lists.depth(cutoff)) - labelled - unviewable).tolist(),
        "Unviewable": unviewable.tolist(),
    }
