"""From judges' answers to an item's label."""

from collections.abc import Collection
from typing import NamedTuple


class Label(NamedTuple):
    grade: int | None
    disputed: bool = False
    adjudicated: bool = False


def label_of(grades: list[int], adjudications: Collection[int]) -> Label:
    """The adjudicated grade, else the median. Where the two middle grades differ, the lower, disputed."""
    rulings = set(adjudications)
    if len(rulings) == 1:
        return Label(rulings.pop(), adjudicated=True)
    if rulings:
        # Documents that were adjudicated differently have since been merged.
        return Label(min(rulings), disputed=True)
    if not grades:
        return Label(None)
    ordered = sorted(grades)
    lower, upper = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return Label(lower, disputed=lower != upper)
