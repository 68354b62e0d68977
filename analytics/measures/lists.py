"""Many ranked lists laid end to end, and the per-list arithmetic that the measures share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(eq=False)
class Lists:
    """Ragged and never padded, so one very long list costs only its own length."""

    lengths: NDArray[np.int64]  # per list
    engine: NDArray[np.int64]  # per list: a small index
    grade: NDArray[np.int8]  # per result; negative means no label
    disputed: NDArray[np.bool_]  # per result; its grade is then the lower one
    repeat: NDArray[np.bool_]  # per result: duplicates a higher result of its list
    pool: NDArray[np.int64]  # per list and grade: how many documents of its query have that grade
    grades: tuple[int, ...]  # the scale, ascending; negative ones count as unjudged
    gains: tuple[float, ...]  # per grade
    relevant_from: int
    # Per result: marked in a grid that is not finished. Those are the judge's exceptions, and no sample.
    early: NDArray[np.bool_] | np.bool_ = np.False_
    # Not an argument, so that a copy with other grades starts without it.
    memory: Callable[..., NDArray] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        # Misaligned arrays would not always crash: they could credit one list with another's labels.
        lists, results, grades = len(self.lengths), int(self.lengths.sum()), len(self.grades)
        shapes = {
            "engine": (lists,),
            "grade": (results,),
            "disputed": (results,),
            "repeat": (results,),
            "pool": (lists, grades),
            "gains": (grades,),
        }
        for name, expected in shapes.items():
            if (found := np.shape(getattr(self, name))) != expected:
                raise ValueError(f"{name} has shape {found}, not {expected}")

    def recall(self, key: Hashable, compute: Callable[["Lists"], NDArray]) -> NDArray:
        """`compute` gives a row per list, which must depend on no other query's lists. Do not change it."""
        return self.memory(key, compute, self) if self.memory else compute(self)

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Per list: the position of its first result."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def owner(self) -> NDArray[np.int64]:
        """Per result: the index of its list."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def rank(self) -> NDArray[np.int64]:
        """Per result, from 1."""
        return np.arange(1, len(self.grade) + 1) - np.repeat(self.starts, self.lengths)

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return self.grade >= 0

    @cached_property
    def relevant(self) -> NDArray[np.bool_]:
        return self.labelled & (self.grade >= self.relevant_from)

    @cached_property
    def relevant_in_pool(self) -> NDArray[np.int64]:
        return self._in_pool_from(self.relevant_from)

    @cached_property
    def irrelevant_in_pool(self) -> NDArray[np.int64]:
        return self._in_pool_from(0) - self.relevant_in_pool

    def _in_pool_from(self, grade: int) -> NDArray[np.int64]:
        return self.pool[:, np.array(self.grades) >= max(grade, 0)].sum(axis=1)

    def depth(self, cutoff: int | None) -> NDArray[np.int64]:
        """Per list: how many results it has within the cutoff."""
        return self.lengths if cutoff is None else np.minimum(self.lengths, cutoff)

    def total(self, values: NDArray, cutoff: int | None = None, *, after: int = 0) -> NDArray[np.float64]:
        """Per list: the sum of per-result values over the ranks past `after`, down to the cutoff."""
        first, end = self.starts + self.depth(after), self.starts + self.depth(cutoff)
        # reduceat sums between neighbouring edges. It needs a spare element for an edge at the very
        # end, and answers an empty span with an element instead of zero.
        edges = np.column_stack([first, end]).ravel()
        sums = np.add.reduceat(np.concatenate([values, [0]], dtype=np.float64), edges)[::2]
        return np.where(end > first, sums, 0.0)

    def count(self, marks: NDArray[np.bool_], cutoff: int | None = None) -> NDArray[np.int64]:
        """Per list: how many results within the cutoff are marked."""
        if not marks.any():
            return np.zeros_like(self.lengths)
        return self.total(marks, cutoff).astype(np.int64)

    def count_so_far(self, marks: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Per result: how many results of its list are marked, down to and including itself."""
        running = np.concatenate([[0], np.cumsum(marks)])
        return running[1:] - np.repeat(running[self.starts], self.lengths)
