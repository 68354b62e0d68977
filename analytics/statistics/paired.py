"""The mean of paired differences, one per query, and whether it can be told from zero."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05
FEWEST_QUERIES = 6  # five that all point one way happen by chance once in 16 times
DIGITS = 12  # scores that differ beyond these differ by rounding


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float | None  # of the 95% interval; None for one query, or if no query differs
    high: float | None
    p: float

    @property
    def sign(self) -> int:
        return int(np.sign(self.mean))

    @property
    def clear(self) -> bool:
        return self.p < LEVEL


def least_p(differences: int) -> float:
    """No randomisation test could give less than the chance that all the differences point one way."""
    return 2.0 ** (1 - differences)


def paired_difference(differences: NDArray[np.float64], limit: float) -> Difference:
    """A paired t-test that a few equal differences cannot fool. No difference can exceed `limit`."""
    from scipy.special import stdtr, stdtrit

    size, mean = len(differences), round(float(differences.mean()), DIGITS) + 0.0
    differing = np.count_nonzero(differences.round(DIGITS))
    if size < 2 or not differing:
        return Difference(mean, None, None, 1.0)
    # The largest difference is added to the spread, so that the interval never has zero width.
    squares = float(np.square(differences - mean).sum() + np.square(differences).max())
    error = sqrt(squares / (size - 1) / size)
    reach = error * float(stdtrit(size - 1, 1 - LEVEL / 2))
    p = max(2 * float(stdtr(size - 1, -abs(mean) / error)), least_p(int(differing)))
    return Difference(mean, max(mean - reach, -limit), min(mean + reach, limit), p)


def kendall_tau(one: list[int], other: list[int]) -> float | None:
    """Tau-b, from the sign of each pair's difference in two orders. None if either is all ties."""
    untied = int(np.count_nonzero(one)) * int(np.count_nonzero(other))
    return int(np.dot(one, other)) / sqrt(untied) if untied else None
