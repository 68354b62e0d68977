"""Judges' votes, and their reduction to the few patterns that agreement depends on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Numbered(NamedTuple):
    values: NDArray[np.int64]  # distinct, ascending
    place: NDArray[np.int64]  # per id: its place among them


def numbered(ids: NDArray[np.integer]) -> Numbered:
    """`np.unique` with its inverse. Ids that lie close together are counted, which beats sorting."""
    wide = np.asarray(ids, dtype=np.int64)
    if not len(wide) or int(wide.max()) - int(wide.min()) > 4 * len(wide):
        return Numbered(*np.unique(wide, return_inverse=True))
    lowest = wide.min()
    offsets = wide - lowest
    used = np.bincount(offsets) > 0
    return Numbered(np.flatnonzero(used) + lowest, (np.cumsum(used) - 1)[offsets])


class Patterns(NamedTuple):
    """The items with two or more votes, grouped by how many votes each grade got."""

    grades: NDArray[np.int64]  # ascending; only those given to such items
    votes: NDArray[np.int64]  # per pattern and grade
    items: NDArray[np.int64]  # per pattern: how many items have it


@dataclass(frozen=True, eq=False)
class Votes:
    """One entry per vote, with any integer ids. Every number counts as a grade: leave out "cannot judge"."""

    item: NDArray[np.integer]
    judge: NDArray[np.integer]
    grade: NDArray[np.integer]

    def __post_init__(self) -> None:
        if not len(self.item) == len(self.judge) == len(self.grade):
            raise ValueError("item, judge and grade differ in length")

    def take(self, which: NDArray[np.bool_] | NDArray[np.int64]) -> "Votes":
        return Votes(self.item[which], self.judge[which], self.grade[which])

    @cached_property
    def items(self) -> Numbered:
        return numbered(self.item)

    @cached_property
    def judges(self) -> Numbered:
        return numbered(self.judge)

    @cached_property
    def shared(self) -> NDArray[np.bool_]:
        """Per vote: another judge has graded its item too."""
        item = self.items.place
        cells = np.sort(item * len(self.judges.values) + self.judges.place)
        if (cells[1:] == cells[:-1]).any():
            # A vote given twice would pass for two judges who agree.
            raise ValueError("a judge has more than one vote for an item")
        return (np.bincount(item) > 1)[item]

    @cached_property
    def varying_judges(self) -> int:
        """How many gave more than one grade to the shared items."""
        judge, grade = self.judges.place[self.shared], self.grade[self.shared]
        one_grade = np.zeros(len(self.judges.values), dtype=grade.dtype)
        one_grade[judge] = grade
        return int(np.count_nonzero(np.bincount(judge[grade != one_grade[judge]])))

    @cached_property
    def patterns(self) -> Patterns:
        shared_items, item = numbered(self.items.place[self.shared])
        grades, grade = numbered(self.grade[self.shared])
        size = len(shared_items)

        # An item's key has one digit per grade. Taking a grade at a time avoids a table of items by grades.
        voted_for = [item[grade == column] for column in range(len(grades))]
        key = np.zeros(size, dtype=np.int64)
        for voted in voted_for:
            digit = np.bincount(voted, minlength=size)
            base = int(digit.max()) + 1
            if (int(key.max()) + 1) * base > np.iinfo(np.int64).max:
                key = np.unique(key, return_inverse=True)[1]
            key = key * base + digit
        pattern = numbered(key).place
        items = np.bincount(pattern)
        example = np.zeros(len(items), dtype=np.int64)
        example[pattern] = np.arange(size)

        votes = np.zeros((len(items), len(grades)), dtype=np.int64)
        for column, voted in enumerate(voted_for):
            votes[:, column] = np.bincount(voted, minlength=size)[example]
        return Patterns(grades, votes, items)
