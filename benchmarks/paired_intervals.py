"""How often the interval of a difference covers the truth, and how wide it is, beside a t-interval.

python -m benchmarks.paired_intervals
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.statistics.paired import difference_interval

Scores = NDArray[np.float64]
Draw = Callable[[np.random.Generator, tuple[int, int]], tuple[Scores, Scores]]


def precisions(a: float, b: float, depth: int = 10, fails: float = 0) -> Draw:
    """The second engine finds nothing for a share of the queries."""
    return lambda random, shape: (
        random.binomial(depth, a, shape) / depth,
        random.binomial(depth, b, shape) / depth * (random.random(shape) >= fails),
    )


def easy_and_hard(random: np.random.Generator, shape: tuple[int, int]) -> tuple[Scores, Scores]:
    ease = random.beta(2, 2, shape)
    return random.binomial(10, ease) / 10, random.binomial(10, 0.85 * ease) / 10


def rarely_unlike(random: np.random.Generator, shape: tuple[int, int]) -> tuple[Scores, Scores]:
    found = (random.random(shape) < 0.5) * 1.0
    return found, found * (random.random(shape) < 0.6)


def spread_out(random: np.random.Generator, shape: tuple[int, int]) -> tuple[Scores, Scores]:
    return random.beta(1.2, 1, shape), random.beta(1, 1.2, shape)


# With the true difference.
CASES: dict[str, tuple[Draw, float]] = {
    "`P@10` of 0.5 and 0.5": (precisions(0.5, 0.5), 0),
    "`P@10` of 0.8 and 0.5": (precisions(0.8, 0.5), 0.3),
    "`P@10` on easy and hard queries": (easy_and_hard, 0.075),
    "Scores spread from 0 to 1": (spread_out, 0.2 / 2.2),
    "`P@10` of 0.99 and 0.98": (precisions(0.99, 0.98), 0.01),
    "`P@100` of 0.99 and 0.95": (precisions(0.99, 0.95, 100), 0.04),
    "0.99, but one fails on 5% of queries": (precisions(0.99, 0.99, fails=0.05), 0.99 * 0.05),
    "0.99, but one fails on 20%": (precisions(0.99, 0.99, fails=0.2), 0.99 * 0.2),
    "0.6, but one fails on 20%": (precisions(0.6, 0.6, 100, fails=0.2), 0.6 * 0.2),
    "0 or 1, with means 0.7 and 0.5": (precisions(0.7, 0.5, 1), 0.2),
    "0 or 1, alike on 80% of queries": (rarely_unlike, 0.2),
}


class Outcome(NamedTuple):
    covered: float
    width: float
    t_covered: float
    t_width: float


def simulate(case: str, queries: int, studies: int) -> Outcome:
    draw, truth = CASES[case]
    a, b = draw(np.random.default_rng(queries), (studies, queries))
    low, high = np.array([difference_interval(*pair, (0, 1)) for pair in zip(a, b, strict=True)]).T
    reach = stats.t.ppf(0.975, queries - 1) * stats.sem(a - b, axis=1)
    return Outcome(
        np.mean((low <= truth) & (truth <= high)),
        np.mean(high - low),
        np.mean(np.abs((a - b).mean(axis=1) - truth) <= reach),
        2 * reach.mean(),
    )


if __name__ == "__main__":
    sizes = (10, 50, 500)
    print("| Scores |", *(f"{queries} queries | t-interval |" for queries in sizes))
    print("|---" * (1 + 2 * len(sizes)) + "|")
    for name in CASES:
        outcomes = [simulate(name, queries, 4000) for queries in sizes]
        print(f"| {name} |", *("{:.1%} ({:.3f}) | {:.1%} ({:.3f}) |".format(*each) for each in outcomes))
