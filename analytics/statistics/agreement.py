"""How far any number of judges agree: raw agreement, Fleiss' kappa, Gwet's AC1 and Krippendorff's alpha."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.votes import Patterns, Votes

Level = Literal["nominal", "ordinal", "interval"]
LEVELS: tuple[Level, ...] = ("nominal", "ordinal", "interval")

RESAMPLES = 2000
MOST_PATTERNS = 1000  # beyond them, the bootstrap draws that many blocks of items
CELLS_AT_ONCE = 2_000_000  # bounds the bootstrap's memory when a crowd gives many patterns


@dataclass(frozen=True)
class Figure:
    value: float | None
    reason: str = ""  # why there is no value


class Coincidences(NamedTuple):
    totals: NDArray[np.float64]  # by sample and grade: how many votes
    pairs: NDArray[np.float64]  # by sample and two grades: the weight of the pairs of votes within items


def shared_items(votes: Votes) -> int:
    """How many items have two or more votes. Only these say anything about agreement."""
    return int(votes.patterns.items.sum())


def caveat(votes: Votes) -> str:
    """Why the figures, though defined, may mislead."""
    if votes.varying_judges != 1:
        return ""
    return (
        "Only one judge gave more than one grade to the shared items, so kappa and alpha "
        "cannot show agreement. Read AC1 and raw agreement."
    )


def raw_agreement(votes: Votes) -> Figure:
    """The share of an item's pairs of judges who gave the same grade, averaged over the shared items."""
    patterns = votes.patterns
    if reason := _why_undefined(votes):
        return Figure(None, reason)
    return Figure(_observed(patterns))


def fleiss_kappa(votes: Votes) -> Figure:
    """Fleiss (1971). Every item weighs the same, however many judges it has."""
    patterns = votes.patterns
    if reason := _why_undefined(votes):
        return Figure(None, reason)
    return _beyond_chance(patterns, float(np.square(_grade_shares(patterns)).sum()))


def gwet_ac1(votes: Votes, categories: int) -> Figure:
    """Gwet (2008). `categories` counts the grades of the scale, used or not: a guess can land on any."""
    patterns = votes.patterns
    if reason := _why_undefined(votes):
        return Figure(None, reason)
    if categories < len(patterns.grades):
        raise ValueError(f"{len(patterns.grades)} grades were given on a scale of {categories}")
    shares = _grade_shares(patterns)
    return _beyond_chance(patterns, float(shares @ (1 - shares)) / (categories - 1))


def alpha(votes: Votes, level: Level) -> Figure:
    """1 - observed disagreement / the disagreement expected if the same votes were dealt at random."""
    patterns = votes.patterns
    if reason := _why_undefined(votes):
        return Figure(None, reason)
    sample = _coincidences(patterns.votes, patterns.items[np.newaxis])
    return Figure(float(_alphas(patterns.grades, sample, [level])[0, 0]))


def alpha_intervals_95(votes: Votes) -> dict[Level, tuple[float, float] | None]:
    """A seeded percentile bootstrap over the shared items.

    None where alpha is, and where resampling cannot move it (one item, or no disagreement at all):
    an interval of no width would claim certainty.
    """
    patterns = votes.patterns
    if _why_undefined(votes):
        return dict.fromkeys(LEVELS)
    if len(patterns.items) > MOST_PATTERNS:
        limits = _limits(patterns.grades, _resampled_blocks(patterns))
    else:
        limits = _remembered_limits(*(array.astype(np.int64).tobytes() for array in patterns))
    return {
        level: (low, high) if high - low > 1e-12 else None
        for level, (low, high) in zip(LEVELS, limits, strict=True)
    }


@lru_cache(maxsize=100)
def _remembered_limits(*arrays: bytes) -> list[list[float]]:
    """A live page asks again after every save, which leaves most of its groups as they were."""
    grades, votes, items = (np.frombuffer(array, np.int64) for array in arrays)
    return _limits(grades, _resampled_items(Patterns(grades, votes.reshape(len(items), -1), items)))


