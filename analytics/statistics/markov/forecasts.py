"""What a chain says about a list's pages and its total, given what is judged of it. All of it is exact."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from analytics.statistics.markov.chain import Chain, Chances

TAIL = 0.025
ROUNDING = 1e-9


class Page(NamedTuple):
    """What is known of one page."""

    relevant: int
    open: int  # results without a label
    beyond: int = 0  # places after the list's end, on its last page: neither known nor counted


class Total(NamedTuple):
    expected: float
    low: int  # with `high`, a 95% prediction interval
    high: int


@cache
def _listed(page: Page, page_size: int) -> Chances:
    """`[c, r]` is the likelihood of these labels and of r listed relevant results, had the page c in all."""
    joint = np.zeros((page_size + 1, page_size + 1))
    for more, unseen in product(range(page.open + 1), range(page.beyond + 1)):
        count = page.relevant + more + unseen
        ways = comb(page.open, more) * comb(page.beyond, unseen)
        joint[count, page.relevant + more] = ways / comb(page_size, count)
    return joint


@cache
def _likelihood(page: Page, page_size: int) -> Chances:
    """Of these labels, for each count, if any result is as likely as another to be open."""
    return _listed(page, page_size).sum(axis=1)


def _allowed(page: Page) -> slice:
    return slice(page.relevant, page.relevant + page.open + 1)


def _staggered(rows: Chances) -> Chances:
    """Moves each row of a matrix one place further right than the row above it."""
    *others, height, width = rows.shape
    padded = np.zeros((*others, height, width + height))
    padded[..., :width] = rows
    return padded.reshape(*others, -1)[..., :-height].reshape(*others, height, -1)


def page_chances(chain: Chain, pages: int, known: Sequence[Page] = ()) -> Chances:
    """Per page, the distribution of its count: the pair's distribution pushed forward, then back."""
    size = chain.page_size
    evidence = np.ones((pages, size + 1))
    for row, page in zip(evidence, known, strict=False):
        row[:] = _likelihood(page, size)
    pair = np.zeros((size + 2, size + 2))
    pair[chain.start, chain.start] = 1
    forward = []
    for row in evidence:
        pushed = np.einsum("ab,abc->bc", pair, chain.chances) * row
        pair = np.zeros_like(pair)
        pair[:, :-1] = pushed / pushed.sum()
        forward.append(pair[:, :-1])
    later = np.ones((size + 2, size + 1))
    chances = np.empty_like(evidence)
    for number in reversed(range(pages)):
        chances[number] = (forward[number] * later).sum(axis=0)
        if 0 < number < len(known):
            later = np.einsum("abc,bc->ab", chain.chances, later * evidence[number])[:, :-1]
            later /= later.max()
    if known and known[-1].beyond:
        last = len(known) - 1
        chances[last] = (chances[last] / np.where(evidence[last] > 0, evidence[last], 1)) @ _listed(
            known[-1], size
        )
    return chances / chances.sum(axis=1, keepdims=True)


def most_probable(chances: Chances) -> Chances:
    """The paper's forecast for each page. Of equally probable counts it takes the lowest."""
    return (chances >= chances.max(axis=-1, keepdims=True) - ROUNDING).argmax(axis=-1).astype(np.float64)


def expected(chances: Chances) -> Chances:
    return chances @ np.arange(chances.shape[-1])


def expected_ahead(chain: Chain, pages: int) -> Chances:
    """`[a, b, n]` is the expected count n + 1 pages after a pair."""
    ahead = [expected(chain.chances)]
    while len(ahead) < pages:
        ahead.append(np.einsum("abc,bc->ab", chain.chances, ahead[-1][:, :-1]))
    return np.stack(ahead, axis=-1)


def summary(chances: Chances) -> tuple[Chances, Chances, Chances]:
    """The mean and the 95% limits of distributions that lie along the last axis."""
    below = chances.cumsum(axis=-1)
    return (
        expected(chances),
        (below <= TAIL + ROUNDING).sum(axis=-1),
        (below < 1 - TAIL - ROUNDING).sum(axis=-1),
    )


class Totals:
    """One chain's forecasts. The pages below the last label are worked out once, for every pair."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._rest = [np.ones((*chain.chances.shape[:2], 1))]

    def rest(self, pages: int) -> Chances:
        """`[a, b, t]` is the chance that so many pages after a pair hold t relevant results in all."""
        while len(self._rest) <= pages:
            after = _staggered(self._rest[-1][:, :-1])  # by b, c, and the total including c
            self._rest.append((self.chain.chances.transpose(1, 0, 2) @ after).transpose(1, 0, 2))
        return self._rest[pages]

    def of(self, pages: int, known: Sequence[Page] = ()) -> Total:
        size, chances = self.chain.page_size, self.chain.chances
        touched = list(known[:pages])
        cut_short = touched.pop() if touched and touched[-1].beyond else None
        while touched and touched[-1].open == size and not cut_short:
            touched.pop()
        before = last = slice(self.chain.start, None)
        # By the last two counts, and by how many of the open results so far are relevant.
        state = np.ones((1, 1, 1))
        for page in touched:
            own = _allowed(page)
            if state.size > 1 or page.open:
                step = chances[before, last, own] * _likelihood(page, size)[own]
                state = _staggered(step.transpose(1, 2, 0) @ state.transpose(1, 0, 2))
                state /= state.sum()
            before, last = last, own
        if cut_short:
            rest = chances[before, last] @ _listed(cut_short, size)
        else:
            rest = self.rest(pages - len(touched))[before, last]
        both = state.reshape(-1, state.shape[2]).T @ rest.reshape(-1, rest.shape[2])
        mean, low, high = summary(_staggered(both).sum(axis=0) / both.sum())
        found = sum(page.relevant for page in touched)
        return Total(found + float(mean), found + int(low), found + int(high))
