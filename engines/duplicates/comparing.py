"""Confirms by their pixels that two pictures are the same, from coarse to fine."""

import io
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from PIL import Image

from engines.duplicates.brightness import fit_brightening
from engines.duplicates.colours import colour_misfit
from engines.duplicates.details import detail_misfit
from engines.duplicates.planes import shrunk
from engines.duplicates.values import Picture, Verdict
from engines.pictures import THUMBNAIL_SIZE
from engines.pictures.scaling import fitted

CLEARLY_DIFFERENT = 1.6


class Comparer:
    def __init__(self, thumbnail: Callable[[str], bytes], original: Callable[[str], bytes]) -> None:
        self._thumbnail = lru_cache(64)(
            lambda sha256: Image.open(io.BytesIO(thumbnail(sha256))).convert("RGB")
        )

    def compare(self, a: Picture, b: Picture) -> Verdict:
        worst = 0.0
        for misfit in self._misfits(a, b):
            worst = max(worst, misfit)
            if worst > CLEARLY_DIFFERENT:
                return Verdict.DIFFERENT
        return Verdict.SAME if worst <= 1 else Verdict.UNSURE

    def _misfits(self, a: Picture, b: Picture) -> Iterator[float]:
        a, b = sorted((a, b), key=lambda picture: (sum(picture.fingerprint[8:108]), picture.sha256))
        darker, brighter = self._thumbnail(a.sha256), self._thumbnail(b.sha256)
        side = min(max(a.width, a.height), max(b.width, b.height), THUMBNAIL_SIZE)
        grid = fitted(a.width, a.height, max(4, side // 8))
        before = shrunk(darker, grid)
        brightening = fit_brightening(before, shrunk(brighter, grid))
        expected, seen = brightening.applied(darker), brightening.clipped(brighter)
        if np.ptp(before, axis=(0, 1)).max() < 8:
            yield float(np.abs(before - shrunk(brighter, grid)).max() / 4)
        yield colour_misfit(before, shrunk(expected, grid), shrunk(seen, grid))
        grid = fitted(a.width, a.height, max(4, side // 2))
        yield detail_misfit(shrunk(expected.convert("L"), grid), shrunk(seen.convert("L"), grid))