def _limits(grades: NDArray[np.int64], resamples: Iterable[Coincidences]) -> list[list[float]]:
    alphas = np.concatenate([_alphas(grades, batch, LEVELS) for batch in resamples], axis=1)
    return np.nanquantile(alphas, [0.025, 0.975], axis=1).T.tolist()


def _draws(sizes: NDArray[np.int64], cells: int) -> Iterator[NDArray[np.int64]]:
    random, batch = np.random.default_rng(0), max(1, CELLS_AT_ONCE // cells)
    for left in range(RESAMPLES, 0, -batch):
        yield random.multinomial(sizes.sum(), sizes / sizes.sum(), min(batch, left))


def _resampled_items(patterns: Patterns) -> Iterator[Coincidences]:
    for items in _draws(patterns.items, patterns.votes.size + len(patterns.grades) ** 2):
        yield _coincidences(patterns.votes, items)


def _resampled_blocks(patterns: Patterns) -> Iterator[Coincidences]:
    """Items dealt at random into equal blocks vary as the items do, at a cost that has a bound."""
    dealt = np.random.default_rng(0).permutation(np.repeat(np.arange(len(patterns.items)), patterns.items))
    blocks = [
        _coincidences(patterns.votes[block], np.ones((1, len(block)), dtype=np.int64))
        for block in np.array_split(dealt, MOST_PATTERNS)
    ]
    totals, pairs = (np.concatenate(part) for part in zip(*blocks, strict=True))
    for drawn in _draws(np.ones(len(blocks), dtype=np.int64), len(blocks) + pairs[0].size):
        yield Coincidences(drawn @ totals, np.tensordot(drawn, pairs, 1))


def _observed(patterns: Patterns) -> float:
    judges = patterns.votes.sum(axis=1)
    agreeing = (patterns.votes * (patterns.votes - 1)).sum(axis=1) / (judges * (judges - 1))
    return float(np.average(agreeing, weights=patterns.items))


def _grade_shares(patterns: Patterns) -> NDArray[np.float64]:
    shares = patterns.votes / patterns.votes.sum(axis=1, keepdims=True)
    return np.average(shares, axis=0, weights=patterns.items)


def _beyond_chance(patterns: Patterns, chance: float) -> Figure:
    return Figure((_observed(patterns) - chance) / (1 - chance))


def _why_undefined(votes: Votes) -> str:
    patterns = votes.patterns
    if not len(patterns.items):
        return "No item has been graded by two judges yet."
    if len(patterns.grades) < 2:
        return "Every shared item got the same grade from everyone, so agreement cannot be told from chance."
    if votes.varying_judges:
        return ""
    # In a crowd where hardly anyone votes twice nobody can vary, and the items still can.
    one_off_crowd = patterns.items.sum() > 1 and votes.shared.sum() < 2 * len(
        np.unique(votes.judge[votes.shared])
    )
    if not one_off_crowd:
        return "Each judge gave one grade to all their shared items, so chance cannot be ruled out."
    return ""


def _coincidences(votes: NDArray[np.int64], items: NDArray[np.int64]) -> Coincidences:
    """Each row of `items` is a sample: how many items it has of each pattern of votes."""
    counts = votes.astype(np.float64)
    # An item of m votes gives each of its pairs the weight 1 / (m - 1), so that every vote counts once.
    # This also pairs a vote with itself, which is harmless: a grade is at no distance from itself.
    pair_weight = items / (counts.sum(axis=1) - 1)
    return Coincidences(items @ counts, (pair_weight[:, np.newaxis, :] * counts.T) @ counts)


def _alphas(grades: NDArray[np.int64], samples: Coincidences, levels: Sequence[Level]) -> NDArray[np.float64]:
    """By level and sample. NaN without variation."""
    totals, observed = samples
    by_chance = totals[:, :, np.newaxis] * totals[:, np.newaxis, :]
    ratios = np.full((len(levels), len(totals)), np.nan)
    for level, ratio in zip(levels, ratios, strict=True):
        distance = _distances(grades, totals, level)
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
