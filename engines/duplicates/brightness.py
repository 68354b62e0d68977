"""Finds the slight change of brightness that best turns one picture into another.

Both may be copies of a third, each changed in its own way. Choosing from a list of all such pairs of changes,
rather than fitting a free curve, takes clipping into account and cannot explain away a change of colour.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engines.duplicates.planes import LUMA, Plane, local_max, local_range

LEVELS = np.arange(256.0)
STRENGTHS = np.linspace(-1, 1, 17)
MAX_FACTOR = 1 / 0.85  # undoes a darkening by 15%
MAX_OFFSET = 0.15 * 255
MAX_TILT = 12
NEARLY_FULL = 245
BIN = 4
BINS, SHADOWS = 256 // BIN, slice(48 // BIN)
OVERSHOOT = 8  # how far compression lifts a flat area above its true level


@dataclass(frozen=True)
class Brightening:
    curve: Plane  # for each level of the darker picture, that of the brighter

    def applied(self, darker: Image.Image) -> Image.Image:
        return darker.point(np.rint(self.curve).astype(int).tolist() * 3)

    def clipped(self, brighter: Image.Image) -> Image.Image:
        """Without the shadows and highlights that the darker picture has lost."""
        low, high = round(float(self.curve[0])), round(float(self.curve[-1]))
        if (low, high) == (0, 255):
            return brighter
        return brighter.point(np.arange(256).clip(low, high).tolist() * 3)


class HueKeepingBrightening(Brightening):
    """A gain on the value of HSV: a colour stops getting brighter once one of its channels is full."""

    def applied(self, darker: Image.Image) -> Image.Image:
        pixels = np.asarray(darker)
        highest = np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
        gains = (self.curve / np.maximum(LEVELS, 1)).astype(np.float32)
        return Image.fromarray((pixels * gains[highest][..., None] + 0.5).astype(np.uint8))


def likely_brightenings(darker: Plane, brighter: Plane) -> list[Brightening]:
    """From two small RGB arrays: the best fit, and then the plainest ones, in case clipping misled it."""
    curves = _curves()
    # A cell on an edge mixes levels, and a curve does not commute with mixing.
    weights = (1 / (1 + (local_range(darker) / 16) ** 2)).ravel()
    levels, targets = darker.ravel().astype(np.intp), brighter.ravel()
    counts = np.bincount(levels // BIN, weights, BINS).astype(np.float32)
    sums = np.bincount(levels // BIN, weights * (targets - levels), BINS).astype(np.float32)
    # Of curves that fit alike, the one that changes least.
    costs = np.float32(1e-4 * counts.sum()) * curves.sizes
    # A picture that still has pure white was not darkened, so the other one can be only one change away.
    costs[(curves.whites < darker.max() - OVERSHOOT) | (curves.blacks > darker.min() + OVERSHOOT)] = np.inf
    costs += counts @ curves.squared_lifts - 2 * (sums @ curves.lifts)
    best = [costs.argmin(), curves.gains[costs[curves.gains].argmin()]]
    # Subtracting clips the shadows to black, and then they say nothing of how much was taken.
    costs -= counts[SHADOWS] @ curves.squared_lifts[SHADOWS] - 2 * (sums[SHADOWS] @ curves.lifts[SHADOWS])
    best.append(curves.offsets[costs[curves.offsets].argmin()])
    likely = [Brightening(curves.levels[index]) for index in dict.fromkeys(best)]
    return likely + _hue_keeping(darker.max(axis=2), brighter.max(axis=2))


def _hue_keeping(darker: Plane, brighter: Plane) -> list[Brightening]:
    """From each cell's highest channel. Where none is full, it is no different from a plain gain."""
    unclipped = brighter < NEARLY_FULL
    if unclipped.all() or not unclipped.any():
        return []
    gain = brighter[unclipped].sum() / max(darker[unclipped].sum(), 1)
    if not 1 < gain <= MAX_FACTOR:
        return []
    return [HueKeepingBrightening((LEVELS * gain).clip(0, 255).astype(np.float32))]


@dataclass(frozen=True)
class _Curves:
    levels: Plane  # by curve and level
    lifts: Plane  # by bin and curve
    squared_lifts: Plane
    sizes: Plane
    blacks: Plane  # the range that each curve allows the darker picture
    whites: Plane
    gains: NDArray[np.intp]  # the curves that only multiply
    offsets: NDArray[np.intp]  # those that only add


def _changes() -> Iterator[tuple[str, NDArray[np.float64]]]:
    for strength in STRENGTHS:
        factor = MAX_FACTOR**strength
        yield "gain", LEVELS * factor
        yield "offset", LEVELS + MAX_OFFSET * strength
        yield "gamma", 255 * (LEVELS / 255) ** (1 / factor)
        if strength > 0:
            yield "blend with white", 255 - (255 - LEVELS) / factor


@cache
def _curves() -> _Curves:
    methods, changes = (np.array(column) for column in zip(*_changes(), strict=True))
    undone = np.array([np.interp(LEVELS, change, LEVELS) for change in changes])
    levels = np.concatenate([np.interp(undone, LEVELS, change) for change in changes]).clip(0, 255)
    second, first = np.divmod(np.arange(len(levels)), len(changes))
    lifts = (levels - LEVELS).reshape(-1, BINS, BIN).mean(axis=2)
    # A curve that lifts one end and lowers the other is a change of contrast.
    kept = np.minimum(lifts.max(axis=1), -lifts.min(axis=1)) <= MAX_TILT
    first, second, lifts = first[kept], second[kept], lifts[kept].T.astype(np.float32, order="C")
    only = np.where(methods[first] == methods[second], methods[first], "")
    return _Curves(
        levels=levels[kept].astype(np.float32),
        lifts=lifts,
        squared_lifts=lifts**2,
        sizes=(lifts**2).mean(axis=0),
        blacks=changes[first, 0],
        whites=changes[first, -1],
        gains=np.flatnonzero(only == "gain"),
        offsets=np.flatnonzero(only == "offset"),
    )


def clipping_doubt(darker: Plane, expected: Plane) -> Plane:
    """How far each cell's luma may fall short of `expected`, which is `darker` brightened. Both are RGB.

    Where a channel reaches white, some programs hold back the other channels too. And on an edge, the result
    depends on whether the picture was clipped before it was resized or after.
    """
    red, green, blue = np.moveaxis(expected, 2, 0)
    highest, lowest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    luma = expected @ LUMA
    lift = np.maximum(luma - darker @ LUMA, 0)
    return np.minimum(
        local_max(lift), local_range(luma) / 8 + (highest - lowest) * (local_max(highest) > NEARLY_FULL)
    )
