"""Checks a proposed placement on the pixels that the two pictures would share."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from engines.duplicates.similar_landmarks import TURNS, extent
from engines.duplicates.similar_placement import Placement

COMPARED_SIZE = 48
MIN_SHARED_AREA = 0.25  # of each picture
SAME_FRAME_AREA = 0.95
MAX_STRETCH = 2
# Grey levels across two pixels.
FAINT_EDGE, FULL_EDGE = 2, 24
MIN_EDGE_PIXELS = 40
MIN_COSINE = 0.9
MIN_VARIETY = 0.1
# Drawings share outlines by chance (discs, squares, bars), so more of them must agree.
PHOTO_AGREEMENT, DRAWING_AGREEMENT = 0.6, 0.88
PHOTO_FLATNESS, DRAWING_FLATNESS = 0.1, 0.4


@dataclass(frozen=True)
class Overlap:
    agreement: float
    same_frame: bool


def confirm(first: Image.Image, second: Image.Image, placement: Placement) -> Overlap | None:
    if (turn := list(TURNS)[placement.turn]) is not None:
        second = second.transpose(turn)
    here, there = _shared_boxes(first, second, placement)
    shared_area = min(np.prod((box[1] - box[0]).clip(0)) for box in (here, there))
    stretch = first.width * second.height / (first.height * second.width) if placement.scale is None else 1
    if shared_area < MIN_SHARED_AREA or not 1 / MAX_STRETCH <= stretch <= MAX_STRETCH:
        return None
    agreement = _agreement(_slopes(first, here), _slopes(second, there))
    return Overlap(agreement, bool(shared_area >= SAME_FRAME_AREA)) if agreement else None


def _shared_boxes(first: Image.Image, second: Image.Image, placement: Placement) -> tuple[np.ndarray, ...]:
    """Two corners in each picture, as fractions of its width and height."""
    if placement.scale is None:
        return (np.array([[0, 0], [1, 1]]),) * 2
    size, placed_size, shift = extent(first), extent(second) * placement.scale, np.array(placement.shift)
    box = (
        np.array([np.maximum(-size, 2 * shift - placed_size), np.minimum(size, 2 * shift + placed_size)]) / 2
    )
    return (box / size + 0.5).clip(0, 1), ((box - shift) / placed_size + 0.5).clip(0, 1)


def _slopes(grey: Image.Image, box: np.ndarray) -> np.ndarray:
    left, top, right, bottom = (box * grey.size).ravel().tolist()
    part = grey.resize((COMPARED_SIZE, COMPARED_SIZE), Image.Resampling.BILINEAR, (left, top, right, bottom))
    pixels = np.asarray(part, dtype=np.float32)
    return (pixels[1:-1, 2:] - pixels[1:-1, :-2] + 1j * (pixels[2:, 1:-1] - pixels[:-2, 1:-1])).ravel()


def _agreement(first: np.ndarray, second: np.ndarray) -> float:
    """The share of one picture's edges that run the same way in the other, or 0 if that is too few.

    Directions survive any filter, and a watermark adds edges to one of the two only.
    """
    steepness = np.abs([first, second])
    weights = ((steepness - FAINT_EDGE) / FULL_EDGE).clip(0, 1)
    alike = (first * second.conj()).real > MIN_COSINE * steepness[0] * steepness[1]
    alike &= steepness.min(axis=0) > steepness.max(axis=0) / 5
    shared = weights.min(axis=0) * alike
    if shared.sum() < MIN_EDGE_PIXELS:
        return 0
    # Edges that all run one way, such as a horizon, fit too many pictures.
    if abs(np.exp(2j * np.angle(first)) @ shared) > (1 - MIN_VARIETY) * shared.sum():
        return 0
    agreement = float((weights @ alike / weights.sum(axis=1)).max())
    flatness = (steepness <= FAINT_EDGE).mean(axis=1).max()
    needed = np.interp(flatness, (PHOTO_FLATNESS, DRAWING_FLATNESS), (PHOTO_AGREEMENT, DRAWING_AGREEMENT))
    return agreement if agreement >= needed else 0
