"""Two groups of different queries: the difference of their means, and whether chance explains it."""

from functools import lru_cache
from math import comb, hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.intervals import mean_interval

Values = NDArray[np.float64]

MOST_EXACT = 200_000  # ten queries against ten can be dealt in 184,756 ways
DRAWS = 9_999
MOST_TIERS = 32
ROUNDING = 1e-12  # as a share of the total: sums that differ by less are equal


class Permutation(NamedTuple):
    p: float
    exact: bool


def difference_interval(a: Values, b: Values, bounds: tuple[float, float]) -> tuple[float, float] | None:
    """95%, for a's mean minus b's. None unless each group has two values.

    The two means' own margins are added in quadrature (Newcombe's method), so it keeps their allowance for
    a bad query that was not drawn.
    """
    of_a, of_b = mean_interval(a, bounds), mean_interval(b, bounds)
    if of_a is None or of_b is None:
        return None
    mean_a, mean_b = float(a.mean()), float(b.mean())
    return (
        mean_a - mean_b - hypot(mean_a - of_a[0], of_b[1] - mean_b),
        mean_a - mean_b + hypot(of_a[1] - mean_a, mean_b - of_b[0]),
    )


def permutation_test(a: Values, b: Values, draws: int = DRAWS) -> Permutation:
    """Two-sided as in SciPy: twice the smaller tail. The order of the values and groups does not matter."""
    groups = sorted(
        (np.sort(group).astype(np.float64).tobytes() for group in (a, b)), key=lambda g: (len(g), g)
    )
    return _remembered_test(groups[0], groups[1], draws)


@lru_cache(maxsize=1000)
def _remembered_test(smaller: bytes, larger: bytes, draws: int) -> Permutation:
    """A live page asks again after every save, which leaves most groups as they were."""
    values, size = np.frombuffer(smaller + larger), len(np.frombuffer(smaller))
    # The difference of the means rises with one group's sum, so that sum is all that need be compared.
    observed, slack = values[:size].sum(), ROUNDING * np.abs(values).sum()
    exact = size < 20 and comb(len(values), size) <= MOST_EXACT
    sums = _every_sum(values, size) if exact else np.append(_drawn_sums(values, size, draws), observed)
    tail = min(np.mean(sums <= observed + slack), np.mean(sums >= observed - slack))
    return Permutation(min(1.0, 2 * float(tail)), exact)


def _every_sum(values: Values, size: int) -> Values:
    """The sum of each choice of `size` values, ordered by the last value that it takes."""
    sums = values
    for taken in range(1, size):
        sums = np.concatenate(
            [sums[: comb(last, taken)] + values[last] for last in range(taken, len(values))]
        )
    return sums


def _drawn_sums(values: Values, size: int, draws: int) -> Values:
    """Sums of random choices, at a cost that does not grow with the number of queries.

    Only how many are taken from each tier of equal scores matters. Where scores are too varied for that, a
    tier is a narrow range, and what varies within it is drawn from a normal of the exact variance.
    """
    random = np.random.default_rng(0)
    tier = _tiers(values)
    sizes = np.bincount(tier)
    means = np.bincount(tier, values) / sizes
    spreads = np.bincount(tier, np.square(values - means[tier])) / sizes / np.maximum(sizes - 1, 1)
    taken = random.multivariate_hypergeometric(sizes, size, draws)
    return taken @ means + np.sqrt((taken * (sizes - taken)) @ spreads) * random.standard_normal(draws)


def _tiers(values: Values) -> NDArray[np.int64]:
    edges = np.unique(values)
    if len(edges) > MOST_TIERS:
        # Equal widths keep an outlier apart, and equal shares split a crowd.
        steps = np.linspace(0, 1, MOST_TIERS // 2, endpoint=False)
        edges = np.union1d(edges[0] + steps * (edges[-1] - edges[0]), np.quantile(values, steps))
    return np.unique(np.searchsorted(edges, values, side="right"), return_inverse=True)[1]
