"""Finds the slight change of brightness that best turns one picture into another.

Both may be copies of a third, each changed in its own way. Choosing from a list of all such pairs of changes,
rather than fitting a free curve, takes clipping into account and cannot explain away a change of colour.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from engines.duplicates.planes import Plane, local_range

LEVELS = np.arange(256.0)
STRENGTHS = np.linspace(-1, 1, 17)
MAX_FACTOR = 1 / 0.85  # undoes a darkening by 15%
MAX_OFFSET = 0.15 * 255
BIN = 4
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


def fit_brightening(darker: Plane, brighter: Plane) -> Brightening:
    """From two small RGB arrays of one shape."""
    curves, binned, squared, blacks, whites = _curves()
    # A cell on an edge mixes levels, and a curve does not commute with mixing.
    weights = (1 / (1 + (local_range(darker) / 16) ** 2)).ravel()
    bins = (darker.ravel() // BIN).astype(np.intp)
    targets = brighter.ravel() - darker.ravel()
    counts = np.bincount(bins, weights, 256 // BIN).astype(np.float32)
    sums = np.bincount(bins, weights * targets, 256 // BIN).astype(np.float32)
    costs = squared @ counts - 2 * (binned @ sums)
    # A picture that still has pure white was not darkened, so the other one can be only one change away.
    costs[(whites < darker.max() - OVERSHOOT) | (blacks > darker.min() + OVERSHOOT)] = np.inf
    return Brightening(curves[costs.argmin()])


@cache
def _curves() -> tuple[Plane, Plane, Plane, Plane, Plane]:
    """Every curve; its lift by bin, and that squared; and the range that it allows the darker picture."""
    changes = [LEVELS]
    for strength in sorted(STRENGTHS[STRENGTHS != 0], key=abs):
        factor = MAX_FACTOR**strength
        changes += [LEVELS * factor, LEVELS + MAX_OFFSET * strength, 255 * (LEVELS / 255) ** (1 / factor)]
        if strength > 0:
            changes.append(255 - (255 - LEVELS) / factor)
    undone = [np.interp(LEVELS, change, LEVELS) for change in changes]
    curves = np.array([np.interp(undone, LEVELS, change) for change in changes]).swapaxes(0, 1)
    curves = curves.reshape(-1, 256).clip(0, 255).astype(np.float32)
    lifts = (curves - LEVELS).reshape(len(curves), -1, BIN).mean(axis=2).astype(np.float32)
    ends = np.repeat(np.array(changes, np.float32)[:, [0, -1]], len(changes), axis=0)
    return curves, lifts, lifts**2, ends[:, 0].copy(), ends[:, 1].copy()
