"""Finds edits of one picture. They are shown to a researcher and never share a label."""

import io
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from PIL import Image

from engines.duplicates.similar_landmarks import MATRICES
from engines.duplicates.similar_overlap import confirm
from engines.duplicates.similar_placement import by_landmarks, by_whole_frame

ENOUGH_PARTNERS, MAX_PARTNERS = 3, 6
UPRIGHT_ADVANTAGE = 0.05  # a symmetric picture also fits its own mirror image


def find_similar(thumbnails: Sequence[bytes]) -> list[tuple[int, int, str]]:
    """Sorted (i, j, how) with i < j, where how is "cropped", "mirrored", "rotated" or "marked".

    Each picture keeps only its best few partners. A turned crop is named for its turn.
    """
    if len(thumbnails) < 2:
        return []
    greys = [_grey(thumbnail) for thumbnail in thumbnails]
    best: dict[tuple[int, int], tuple[float, str]] = {}
    for placement in dict.fromkeys(chain(by_whole_frame(greys), by_landmarks(greys))):
        pair = placement.first, placement.second
        if overlap := confirm(greys[placement.first], greys[placement.second], placement):
            score = overlap.agreement + UPRIGHT_ADVANTAGE * (placement.turn == 0)
            found = score, _name_of_edit(placement.turn, overlap.same_frame)
            best[pair] = max(found, best.get(pair, found))

    kept = []
    partners: Counter[int] = Counter()
    for (first, second), (_, how) in sorted(best.items(), key=lambda entry: entry[1], reverse=True):
        fewer, more = sorted((partners[first], partners[second]))
        if fewer < ENOUGH_PARTNERS and more < MAX_PARTNERS:
            partners.update((first, second))
            kept.append((first, second, how))
    return sorted(kept)


def _grey(thumbnail: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(thumbnail), formats=["JPEG"])
    image.draft("L", image.size)
    # Not the decoder's own scaling, whose padding of odd sizes would shift a mirror image.
    shrink = max(1, max(image.size) / 128)
    size = max(1, round(image.width / shrink)), max(1, round(image.height / shrink))
    return image.convert("L").resize(size, Image.Resampling.HAMMING)


def _name_of_edit(turn: int, same_frame: bool) -> str:
    if turn == 0:
        return "marked" if same_frame else "cropped"
    return "mirrored" if np.linalg.det(MATRICES[turn]) < 0 else "rotated"
