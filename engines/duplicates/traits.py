"""The cheap test of whether two pictures could be the same, from their sizes, hashes and fingerprints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engines.duplicates.values import Picture
from engines.pictures.fingerprints import LAYOUT

Indices = NDArray[np.intp]

MAX_FIRM_BITS_APART = 6
SHAPE_SLACK = 0.002
MAX_MEAN_APART = 80
MAX_CONTRAST_RATIO = 1.45
PAIRS_AT_ONCE = 20_000


def shape(width: ArrayLike, height: ArrayLike) -> NDArray[np.float64]:
    return np.log(np.divide(width, height))


def shape_error(width: ArrayLike, height: ArrayLike) -> NDArray[np.float64]:
    """Resizing rounds each side to a whole pixel."""
    return np.divide(1, width) + np.divide(1, height) + SHAPE_SLACK


class Traits:
    """Pictures as columns. Methods take arrays of positions, and test the pairs that those make."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        records = np.frombuffer(b"".join(picture.fingerprint for picture in pictures), LAYOUT)
        self.hashes = np.array([picture.dhash for picture in pictures], np.int64).view(np.uint64)
        self.firm_bits = records["firm_bits"].astype(np.uint64)
        self.grey, self.colour = records["grey"], records["colour"]
        widths = np.array([picture.width for picture in pictures], float)
        heights = np.array([picture.height for picture in pictures], float)
        self.shapes, self.shape_errors = shape(widths, heights), shape_error(widths, heights)

    def hashes_agree(self, a: Indices, b: Indices) -> NDArray[np.bool_]:
        """A flat picture has no firm bits, so its hash agrees with any and the fingerprint decides."""
        apart = (self.hashes[a] ^ self.hashes[b]) & self.firm_bits[a] & self.firm_bits[b]
        return np.bitwise_count(apart) <= MAX_FIRM_BITS_APART

    def could_be_same(self, a: Indices, b: Indices) -> NDArray[np.bool_]:
        same_shape = np.abs(self.shapes[a] - self.shapes[b]) <= self.shape_errors[a] + self.shape_errors[b]
        passed = same_shape & self.hashes_agree(a, b)
        left = np.flatnonzero(passed)
        for start in range(0, len(left), PAIRS_AT_ONCE):
            some = left[start : start + PAIRS_AT_ONCE]
            passed[some] = self._greys_agree(a[some], b[some]) & self._colours_agree(a[some], b[some])
        return passed

    def distances(self, a: int, others: Indices) -> NDArray[np.int64]:
        """How far apart the fingerprints are, brightness included."""
        grey = self.grey[others].astype(np.int64) - self.grey[a]
        colour = self.colour[others].astype(np.int64) - self.colour[a]
        return (grey**2).sum(axis=1) + 16 * (colour**2).sum(axis=1)

    def _greys_agree(self, a: Indices, b: Indices) -> NDArray[np.bool_]:
        first, second = self.grey[a].astype(float), self.grey[b].astype(float)
        means = first.mean(axis=1), second.mean(axis=1)
        first -= means[0][:, None]
        second -= means[1][:, None]
        contrasts = np.sqrt((first**2).mean(axis=1)), np.sqrt((second**2).mean(axis=1))
        low, high = np.minimum(*contrasts), np.maximum(*contrasts)
        shift = np.abs(means[0] - means[1])
        misfit = np.sqrt(2 * np.maximum(low * high - (first * second).mean(axis=1), 0))
        # Only a change of brightness bends the tones, by clipping or by its curve.
        bend = 0.4 * (shift + high - low)
        return (
            (shift <= np.where(high < 1, MAX_MEAN_APART / 2, MAX_MEAN_APART))
            & (high <= MAX_CONTRAST_RATIO * low + 2 + 0.3 * shift)
            & (misfit <= 1.5 + 0.05 * high + np.minimum(bend, 0.25 * high))
        )

    def _colours_agree(self, a: Indices, b: Indices) -> NDArray[np.bool_]:
        first, second = self.colour[a] - 128.0, self.colour[b] - 128.0
        strength = np.maximum(np.abs(first), np.abs(second)).max(axis=1)
        return np.abs(first - second).max(axis=1) <= 6 + 0.35 * strength
