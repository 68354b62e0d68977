"""The mean of paired differences, one per query, with its interval."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from analytics.statistics.intervals import mean_interval
from analytics.statistics.paired_tests import LEVEL, Values, least_p, t_test, without_rounding

FEWEST_QUERIES = 6  # five that all point one way happen by chance once in 16 times
DIGITS = 12  # scores that differ beyond these differ by rounding


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float | None  # of the 95% interval; None for one query
    high: float | None
    p: float

    @property
    def sign(self) -> int:
        return int(np.sign(self.mean))

    @property
    def clear(self) -> bool:
        return self.p < LEVEL


def mean_of(values: Values) -> float:
    return round(float(values.mean()), DIGITS) + 0.0


def difference_interval(a: Values, b: Values, bounds: tuple[float, float]) -> tuple[float, float] | None:
    """A 95% interval for the mean of a - b. None for fewer than two queries.

    As for one engine's mean, each limit allows for a bad query that was not drawn. The worst conceivable
    one, where one engine fails just as the other excels, would make the interval far too wide. So in this
    one, one engine goes to a bound while the other does as usual.
    """
    if len(a) < 2:
        return None
    floor, ceiling = bounds
    differences = without_rounding(a - b)
    lowest = min(differences.min(), -_usual(b - floor), -_usual(ceiling - a))
    highest = max(differences.max(), _usual(a - floor), _usual(ceiling - b))
    return mean_interval(differences, (float(lowest), float(highest)))


def _usual(distances: Values) -> float:
    """Weighted by size: scores of only 0 or 1 can differ by 1, and never by their plain mean."""
    total = float(distances.sum())
    return float(distances @ distances) / total if total > 0 else 0.0


def cautious_p(differences: Values) -> float:
    """The t-test's p, but never less than a randomisation test could give.

    For thousands of tests at once, whose correction asks for smaller p than random draws can reach.
    """
    p = t_test(differences)
    untied = int(np.count_nonzero(without_rounding(differences)))
    return 1.0 if p is None or not untied else max(p, least_p(untied))


def paired_difference(a: Values, b: Values, bounds: tuple[float, float]) -> Difference:
    low, high = difference_interval(a, b, bounds) or (None, None)
    return Difference(mean_of(a - b), low, high, cautious_p(a - b))


def kendall_tau(one: list[int], other: list[int]) -> float | None:
    """Tau-b, from the sign of each pair's difference in two orders. None if either is all ties."""
    untied = int(np.count_nonzero(one)) * int(np.count_nonzero(other))
    return int(np.dot(one, other)) / sqrt(untied) if untied else None
