"""Student's t distribution. Importing SciPy for it would take longer than all the tests of a comparison."""

from itertools import count
from math import exp, lgamma, log


def two_sided_tail(t: float, freedom: int) -> float:
    """The chance of a value at least this far from zero."""
    x, rest = freedom / (freedom + t * t), t * t / (freedom + t * t)
    if rest == 0:
        return 1.0
    a, b = freedom / 2, 0.5
    front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest))
    # The incomplete beta function, from the side on which its fraction converges quickly.
    if x < (a + 1) / (a + b + 2):
        return front / a / _beta_fraction(a, b, x)
    return 1 - front / b / _beta_fraction(b, a, rest)


def _beta_fraction(a: float, b: float, x: float) -> float:
    """1 + d1 / (1 + d2 / (1 + …)), by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        value *= upper * lower
        if not abs(upper * lower - 1) > 1e-14:
            break
    return value
