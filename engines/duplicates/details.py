"""Compares fine detail in grey, on cells of two pixels of the smaller picture.

What copying does to a whole picture (another filter, a shift by part of a pixel) is fitted and taken out. The
rest is noise: a little everywhere from compression, and more on edges from resampling.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engines.duplicates.planes import Plane, block_means, bordered, local_max, local_mean, local_range
from engines.duplicates.values import Misfit

# In cells. A crop or a turn shows as a stretch.
MAX_SHIFT, MAX_STRETCH, MAX_JITTER = 0.5, 0.22, 0.3
MAX_BLUR = 0.1  # half the variance of the filter that makes one picture from the other

# In grey levels, on a plain ground.
MAX_NOISE = 6.0
QUIET_NOISE = 2.6
MAX_BROAD_NOISE = 1.0
# How noise grows with each level of local contrast: always, and for each cell of jitter.
EDGE_NOISE, JITTER_NOISE = 0.012, 0.25

SPOT_HEIGHT, SPOT_WIDTH = 9, 21  # cells around a difference that belong to it: about a short word


def detail_misfits(expected: Plane, seen: Plane, doubt: Plane) -> Iterator[Misfit]:
    """`doubt` is how much darker than expected each cell may be."""
    difference = seen - expected
    difference -= np.maximum(np.minimum(difference, 0), -doubt)
    slopes, bends = _derivatives((seen + expected) / 2)
    yield from _remove_resampling(difference, expected, slopes, bends)
    yield Misfit(_pattern(difference, expected), "pattern")
    jitter = _remove_jitter(difference, slopes)
    _remove_jitter(difference, bends)

    # The lower of the two, or a mark on a plain ground would excuse itself.
    contrast = np.minimum(local_range(expected), local_range(seen))
    # Errors of tone are broad, and the colour test has bounded them.
    difference -= 0.7 * local_mean(local_mean(difference))
    error = np.sqrt(local_mean(difference**2)) / (
        1 + local_max(contrast) * (EDGE_NOISE + JITTER_NOISE * jitter)
    )
    yield Misfit(float(error.max()) / MAX_NOISE, "detail")
    yield Misfit(_lone_spot(error), "spot")


def _derivatives(plane: Plane) -> tuple[list[Plane], list[Plane]]:
    """The first and the second, each across and down."""
    wide = bordered(plane)
    sides = ((wide[1:-1, :-2], wide[1:-1, 2:]), (wide[:-2, 1:-1], wide[2:, 1:-1]))
    return [(b - a) / 2 for a, b in sides], [a + b - 2 * plane for a, b in sides]


def _remove_resampling(
    difference: Plane, tones: Plane, slopes: list[Plane], bends: list[Plane]
) -> list[Misfit]:
    """Least squares for a shift, a stretch, a blur and what is left of the change in brightness."""
    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in tones.shape)
    stretches = [slope * position for position in (x, y[:, None]) for slope in slopes]
    brightness = (tones - tones.mean()) / 2, np.full_like(tones, 64)
    causes = np.stack((*slopes, *stretches, bends[0] + bends[1], *brightness)).reshape(-1, tones.size)
    # The ridge keeps noise in a picture without edges from passing for a shift.
    products = (causes @ causes.T).astype(float) + np.eye(len(causes)) * (4 * tones.size + 1000)
    amounts = np.linalg.solve(products, causes @ difference.ravel())
    difference -= (amounts.astype(np.float32) @ causes).reshape(tones.shape)
    # A small figure in the middle says little about the borders. For evenly spread edges, this is 1.
    reach = np.sqrt(np.minimum(3 * products.diagonal()[2:6] / products.diagonal()[[0, 1, 0, 1]], 1))
    return [
        Misfit(float(np.abs(amounts[:2]).max() / MAX_SHIFT), "shift"),
        Misfit(float(np.abs(amounts[2:6] * reach).max() / MAX_STRETCH), "stretch"),
        Misfit(float(abs(amounts[6]) / MAX_BLUR), "blur"),
    ]


def _remove_jitter(difference: Plane, causes: list[Plane]) -> float:
    """Box and nearest-neighbour filters move each row and column by up to half a pixel. Returns how far."""
    usual = []
    for axis, cause in enumerate(causes):
        energy = (cause**2).sum(axis, keepdims=True)
        amounts = ((difference * cause).sum(axis, keepdims=True) / (energy + 100)).clip(
            -MAX_JITTER, MAX_JITTER
        )
        difference -= amounts * cause
        usual.append(float(np.median(np.abs(amounts[energy >= np.median(energy)]))))
    # An edit moves only some rows or some columns.
    return min(usual)


def _pattern(difference: Plane, expected: Plane) -> float:
    """Noise averages out over large areas, and the faint clouds that tell two skies apart do not."""
    blocks = block_means(expected, 8)
    allowed = (
        MAX_BROAD_NOISE + 0.35 * np.maximum(np.abs(blocks - local_mean(blocks)) - MAX_BROAD_NOISE, 0).mean()
    )
    return float(np.sqrt(np.mean(block_means(difference, 8) ** 2)) / allowed)


def _lone_spot(error: NDArray[np.floating]) -> float:
    """Noise peaks in many places. One place well above all others is a changed character or a small mark."""
    row, column = divmod(int(error.argmax()), error.shape[1])
    elsewhere = error.copy()
    rows = slice(max(0, row - SPOT_HEIGHT), row + SPOT_HEIGHT + 1)
    elsewhere[rows, max(0, column - SPOT_WIDTH) : column + SPOT_WIDTH + 1] = 0
    return float(error[row, column] / (QUIET_NOISE + 0.85 * elsewhere.max()))
