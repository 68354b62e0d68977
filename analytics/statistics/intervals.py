"""A 95% interval for the mean of bounded scores.

Ten good queries say little about the bad one that was not drawn, which is why a t-interval fails near
perfect precision. So each limit is taken as if part of one more query had scored at the bound on that side:
it is a quantile of the mean under random (Dirichlet) weights, as in Gaffke's bound. A beta distribution
with the same mean and variance stands in for the random draws.
"""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

Z = 1.959963984540054  # the normal quantile that leaves 2.5% on each side

# How much of a query is imagined at the bound. On scores of 0 or 1, the hardest case, a whole one gives
# Clopper and Pearson's wider interval, and a half lets coverage dip below 90%.
UNSEEN_WEIGHT = 0.8

ROUNDING = 1e-9  # as a share of the range: how far a sum of floats may stray


def mean_interval(values: NDArray[np.float64], bounds: tuple[float, float]) -> tuple[float, float] | None:
    """None for fewer than two values. A NaN, or a value outside the bounds, raises ValueError."""
    if len(values) < 2:
        return None
    floor, ceiling = bounds
    least, most, slack = float(values.min()), float(values.max()), ROUNDING * (ceiling - floor)
    if not floor - slack <= least <= most <= ceiling + slack:
        raise ValueError(f"values from {least} to {most} are not within {bounds}")

    mean = float(values.mean())
    low = floor + _limit_from_bound(values - floor, most - floor, slack)
    high = ceiling - _limit_from_bound(ceiling - values, ceiling - least, slack)
    return float(max(floor, min(low, mean))), float(min(ceiling, max(high, mean)))


def _limit_from_bound(distances: NDArray[np.float64], furthest: float, slack: float) -> float:
    """The lower limit for the values' mean distance from one of their bounds."""
    if furthest <= slack:
        return 0.0
    shares, weight = distances / furthest, len(distances) + UNSEEN_WEIGHT
    mean = float(shares.sum()) / weight
    variance = (float(np.square(shares).sum()) / weight - mean**2) / (weight + 1)
    concentration = mean * (1 - mean) / variance - 1
    return furthest * _low_beta_quantile(mean * concentration, (1 - mean) * concentration)


def _low_beta_quantile(a: float, b: float) -> float:
    """The 2.5% point of Beta(a, b), by Paulson's cube-root approximation, which spares importing SciPy."""
    spread_a, spread_b = 1 / (9 * a), 1 / (9 * b)
    centre_a, centre_b = 1 - spread_a, 1 - spread_b
    root = sqrt(centre_b**2 * spread_a + centre_a**2 * spread_b - Z**2 * spread_a * spread_b)
    odds = a / b * ((centre_a**2 - Z**2 * spread_a) / (centre_a * centre_b + Z * root)) ** 3
    return odds / (1 + odds)
