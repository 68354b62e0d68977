"""How far judges agree: raw agreement and Krippendorff's alpha."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.votes import Patterns, Votes

__all__ = ["Figure", "Level", "Votes", "alpha", "alpha_interval_95", "raw_agreement", "shared_items"]

Level = Literal["nominal", "ordinal", "interval"]

RESAMPLES = 2000
CELLS_AT_ONCE = 2_000_000  # bounds the bootstrap's memory when a crowd gives many patterns


@dataclass(frozen=True)
class Figure:
    value: float | None
    reason: str = ""  # why there is no value


def shared_items(votes: Votes) -> int:
    """How many items have two or more votes. Only these say anything about agreement."""
    return int(votes.patterns.items.sum())


def raw_agreement(votes: Votes) -> Figure:
    """The share of an item's pairs of judges who gave the same grade, averaged over the shared items."""
    patterns = votes.patterns
    if reason := _why_undefined(patterns):
        return Figure(None, reason)
    judges = patterns.votes.sum(axis=1)
    agreeing = (patterns.votes * (patterns.votes - 1)).sum(axis=1) / (judges * (judges - 1))
    return Figure(float(np.average(agreeing, weights=patterns.items)))


def alpha(votes: Votes, level: Level) -> Figure:
    """1 - observed disagreement / the disagreement expected if the same votes were dealt at random."""
    patterns = votes.patterns
    if reason := _why_undefined(patterns):
        return Figure(None, reason)
    return Figure(float(_alphas(patterns, patterns.items[np.newaxis], level)[0]))


def alpha_interval_95(votes: Votes, level: Level) -> tuple[float, float] | None:
    """A seeded percentile bootstrap over the shared items.

    None where alpha is, and where resampling cannot move it (one item, or no disagreement at all):
    an interval of no width would claim certainty.
    """
    patterns = votes.patterns
    if _why_undefined(patterns):
        return None
    random, items = np.random.default_rng(0), shared_items(votes)
    batch = max(1, CELLS_AT_ONCE // (patterns.votes.size + len(patterns.grades) ** 2))
    alphas = [
        _alphas(patterns, random.multinomial(items, patterns.items / items, min(batch, left)), level)
        for left in range(RESAMPLES, 0, -batch)
    ]
    low, high = np.nanquantile(np.concatenate(alphas), [0.025, 0.975])
    return (float(low), float(high)) if high - low > 1e-12 else None


def _why_undefined(patterns: Patterns) -> str:
    if not len(patterns.items):
        return "No item has been graded by two judges yet."
    if len(patterns.grades) < 2:
        return "Every shared item got the same grade from everyone, so agreement cannot be told from chance."
    return ""


def _alphas(patterns: Patterns, items: NDArray[np.int64], level: Level) -> NDArray[np.float64]:
    """Alpha for each row of `items`, which counts the items of each pattern. NaN without variation."""
    votes = patterns.votes.astype(np.float64)
    totals = items @ votes
    # An item of m votes gives each of its pairs the weight 1 / (m - 1), so that every vote counts once.
    # This also pairs a vote with itself, which is harmless: a grade is at no distance from itself.
    pair_weight = items / (votes.sum(axis=1) - 1)
    observed = (pair_weight[:, np.newaxis, :] * votes.T) @ votes
    by_chance = totals[:, :, np.newaxis] * totals[:, np.newaxis, :]

    distance = _distances(patterns.grades, totals, level)
    disagreement = (observed * distance).sum(axis=(1, 2))
    expected = (by_chance * distance).sum(axis=(1, 2)) / (totals.sum(axis=1) - 1)
    return 1 - np.divide(disagreement, expected, out=np.full(len(items), np.nan), where=expected > 0)


def _distances(grades: NDArray[np.int64], totals: NDArray[np.float64], level: Level) -> NDArray[np.float64]:
    """The squared distance between each two grades."""
    if level == "nominal":
        return 1 - np.eye(len(grades))
    if level == "ordinal":
        place = np.cumsum(totals, axis=1) - totals / 2  # a grade's middle rank among all the votes
    elif level == "interval":
        place = grades.astype(np.float64)
    else:
        raise ValueError(f"unknown level {level!r}")
    return (place[..., :, np.newaxis] - place[..., np.newaxis, :]) ** 2
