"""Confirms by their pixels that two pictures are the same, from coarse to fine."""

import io
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from PIL import Image

from engines.duplicates.colours import match_colours
from engines.duplicates.details import detail_misfits
from engines.duplicates.planes import Plane, resized
from engines.duplicates.traits import shape, shape_error
from engines.duplicates.values import CLEARLY_DIFFERENT, Misfit, Picture, Verdict
from engines.pictures import THUMBNAIL_SIZE, NotAPicture
from engines.pictures.decoding import decode
from engines.pictures.fingerprints import LAYOUT
from engines.pictures.scaling import fitted

CLOSE_LOOK_SIZE = 800
# The side of a cell in the smaller picture's pixels. JPEG keeps little colour within one of its blocks.
COLOUR_CELL, DETAIL_CELL = 8, 2
MIN_CELLS = 8
# Thumbnails have noise of their own, so what they leave in doubt goes on to the close look.
THUMBNAIL_LENIENCE = 1.4


class Comparer:
    """`thumbnail` and `original` give a picture's bytes by its SHA-256."""

    def __init__(self, thumbnail: Callable[[str], bytes], original: Callable[[str], bytes]) -> None:
        @lru_cache(32)
        def small(sha256: str, ignore_profile: bool) -> Image.Image:
            if ignore_profile:
                return decode(original(sha256), THUMBNAIL_SIZE, use_profile=False).image
            return Image.open(io.BytesIO(thumbnail(sha256)), formats=["JPEG"])

        @lru_cache(8)
        def large(sha256: str, ignore_profile: bool) -> Image.Image:
            return decode(original(sha256), CLOSE_LOOK_SIZE, use_profile=not ignore_profile).image

        self._small, self._large = small, large

    def compare(self, a: Picture, b: Picture) -> Verdict:
        try:
            worst = _worst(self.misfits(a, b))
            # Many programs drop the colour profile when they make a copy, or brighten without regard to it.
            if worst > 1 and (_has_profile(a) or _has_profile(b)):
                worst = min(worst, _worst(self.misfits(a, b, ignore_profiles=True)))
        except NotAPicture:  # an SVG that could be drawn small may be too complex to draw large
            return Verdict.UNSURE
        if worst > CLEARLY_DIFFERENT:
            return Verdict.DIFFERENT
        return Verdict.SAME if worst <= 1 else Verdict.UNSURE

    def misfits(self, a: Picture, b: Picture, *, ignore_profiles: bool = False) -> Iterator[Misfit]:
        """The evidence behind a verdict, the cheapest first."""
        yield "proportions", _proportions(a, b)
        a, b = sorted((a, b), key=lambda picture: (int(_record(picture)["grey"].sum()), picture.sha256))
        keys = [(picture.sha256, ignore_profiles and _has_profile(picture)) for picture in (a, b)]
        side = min(max(a.width, a.height), max(b.width, b.height))

        def grid(limit: int, cell: int) -> tuple[int, int]:
            return fitted(a.width, a.height, max(MIN_CELLS, min(side, limit) // cell))

        darker, brighter = (self._small(*key) for key in keys)
        match = match_colours(darker, brighter, grid(THUMBNAIL_SIZE, COLOUR_CELL))
        yield from match.misfits
        lenience = THUMBNAIL_LENIENCE if side > THUMBNAIL_SIZE else 1
        for name, size in _detail(match.expected, match.seen, match.doubt, grid(THUMBNAIL_SIZE, DETAIL_CELL)):
            yield name, size / lenience
        if side > THUMBNAIL_SIZE:
            darker, brighter = (self._large(*key) for key in keys)
            expected, seen = match.brightening.applied(darker), match.brightening.clipped(brighter)
            for name, size in _detail(expected, seen, match.doubt, grid(CLOSE_LOOK_SIZE, DETAIL_CELL)):
                yield f"close {name}", size


def _worst(misfits: Iterator[Misfit]) -> float:
    worst = 0.0
    for _, size in misfits:
        worst = max(worst, size)
        if worst > CLEARLY_DIFFERENT:
            break
    return worst


def _proportions(a: Picture, b: Picture) -> float:
    apart = abs(shape(a.width, a.height) - shape(b.width, b.height))
    return float(apart / (shape_error(a.width, a.height) + shape_error(b.width, b.height)))


def _detail(
    expected: Image.Image, seen: Image.Image, doubt: Plane, grid: tuple[int, int]
) -> Iterator[Misfit]:
    images = expected.convert("L"), seen.convert("L"), Image.fromarray(doubt)
    return detail_misfits(*(resized(image, grid) for image in images))


def _record(picture: Picture) -> np.void:
    return np.frombuffer(picture.fingerprint, LAYOUT)[0]


def _has_profile(picture: Picture) -> bool:
    return bool(_record(picture)["has_profile"])
