"""How far any number of judges agree: raw agreement, Fleiss' kappa, Gwet's AC1 and Krippendorff's alpha."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.votes import Patterns, Votes

Level = Literal["nominal", "ordinal", "interval"]
LEVELS: tuple[Level, ...] = ("nominal", "ordinal", "interval")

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
    return Figure(_observed(patterns))


def fleiss_kappa(votes: Votes) -> Figure:
    """Fleiss (1971). Every item weighs the same, however many judges it has."""
    patterns = votes.patterns
    if reason := _why_undefined(patterns):
        return Figure(None, reason)
    return _beyond_chance(patterns, float(np.square(_grade_shares(patterns)).sum()))


def gwet_ac1(votes: Votes, categories: int) -> Figure:
    """Gwet (2008). `categories` counts the grades of the scale, used or not: a guess can land on any."""
    patterns = votes.patterns
    if reason := _why_undefined(patterns):
        return Figure(None, reason)
    if categories < len(patterns.grades):
        raise ValueError(f"{len(patterns.grades)} grades were given on a scale of {categories}")
    shares = _grade_shares(patterns)
    return _beyond_chance(patterns, float(shares @ (1 - shares)) / (categories - 1))


def alpha(votes: Votes, level: Level) -> Figure:
    """1 - observed disagreement / the disagreement expected if the same votes were dealt at random."""
    patterns = votes.patterns
    if reason := _why_undefined(patterns):
        return Figure(None, reason)
    return Figure(float(_alphas(patterns, patterns.items[np.newaxis], [level])[0, 0]))


def alpha_intervals_95(votes: Votes) -> dict[Level, tuple[float, float] | None]:
    """A seeded percentile bootstrap over the shared items.

    None where alpha is, and where resampling cannot move it (one item, or no disagreement at all):
    an interval of no width would claim certainty.
    """
    patterns = votes.patterns
    if _why_undefined(patterns):
        return dict.fromkeys(LEVELS)
    random, items = np.random.default_rng(0), shared_items(votes)
    batch = max(1, CELLS_AT_ONCE // (patterns.votes.size + len(patterns.grades) ** 2))
    alphas = [
        _alphas(patterns, random.multinomial(items, patterns.items / items, min(batch, left)), LEVELS)
        for left in range(RESAMPLES, 0, -batch)
    ]
    limits = np.nanquantile(np.concatenate(alphas, axis=1), [0.025, 0.975], axis=1).T.tolist()
    return {
        level: (low, high) if high - low > 1e-12 else None
        for level, (low, high) in zip(LEVELS, limits, strict=True)
    }


def _observed(patterns: Patterns) -> float:
    judges = patterns.votes.sum(axis=1)
    agreeing = (patterns.votes * (patterns.votes - 1)).sum(axis=1) / (judges * (judges - 1))
    return float(np.average(agreeing, weights=patterns.items))


def _grade_shares(patterns: Patterns) -> NDArray[np.float64]:
    shares = patterns.votes / patterns.votes.sum(axis=1, keepdims=True)
    return np.average(shares, axis=0, weights=patterns.items)


def _beyond_chance(patterns: Patterns, chance: float) -> Figure:
    return Figure((_observed(patterns) - chance) / (1 - chance))


def _why_undefined(patterns: Patterns) -> str:
    if not len(patterns.items):
        return "No item has been graded by two judges yet."
    if len(patterns.grades) < 2:
        return "Every shared item got the same grade from everyone, so agreement cannot be told from chance."
    return ""


def _alphas(patterns: Patterns, items: NDArray[np.int64], levels: Sequence[Level]) -> NDArray[np.float64]:
    """Alpha per level and row of `items`, which counts the items of each pattern. NaN without variation."""
    votes = patterns.votes.astype(np.float64)
    totals = items @ votes
    # An item of m votes gives each of its pairs the weight 1 / (m - 1), so that every vote counts once.
    # This also pairs a vote with itself, which is harmless: a grade is at no distance from itself.
    pair_weight = items / (votes.sum(axis=1) - 1)
    observed = (pair_weight[:, np.newaxis, :] * votes.T) @ votes
    by_chance = totals[:, :, np.newaxis] * totals[:, np.newaxis, :]

    ratios = np.full((len(levels), len(items)), np.nan)
    for level, ratio in zip(levels, ratios, strict=True):
        distance = _distances(patterns.grades, totals, level)
        disagreement = (observed * distance).sum(axis=(1, 2))
        expected = (by_chance * distance).sum(axis=(1, 2)) / (totals.sum(axis=1) - 1)
        np.divide(disagreement, expected, out=ratio, where=expected > 0)
    return 1 - ratios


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
