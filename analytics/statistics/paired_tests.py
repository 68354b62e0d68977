"""Two-sided tests of paired differences, one per query, and what follows from them."""

from collections.abc import Sequence
from math import ceil, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.sign_flips import flipped_sums
from analytics.statistics.student import two_sided_tail

LEVEL = 0.05
POWER = 0.8
ROUNDING = 1e-12  # scores that differ by less differ by rounding
DRAWS = 10_240
EXACT_UP_TO = 24  # queries that differ
COLUMNS_AT_ONCE = 64

Values = NDArray[np.float64]


def without_rounding(differences: Values) -> Values:
    return np.where(np.abs(differences) < ROUNDING, 0.0, differences)


def least_p(differences: int) -> float:
    """No randomisation test could give less than the chance that all the differences point one way."""
    return 2.0 ** (1 - differences)


def draws_for(tests: int) -> int:
    """Enough for the smallest p to pass Holm's correction over so many tests."""
    return max(DRAWS, 64 * ceil(100 * tests / 64))


def randomisation_tests(differences: Values, draws: int = DRAWS) -> list[float | None]:
    """A p per column of queries by comparisons. NaN marks a query that takes no part; None, such a column.

    A column's p depends neither on the other columns nor on its sign.
    """
    values = without_rounding(np.nan_to_num(differences))
    # Whole numbers below 2**32. Each is off by half a unit at most, which the tolerance for ties takes up.
    _, exponents = np.frexp(np.abs(values).max(axis=0, initial=0))
    units = np.rint(np.ldexp(values, 32 - exponents))
    differing, totals = np.count_nonzero(values, axis=0), units.sum(axis=0)
    reach = np.abs(totals) - differing
    p = np.ones(len(totals))
    for column in np.flatnonzero((differing <= EXACT_UP_TO) & (reach > 0)):
        p[column] = _exact(units[values[:, column] != 0, column], reach[column])
    drawn = np.flatnonzero(differing > EXACT_UP_TO)
    for first in range(0, len(drawn), COLUMNS_AT_ONCE):
        some = drawn[first : first + COLUMNS_AT_ONCE]
        sums = totals[some, None] - 2 * flipped_sums(units[:, some], draws)
        # The observed signs count as one more draw, so that p is never 0.
        p[some] = (np.count_nonzero(np.abs(sums) >= reach[some, None], axis=1) + 1) / (draws + 1)
    empty = np.isnan(differences).sum(axis=0) == len(differences)
    return [None if none else each for each, none in zip(p.tolist(), empty, strict=True)]


def _exact(units: Values, reach: float) -> float:
    """Every choice of signs, as a choice for one half of the queries with a choice for the other."""
    one, other = _every_sum(units[::2]), np.sort(_every_sum(units[1::2]))
    beyond = int((len(other) - np.searchsorted(other, reach - one)).sum())
    return 2 * beyond / (len(one) * len(other))


def _every_sum(units: Values) -> Values:
    sums = np.zeros(1)
    for unit in units.tolist():
        sums = np.concatenate([sums - unit, sums + unit])
    return sums


def _effect(differences: Values) -> float:
    """The mean's size in standard deviations."""
    mean, spread = abs(float(differences.mean())), float(differences.std(ddof=1))
    return 0.0 if mean < ROUNDING else np.inf if spread < ROUNDING else mean / spread


def t_test(differences: Values) -> float | None:
    """None for fewer than two. Without any spread it is the limit: 1 for ties, else 0."""
    if (size := len(differences)) < 2:
        return None
    effect = _effect(differences)
    return 0.0 if effect == np.inf else two_sided_tail(effect * sqrt(size), size - 1)


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction. A test that could not be made does not count."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ranked):
        corrected[index] = highest = max(highest, min(p * (len(ranked) - rank), 1.0))
    return corrected


def queries_needed(differences: Values, level: float = LEVEL) -> int | None:
    """How many queries in all would show the observed mean with a chance of `POWER`. None without a mean."""
    if len(differences) < 2 or not (effect := _effect(differences)):
        return None
    z_level, z_power = map(NormalDist().inv_cdf, (1 - level / 2, POWER))
    for_t_test = ((z_level + z_power) / effect) ** 2 + z_level**2 / 2  # Guenther's formula
    # The randomisation test also needs enough queries that are no ties.
    untied = int(1 - np.log2(level)) + 1
    return ceil(max(for_t_test, untied * len(differences) / np.count_nonzero(without_rounding(differences))))
