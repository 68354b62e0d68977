"""Light and dark spots that can be found again after a picture is cropped, resized or turned.

Positions and sizes are in lengths of the picture's long side, from its centre.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image
from PIL.Image import Transpose

from engines.pictures.scaling import fitted

# The eight ways to lay a picture down, and what each does to a position (x, y).
TURNS = {
    None: ((1, 0), (0, 1)),
    Transpose.FLIP_LEFT_RIGHT: ((-1, 0), (0, 1)),
    Transpose.FLIP_TOP_BOTTOM: ((1, 0), (0, -1)),
    Transpose.ROTATE_180: ((-1, 0), (0, -1)),
    Transpose.ROTATE_90: ((0, 1), (-1, 0)),
    Transpose.ROTATE_270: ((0, -1), (1, 0)),
    Transpose.TRANSPOSE: ((0, 1), (1, 0)),
    Transpose.TRANSVERSE: ((0, -1), (-1, 0)),
}
MATRICES = np.array(list(TURNS.values()))
# TURN_BETWEEN[a, b] takes a patch that lies in turn b to turn a.
TURN_BETWEEN = np.einsum("aij,bkj,tik->abt", MATRICES, MATRICES, MATRICES).argmax(axis=2)

SEARCH_SIZE = 96
BLUR_STEP = 2 ** (1 / 3)
BLURS = 1.2 * BLUR_STEP ** np.arange(9)
MIN_STRENGTH = 0.5  # grey levels
MAX_LANDMARKS = 48
PATCH_SIDE = 6
PATCH_SPACING = 1.3  # in sizes of the spot
PATCH_GRID = np.indices((PATCH_SIDE, PATCH_SIDE))[::-1].reshape(2, -1).T - (PATCH_SIDE - 1) / 2
TURNED_ORDERS = (PATCH_GRID @ MATRICES.transpose(0, 2, 1) + (PATCH_SIDE - 1) / 2).astype(int) @ (
    1,
    PATCH_SIDE,
)
RAMP = PATCH_GRID @ (1, 0.41)


@dataclass(frozen=True)
class Landmarks:
    positions: np.ndarray
    sizes: np.ndarray
    patches: np.ndarray  # the surroundings of each, as unit vectors, in their standard turn
    turns: np.ndarray


def find_landmarks(grey: Image.Image) -> Landmarks:
    """The strongest peaks in the differences of Gaussian blurs."""
    width, height = fitted(*grey.size, SEARCH_SIZE)
    pixels = np.asarray(grey.resize((width, height), Image.Resampling.HAMMING), dtype=np.float32)
    blurred = _blurs(height) @ pixels @ _blurs(width).transpose(0, 2, 1)
    level, y, x = _peaks(np.abs(np.diff(blurred, axis=0))).T
    sizes = BLURS[0] * BLUR_STEP**level
    centres = np.stack([x, y], axis=1)
    points = centres[:, None] + PATCH_SPACING * sizes[:, None, None] * PATCH_GRID
    patches, turns = in_standard_turn(_unit(_sample(blurred, np.rint(level).astype(int)[:, None], points)))
    positions = (centres + 0.5) / (width, height) - 0.5
    return Landmarks(positions * extent(grey), sizes / SEARCH_SIZE, patches, turns)


def whole_patch(grey: Image.Image) -> np.ndarray:
    small = grey.resize((PATCH_SIDE, PATCH_SIDE), Image.Resampling.BILINEAR)
    return _unit(np.asarray(small, dtype=np.float32).reshape(1, -1))[0]


def in_standard_turn(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each patch with its light side to the right, so that one search covers all eight turns."""
    turned = patches[:, TURNED_ORDERS]
    turns = (turned @ RAMP).argmax(axis=1)
    return turned[np.arange(len(patches)), turns], turns


def extent(picture: Image.Image) -> np.ndarray:
    return np.array(picture.size) / max(picture.size)


@lru_cache(maxsize=SEARCH_SIZE)
def _blurs(length: int) -> np.ndarray:
    """One matrix for each blur: at this size, multiplying is far quicker than filtering."""
    distances = np.subtract.outer(np.arange(length), np.arange(length)) / BLURS[:, None, None]
    weights = np.exp(-(distances**2) / 2) * (np.abs(distances) < 5)
    return (weights / weights.sum(axis=2, keepdims=True)).astype(np.float32)


def _peaks(strength: np.ndarray) -> np.ndarray:
    """Rows of (level, y, x), to a fraction of a step."""
    around = np.maximum(np.maximum(strength[:-2], strength[1:-1]), strength[2:])
    around = np.maximum(np.maximum(around[:, :-2], around[:, 1:-1]), around[:, 2:])
    around = np.maximum(np.maximum(around[..., :-2], around[..., 1:-1]), around[..., 2:])
    is_peak = strength[1:-1, 1:-1, 1:-1] >= np.maximum(around, MIN_STRENGTH)
    peaks = np.stack(np.unravel_index(np.flatnonzero(is_peak), is_peak.shape), axis=1) + 1
    # Large spots come first, since lettering would otherwise take every place.
    peaks = peaks[np.argsort(-strength[*peaks.T] * BLURS[peaks[:, 0]])[:MAX_LANDMARKS]]
    steps = np.eye(3, dtype=int)[:, None]
    before, after = strength[*(peaks - steps).T], strength[*(peaks + steps).T]
    curvature = 2 * strength[*peaks.T][:, None] - before - after
    return peaks + (after - before) / (2 * curvature + 1e-3)


def _sample(blurred: np.ndarray, levels: np.ndarray, points: np.ndarray) -> np.ndarray:
    _, height, width = blurred.shape
    x, y = points[..., 0].clip(0, width - 1.001), points[..., 1].clip(0, height - 1.001)
    corner = (levels * height + y.astype(int)) * width + x.astype(int)
    across, down = x % 1, y % 1
    top = blurred.take(corner) * (1 - across) + blurred.take(corner + 1) * across
    bottom = blurred.take(corner + width) * (1 - across) + blurred.take(corner + width + 1) * across
    return top * (1 - down) + bottom * down


def _unit(patches: np.ndarray) -> np.ndarray:
    centred = patches - patches.mean(axis=1, keepdims=True)
    return (centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3)).astype(np.float32)
