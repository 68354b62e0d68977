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

    by_step, by_step_unseen = _by_step(pairs)
    first, first_unseen = _backed_off(pairs, by_step, by_step_unseen, smooth)
    second, _ = _backed_off(triples, first, first_unseen, smooth)
    return Fit(Chain(np.broadcast_to(first, shape)), Chain(second))


def _tally(shape: tuple[int, ...], *indexes: Counts) -> Chances:
    cells = np.bincount(np.ravel_multi_index(indexes, shape), minlength=int(np.prod(shape)))
    return cells.reshape(shape).astype(np.float64)


def _by_step(pairs: Chances) -> tuple[Chances, Chances]:
    """The coarsest model: a count rises or falls as counts do anywhere. It rules nothing out.

    Also each chance as it would be had one such page not been seen.
    """
    states = pairs.shape[1]
    last, own = np.indices((states, states))
    landed = np.zeros_like(pairs)
    steps = np.bincount((own - last + states - 1).ravel(), pairs[:states].ravel())
    landing = np.clip(np.arange(states)[:, None] + np.arange(1 - states, states), 0, states - 1)
    np.add.at(landed, (np.arange(states)[:, None], landing), steps)
    seen = landed.sum(axis=1, keepdims=True)
    return (landed + 1 / states) / (seen + 1), (np.maximum(landed - 1, 0) + 1 / states) / np.maximum(seen, 1)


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
