"""Confirms by their pixels that two pictures are the same, from coarse to fine."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import numpy as np
from PIL import Image
from PIL.Image import Resampling

from engines.duplicates.colours import Match, match_colours
from engines.duplicates.details import detail_misfits
from engines.duplicates.planes import resized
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
MAX_ALIASING, MAX_REPLAYED_SIZE = 3, 1600
SIGNS_OF_ALIASING = {"grey", "detail", "spot"}


class Comparer:
    """`thumbnail` and `original` give a picture's bytes by its SHA-256."""

    def __init__(self, thumbnail: Callable[[str], bytes], original: Callable[[str], bytes]) -> None:
        @lru_cache(32)
        def open_thumbnail(sha256: str) -> Image.Image:
            return Image.open(io.BytesIO(thumbnail(sha256)), formats=["JPEG"])

        @lru_cache(8)
        def open_original(sha256: str, size: int, use_profile: bool) -> Image.Image:
            return decode(original(sha256), size, use_profile=use_profile).image

        self._thumbnail, self._original = open_thumbnail, open_original

    def compare(self, a: Picture, b: Picture) -> Verdict:
        if not _same_shape(a, b):
            return Verdict.DIFFERENT
        darker, brighter = sorted(
            (a, b), key=lambda picture: (_record(picture)["grey"].sum(), picture.sha256)
        )
        try:
            misfit = self._least_misfit(darker, brighter)
        except NotAPicture:  # an SVG that could be drawn small may be too complex to draw large
            return Verdict.UNSURE
        if misfit > CLEARLY_DIFFERENT:
            return Verdict.DIFFERENT
        return Verdict.SAME if misfit <= 1 else Verdict.UNSURE

    def _least_misfit(self, a: Picture, b: Picture) -> float:
        """Under the best account of how one picture came from the other."""
        least = _worst(self._misfits(a, b, use_profiles=True))
        # Many programs drop the colour profile when they make a copy, or brighten without regard to it.
        if least.size > 1 and (_has_profile(a) or _has_profile(b)):
            least = min(least, _worst(self._misfits(a, b, use_profiles=False)))
        if 1 < least.size <= MAX_ALIASING and least.kind in SIGNS_OF_ALIASING:
            for darker, brighter in self._replays(a, b):
                match = match_colours(darker, brighter, _grid(a, b, THUMBNAIL_SIZE, COLOUR_CELL))
                grid = _grid(a, b, CLOSE_LOOK_SIZE, DETAIL_CELL)
                least = min(least, _worst(_colours_then_detail(match, grid)))
                if least.size <= 1:
                    break
        return least.size

    def _misfits(self, a: Picture, b: Picture, *, use_profiles: bool) -> Iterator[Misfit]:
        """The cheapest evidence first."""
        darker, brighter = (self._image(picture, THUMBNAIL_SIZE, use_profiles) for picture in (a, b))
        match = match_colours(darker, brighter, _grid(a, b, THUMBNAIL_SIZE, COLOUR_CELL))
        has_more_detail = min(_side(a), _side(b)) > THUMBNAIL_SIZE
        grid = _grid(a, b, THUMBNAIL_SIZE, DETAIL_CELL)
        yield from _colours_then_detail(match, grid, THUMBNAIL_LENIENCE if has_more_detail else 1)
        if has_more_detail:
            darker, brighter = (self._image(picture, CLOSE_LOOK_SIZE, use_profiles) for picture in (a, b))
            expected, seen = match.brightening.applied(darker), match.brightening.clipped(brighter)
            yield from _detail(expected, seen, match, _grid(a, b, CLOSE_LOOK_SIZE, DETAIL_CELL))

    def _replays(self, a: Picture, b: Picture) -> Iterator[tuple[Image.Image, Image.Image]]:
        """Crude filters turn fine detail into false patterns. Resizing likewise makes the same ones."""
        if _side(a) == _side(b) or max(_side(a), _side(b)) > MAX_REPLAYED_SIZE:
            return
        first, second = (self._image(picture, MAX_REPLAYED_SIZE, True) for picture in (a, b))
        small, large = sorted((first.size, second.size), key=max)
        for size, filter in (small, Resampling.NEAREST), (small, Resampling.BOX), (large, Resampling.NEAREST):
            yield first.resize(size, filter), second.resize(size, filter)

    def _image(self, picture: Picture, size: int, use_profile: bool) -> Image.Image:
        use_profile = use_profile or not _has_profile(picture)
        if size == THUMBNAIL_SIZE and use_profile:
            return self._thumbnail(picture.sha256)
        return self._original(picture.sha256, size, use_profile)


def _worst(misfits: Iterable[Misfit]) -> Misfit:
    worst = Misfit(0, "none")
    for misfit in misfits:
        worst = max(worst, misfit)
        if worst.size > CLEARLY_DIFFERENT:
            break
    return worst


def _colours_then_detail(match: Match, grid: tuple[int, int], lenience: float = 1) -> Iterator[Misfit]:
    yield from match.misfits
    for size, kind in _detail(match.expected, match.seen, match, grid):
        yield Misfit(size / lenience, kind)


def _detail(
    expected: Image.Image, seen: Image.Image, match: Match, grid: tuple[int, int]
) -> Iterator[Misfit]:
    images = expected.convert("L"), seen.convert("L"), Image.fromarray(match.doubt)
    return detail_misfits(*(resized(image, grid) for image in images))


def _grid(a: Picture, b: Picture, limit: int, cell: int) -> tuple[int, int]:
    return fitted(a.width, a.height, max(MIN_CELLS, min(_side(a), _side(b), limit) // cell))


def _side(picture: Picture) -> int:
    return max(picture.width, picture.height)


def _same_shape(a: Picture, b: Picture) -> bool:
    apart = abs(shape(a.width, a.height) - shape(b.width, b.height))
    return bool(apart <= shape_error(a.width, a.height) + shape_error(b.width, b.height))


def _record(picture: Picture) -> np.void:
    return np.frombuffer(picture.fingerprint, LAYOUT)[0]


def _has_profile(picture: Picture) -> bool:
    return bool(_record(picture)["has_profile"])
