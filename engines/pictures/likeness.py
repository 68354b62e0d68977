"""Putting pictures in an order in which neighbours look alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engines.pictures.fingerprints import COLOUR_CELLS, GREY_CELLS, LAYOUT


def smooth_order(fingerprints: Sequence[bytes]) -> list[int]:
    """From the first picture on, always to the one that is most like the last few."""
    looks = _looks(np.frombuffer(b"".join(fingerprints), LAYOUT))
    order, left = [0], np.arange(1, len(looks))
    recent = looks[0]
    while len(left):
        nearest = int(((looks[left] - recent) ** 2).sum(axis=1).argmin())
        order.append(int(left[nearest]))
        left = np.delete(left, nearest)
        recent = (recent + looks[order[-1]]) / 2
    return order


def _looks(records: NDArray[np.void]) -> NDArray[np.float64]:
    """Colour counts most, and the middle's most of all, since that is where the subject tends to be."""
    colour = records["colour"].reshape(-1, COLOUR_CELLS**2, 2).astype(np.float64)
    grey = records["grey"].astype(np.float64)
    middle = colour[:, COLOUR_CELLS**2 // 2]
    return np.hstack([2 * middle, colour.mean(axis=1), colour.std(axis=1), grey / (3 * GREY_CELLS)])
