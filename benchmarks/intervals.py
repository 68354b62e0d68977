"""How often a report's 95% interval covers the true mean, and how wide it is, beside the t-interval.

    python -m benchmarks.intervals [STUDIES]

Prints the tables of docs/methods.md, and exits 1 if any coverage is below 93%.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.statistics.intervals import mean_interval

Scores = NDArray[np.float64]
Draw = Callable[[np.random.Generator, tuple[int, int]], Scores]
UNIT = (0.0, 1.0)
LEAST_COVERAGE = 0.93
SIZES = (2, 5, 10, 20, 50, 200)


def precision(mean: float, depth: int) -> Draw:
    return lambda random, shape: random.binomial(depth, mean, shape) / depth


def beta(a: float, b: float) -> Draw:
    return lambda random, shape: random.beta(a, b, shape)


def mixed(share: float, some: Draw, others: Draw) -> Draw:
    return lambda random, shape: np.where(
        random.random(shape) < share, some(random, shape), others(random, shape)
    )


NOTHING, PERFECT = precision(0, 1), precision(1, 1)

# The true mean, and a way to draw the queries' scores.
CASES: dict[str, tuple[float, Draw]] = {
    "`P@100` of 0.99, misses spread out": (0.99, precision(0.99, 100)),
    "`P@10` of 0.99, misses spread out": (0.99, precision(0.99, 10)),
    "0.99, from a rare query at 0": (0.99, mixed(0.01, NOTHING, PERFECT)),
    "Near 1, a tenth very bad": (0.88, mixed(0.1, beta(1, 9), beta(29, 1))),
    "Bimodal, near 0.1 and 0.9": (0.66, mixed(0.3, beta(2, 18), beta(18, 2))),
    "Near 0.6, some empty lists": (0.51, mixed(0.15, NOTHING, beta(36, 24))),
    "Uniform": (0.5, beta(1, 1)),
    "Bell-shaped around 0.5": (0.5, beta(5, 5)),
    "Skewed, with mean 0.2": (0.2, beta(0.6, 2.4)),
}
GRID = CASES | {
    f"P@{depth} of {mean}, with {share:.0%} of lists empty": (
        mean * (1 - share),
        mixed(share, NOTHING, precision(mean, depth)),
    )
    for depth in (1, 10, 100)
    for mean in (0.1, 0.5, 0.8, 0.95, 0.999)
    for share in (0, 0.05, 0.25)
}


class Outcome(NamedTuple):
    covered: float
    width: float
    t_covered: float
    t_width: float


def t_width(samples: Scores) -> Scores:
    queries = samples.shape[-1]
    return 2 * stats.t.ppf(0.975, queries - 1) * samples.std(axis=-1, ddof=1) / np.sqrt(queries)


def simulate(truth: float, draw: Draw, queries: int, studies: int) -> Outcome:
    samples = draw(np.random.default_rng(0), (studies, queries))
    low, high = np.array([mean_interval(sample, UNIT) for sample in samples]).T
    t_widths = t_width(samples)
    return Outcome(
        float(np.mean((low <= truth) & (truth <= high))),
        float(np.mean(high - low)),
        float(np.mean(abs(samples.mean(axis=1) - truth) <= t_widths / 2)),
        float(t_widths.mean()),
    )


def main(studies: int = 4000) -> int:
    found = {(name, size): simulate(*case, size, studies) for name, case in GRID.items() for size in SIZES}
    print("| Per-query scores | 10 queries | t-interval | 50 queries | t-interval |\n|---|---|---|---|---|")
    for name in CASES:
        cells = ["{:.1%} ({:.2f}) | {:.1%} ({:.2f})".format(*found[name, size]) for size in (10, 50)]
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"\nOver {len(GRID)} cases, of {studies:,} studies each. Widths count where t covers 93%.\n")
    print("| Queries | Least coverage | The t-interval's | Median ratio of widths |\n|---|---|---|---|")
    for size in SIZES:
        outcomes = [found[name, size] for name in GRID]
        ratio = np.median(
            [each.width / each.t_width for each in outcomes if each.t_covered >= LEAST_COVERAGE]
        )
        least, t_least = min(each.covered for each in outcomes), min(each.t_covered for each in outcomes)
        print(f"| {size} | {least:.1%} | {t_least:.1%} | {ratio:.2f} |")
    return int(any(each.covered < LEAST_COVERAGE for each in found.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
