"""Fitting the chain. Its training data is a table of counts, lists by pages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Chances = NDArray[np.float64]

UNKNOWN = -1  # the count of a page that is incomplete, or not fully judged
# How many pages' worth of trust a coarser model can be given.
WEIGHTS = 2.0 ** np.arange(-1, 11)


@dataclass(frozen=True, eq=False)
class Chain:
    """`chances[a, b, c]` is the chance of c relevant results after a page with a and then one with b.

    Two imagined pages in the state `start` come before every list, so the same table holds the
    distribution of the first pair.
    """

    chances: Chances

    @property
    def page_size(self) -> int:
        return self.chances.shape[2] - 1

    @property
    def start(self) -> int:
        return self.page_size + 1


@dataclass(frozen=True)
class Fit:
    first: Chain
    second: Chain


def with_history(counts: Counts, page_size: int) -> tuple[Counts, Counts, Counts]:
    """For every page: the count two pages up, the count one page up, and its own."""
    padded = np.pad(counts, ((0, 0), (2, 0)), constant_values=page_size + 1)
    return padded[:, :-2], padded[:, 1:-1], counts


def fit(counts: Counts, page_size: int, *, smooth: bool = True) -> Fit:
    """Without `smooth` these are the paper's plain frequencies, backing off only from what was never seen."""
    before, last, own = with_history(counts, page_size)
    shape = (page_size + 2, page_size + 2, page_size + 1)
    pair = (last != UNKNOWN) & (own != UNKNOWN)
    triple = pair & (before != UNKNOWN)
    pairs = _tally(shape[1:], last[pair], own[pair])
    triples = _tally(shape, before[triple], last[triple], own[triple])

    first, first_unseen = _backed_off(pairs[:-1], *_by_step(pairs[:-1]), smooth)
    # Page 1 follows nothing, so it has no coarser model to trust: only enough to rule no count out.
    opening = pairs[-1] + (WEIGHTS[0] / (page_size + 1) if smooth or not pairs[-1].any() else 0)
    first_order = np.broadcast_to(np.vstack([first, opening / opening.sum()]), shape)
    second_order = first_order.copy()
    for part in np.s_[-1, :-1], np.s_[:-1, :-1]:  # page 2, and the pages below it
        second_order[part] = _backed_off(triples[part], first, first_unseen, smooth)[0]
    return Fit(Chain(first_order), Chain(second_order))


def _tally(shape: tuple[int, ...], *indexes: Counts) -> Chances:
    cells = np.bincount(np.ravel_multi_index(indexes, shape), minlength=int(np.prod(shape)))
    return cells.reshape(shape).astype(np.float64)


def _by_step(pairs: Chances) -> tuple[Chances, Chances]:
    """The coarsest model: a count moves as the counts near it do. It rules nothing out.

    Also each chance as it would be had one such page not been seen.
    """
    states = len(pairs)
    count, near, landed = np.indices((states,) * 3)
    nearness = 0.5 ** (np.abs(count - near) * 10 / states)
    moves = np.zeros_like(pairs)
    np.add.at(moves, (count, np.clip(landed + count - near, 0, states - 1)), nearness * pairs)
    seen = moves.sum(axis=1, keepdims=True)
    floor = WEIGHTS[0] / 5
    return (
        (moves + floor / states) / (seen + floor),
        (np.maximum(moves - 1, 0) + floor / states) / (np.maximum(seen - 1, 0) + floor),
    )


def _backed_off(
    tally: Chances, coarser: Chances, coarser_unseen: Chances, smooth: bool
) -> tuple[Chances, Chances]:
    """Frequencies drawn towards a coarser model, by the weight that best predicts each page from the others.

    Also each chance as it would be had one such page not been seen, for the next finer model's choice.
    """
    seen = tally.sum(axis=-1, keepdims=True)
    if not smooth:
        return np.where(seen > 0, tally / np.maximum(seen, 1), coarser), coarser_unseen
    others, other_seen = np.maximum(tally - 1, 0), np.maximum(seen - 1, 0)

    def unseen(weight: float) -> Chances:
        return (others + weight * coarser_unseen) / (other_seen + weight)

    met = tally > 0
    weight = max(WEIGHTS, key=lambda weight: float(tally[met] @ np.log(unseen(weight)[met])))
    return (tally + weight * coarser) / (seen + weight), unseen(weight)
