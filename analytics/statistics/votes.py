"""Judges' votes, and their reduction to the few patterns that agreement depends on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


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

    @cached_property
    def patterns(self) -> Patterns:
        _, item, votes_per_item = np.unique(self.item, return_inverse=True, return_counts=True)
        _check_one_vote_each(item, self.judge)
        shared = votes_per_item > 1
        counted = shared[item]
        item, grade = (np.cumsum(shared) - 1)[item[counted]], np.asarray(self.grade)[counted]
        grades, size = np.unique(grade), int(shared.sum())

        # An item's key has one digit per grade. Taking a grade at a time avoids a table of items by grades.
        voted_for = [item[grade == value] for value in grades]
        key = np.zeros(size, dtype=np.int64)
        for voted in voted_for:
            digit = np.bincount(voted, minlength=size)
            base = int(digit.max()) + 1
            if (int(key.max()) + 1) * base > np.iinfo(np.int64).max:
                key = np.unique(key, return_inverse=True)[1]
            key = key * base + digit
        _, example, items = np.unique(key, return_index=True, return_counts=True)

        votes = np.zeros((len(items), len(grades)), dtype=np.int64)
        for column, voted in enumerate(voted_for):
            votes[:, column] = np.bincount(voted, minlength=size)[example]
        return Patterns(grades.astype(np.int64), votes, items)


def _check_one_vote_each(item: NDArray[np.int64], judge: NDArray[np.integer]) -> None:
    """A vote given twice would pass for two judges who agree."""
    judges = np.unique(judge)
    pairs = np.sort(item * len(judges) + np.searchsorted(judges, judge))
    if (pairs[1:] == pairs[:-1]).any():
        raise ValueError("a judge has more than one vote for an item")
