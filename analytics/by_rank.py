"""Precision at every rank, and what became of each engine's results."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.labels import UNVIEWABLE
from analytics.selection import Selection

DEEPEST_CURVE = 1000


@dataclass(frozen=True)
class Curves:
    """Tables of engines by ranks: a report's `value`, `high` and `judged` for P@1, P@2 and so on."""

    value: NDArray[np.float64]
    high: NDArray[np.float64]
    judged: NDArray[np.float64]


def precision_curves(selection: Selection) -> Curves:
    labels, lists = selection.labels, selection.labels.lists
    scored = selection.scored[labels.list_query, labels.list_engine]
    depth = min(int(lists.lengths[scored].max(initial=0)), DEEPEST_CURVE)
    # One count over engine, rank and kind of result. What does not take part goes to a spare last engine.
    engines = len(labels.engines)
    place = np.repeat(np.where(scored, labels.list_engine, engines) * (depth + 1), lists.lengths)
    place += np.minimum(lists.rank - 1, depth)
    kind = (
        lists.relevant.view(np.int8) + 2 * lists.disputed.view(np.int8) + 4 * (~lists.labelled).view(np.int8)
    )
    counts = np.bincount(place * 5 + kind, minlength=(engines + 1) * (depth + 1) * 5)
    so_far = counts.reshape(engines + 1, depth + 1, 5)[:engines, :depth].cumsum(axis=1)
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

    labelled, disputed, unviewable = (
        per_engine(lists.count(marks, cutoff))
        for marks in (lists.labelled, lists.disputed & lists.labelled, labels.flags & UNVIEWABLE != 0)
    )
    return {
        "Labelled": (labelled - disputed).tolist(),
        "Disputed": disputed.tolist(),
        "Not judged": (per_engine(lists.depth(cutoff)) - labelled - unviewable).tolist(),
        "Unviewable": unviewable.tolist(),
    }
