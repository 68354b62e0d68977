"""Compares colours on a coarse grid, where the noise of compression has mostly averaged out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from engines.duplicates.brightness import Brightening, clipping_doubt, likely_brightenings
from engines.duplicates.planes import CHROMA, LUMA, Plane, local_mean, local_range, resized
from engines.duplicates.values import CLEARLY_DIFFERENT, Misfit

# In levels of 255. At quality 35, JPEG rounds a block's mean by up to 1.5 in each of Y, Cb and Cr.
MAX_GREY_NOISE, MAX_COLOUR_NOISE, MAX_TINT = 8, 7, 3.5
MAX_PLAIN_NOISE = 4.5
MIN_FEATURES = 1.5
# Outside these, trying another change of brightness would not alter the verdict.
GOOD_FIT, HOPELESS_FIT = 0.6, 3


@dataclass(frozen=True)
class Match:
    brightening: Brightening
    expected: Image.Image  # the darker picture, brightened
    seen: Image.Image  # the brighter one
    doubt: Plane
    misfits: list[Misfit]

    @property
    def worst(self) -> float:
        return max(self.misfits).size


def match_colours(darker: Image.Image, brighter: Image.Image, grid: tuple[int, int]) -> Match:
    before, after = resized(darker, grid), resized(brighter, grid)
    matches = []
    for brightening in likely_brightenings(before, after):
        expected, seen = brightening.applied(darker), brightening.clipped(brighter)
        lifted = resized(expected, grid)
        doubt = clipping_doubt(before, lifted)
        misfits = _misfits(before, lifted, after if seen is brighter else resized(seen, grid), doubt)
        matches.append(Match(brightening, expected, seen, doubt, list(misfits)))
        if matches[-1].worst < GOOD_FIT or matches[0].worst > HOPELESS_FIT:
            break
    best = min(matches, key=lambda match: match.worst)
    if best.worst <= 1 and _is_featureless(before) and _is_featureless(after):
        best.misfits.append(_plain_misfit(before, after))
    return best


def _misfits(darker: Plane, expected: Plane, seen: Plane, doubt: Plane) -> Iterator[Misfit]:
    """`expected` is `darker` brightened, and `doubt` is how far each cell's luma may fall short of it."""
    luma = expected @ LUMA
    grey = seen @ LUMA - luma
    grey -= grey.clip(-doubt, 0)
    yield Misfit(float((np.abs(grey) / (MAX_GREY_NOISE + 0.12 * local_range(luma))).max()), "grey")

    before, after, chroma = darker @ CHROMA, expected @ CHROMA, seen @ CHROMA
    # Some programs brighten the luma alone, so the chroma may be anywhere between the two.
    error = chroma - chroma.clip(np.minimum(before, after), np.maximum(before, after))
    # Subsampled colour bleeds across edges.
    edges = local_range(after)
    bleed = np.maximum(edges[..., :1], edges[..., 1:]) + 3 * doubt[..., None]
    yield Misfit(float((np.abs(error) / (MAX_COLOUR_NOISE + 0.2 * bleed)).max()), "colour")
    broad_error, broad_bleed = local_mean(local_mean(error)), local_mean(local_mean(bleed))
    yield Misfit(float((np.abs(broad_error) / (MAX_TINT + 0.05 * broad_bleed)).max()), "tint")


def _is_featureless(cells: Plane) -> bool:
    """Whether it is a plain colour or a smooth gradient: a quadratic surface, give or take noise."""
    y, x = (axis.ravel() / len(cells) for axis in np.indices(cells.shape[:2]))
    surfaces = np.stack((np.ones_like(x), x, y, x * x, x * y, y * y), axis=1)
    luma = (cells @ LUMA).ravel()
    return bool(np.std(luma - surfaces @ np.linalg.lstsq(surfaces, luma)[0]) < MIN_FEATURES)


def _plain_misfit(darker: Plane, brighter: Plane) -> Misfit:
    """With nothing else to go by, only a person can tell a brightened copy from a lighter colour."""
    apart = np.sqrt(np.mean((brighter - darker) ** 2, axis=(0, 1))).max()
    return Misfit(min(float(apart) / MAX_PLAIN_NOISE, CLEARLY_DIFFERENT), "plain")
