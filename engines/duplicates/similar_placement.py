"""Proposes how one picture might lie on another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from engines.duplicates.similar_landmarks import (
    MATRICES,
    TURN_BETWEEN,
    find_landmarks,
    in_standard_turn,
    whole_patch,
)
from engines.duplicates.similar_search import alike_patches

MIN_FRAME_LIKENESS = 0.8
MIN_LANDMARK_LIKENESS = 0.93
MIN_MATCHES = 2
TRIES_PER_PICTURE = 5
MAX_SCALE = 2.5


@dataclass(frozen=True)
class Placement:
    """The second picture, turned, then scaled and shifted, lies on the first. No scale: frame on frame."""

    first: int
    second: int
    turn: int
    scale: float | None = None
    shift: tuple[float, float] = (0, 0)


def by_whole_frame(greys: Sequence[Image.Image]) -> Iterator[Placement]:
    """Also finds what has few landmarks, such as a simple logo."""
    upright = np.stack([whole_patch(grey) for grey in greys])
    for patches, turns in ((upright, np.zeros(len(greys), dtype=int)), in_standard_turn(upright)):
        firsts, seconds, _ = alike_patches(patches, np.arange(len(greys)), MIN_FRAME_LIKENESS)
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            yield Placement(first, second, int(TURN_BETWEEN[turns[first], turns[second]]))


def by_landmarks(greys: Sequence[Image.Image]) -> Iterator[Placement]:
    each = [find_landmarks(grey) for grey in greys]
    owners = np.repeat(np.arange(len(each)), [len(landmarks.sizes) for landmarks in each])
    positions = np.concatenate([landmarks.positions for landmarks in each])
    sizes = np.concatenate([landmarks.sizes for landmarks in each])
    turns = np.concatenate([landmarks.turns for landmarks in each])
    patches = np.concatenate([landmarks.patches for landmarks in each])

    a, b, likeness = alike_patches(patches, owners, MIN_LANDMARK_LIKENESS)
    votes = np.stack([owners[a], owners[b], TURN_BETWEEN[turns[a], turns[b]]])
    for first, second, turn, matches in _best_supported(votes, weights=1 / (1.005 - likeness)):
        here, there = a[matches], b[matches]
        turned = positions[there] @ MATRICES[turn].T
        if fit := _fit(positions[here], turned, sizes[here] / sizes[there]):
            yield Placement(first, second, turn, *fit)


def _best_supported(votes: np.ndarray, weights: np.ndarray) -> Iterator[tuple[int, int, int, np.ndarray]]:
    """Each picture's few likeliest (first, second, turn), with the indices of the votes for it."""
    keys = np.ravel_multi_index(tuple(votes), (votes.max(initial=0) + 1,) * 3)
    order = np.argsort(keys, kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    ranked = np.argsort(-np.add.reduceat(weights[order], starts), kind="stable")
    tries: Counter[int] = Counter()
    for candidate in ranked[counts[ranked] >= MIN_MATCHES]:
        matches = order[starts[candidate] : starts[candidate] + counts[candidate]]
        first, second, turn = votes[:, matches[0]].tolist()
        if min(tries[first], tries[second]) < TRIES_PER_PICTURE:
            tries.update((first, second))
            yield first, second, turn, matches


def _fit(here: np.ndarray, there: np.ndarray, scales: np.ndarray) -> tuple[float, tuple[float, float]] | None:
    """The scale and shift on which most matches agree. As complex numbers, distances are plain to write."""
    to, source = here @ (1, 1j), there @ (1, 1j)
    spans = scales[:, None] * (source - source[:, None])
    # One landmark's size gives the scale only roughly, so the error allowed grows with distance.
    agree = np.abs(to - to[:, None] - spans) < 0.01 + 0.1 * np.abs(spans)
    kept = agree[agree.sum(axis=1).argmax()]
    for _ in range(2):
        if kept.sum() < MIN_MATCHES:
            return None
        offsets = source[kept] - source[kept].mean()
        scale = np.vdot(offsets, to[kept]).real / (np.vdot(offsets, offsets).real + 1e-9)
        shift = (to[kept] - scale * source[kept]).mean()
        kept = np.abs(scale * source + shift - to) < 0.012
    return (float(scale), (shift.real, shift.imag)) if 1 / MAX_SCALE < scale < MAX_SCALE else None
