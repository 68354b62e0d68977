"""The order in which a reader meets the boxes on a page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

LEVEL = 8  # px; tops this close look level
SLACK = 2  # px of overlap that rounding and shared borders cause


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def visual_order(boxes: Sequence[Box], *, right_to_left: bool = False) -> list[int]:
    """Positions in `boxes`: row by row, and in masonry by the height at which each starts."""

    def across(at: int) -> tuple[int, int]:
        box = boxes[at]
        return -(box.left + box.width) if right_to_left else box.left, box.top

    return [
        at
        for band in _bands(boxes)
        for row in ([band] if _is_one_row([boxes[at] for at in band]) else _levels(boxes, band))
        for at in sorted(row, key=across)
    ]


def _bands(boxes: Sequence[Box]) -> Iterator[list[int]]:
    """Cut wherever a line can be drawn across the page."""
    band: list[int] = []
    bottom = 0
    for at in sorted(range(len(boxes)), key=lambda at: boxes[at].top):
        box = boxes[at]
        if band and box.top >= bottom - SLACK and box.top > boxes[band[-1]].top:
            yield band
            band = []
        bottom = max(bottom if band else box.top, box.top + box.height)
        band.append(at)
    yield band


def _is_one_row(boxes: list[Box]) -> bool:
    """None is under another, so their tops do not matter: a row may be aligned in any way."""
    return all(one.left + one.width - SLACK <= other.left for one, other in pairwise(sorted(boxes)))


def _levels(boxes: Sequence[Box], band: list[int]) -> list[list[int]]:
    levels: list[list[int]] = []
    for at in band:
        if not levels or boxes[at].top - boxes[levels[-1][0]].top > LEVEL:
            levels.append([])
        levels[-1].append(at)
    return levels
