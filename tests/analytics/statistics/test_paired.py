from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from analytics.statistics.paired import FEWEST_QUERIES, difference_interval, kendall_tau, paired_difference
from benchmarks.paired_intervals import CASES, simulate


def test_over_many_queries_it_is_the_t_interval():
    a, b = np.random.default_rng(0).random((2, 20_000))
    found, theirs = paired_difference(a, b, (0, 1)), stats.ttest_rel(a, b)
    assert (found.low, found.high) == pytest.approx(tuple(theirs.confidence_interval()), abs=1e-4)
    assert found.p == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("queries", [10, 50])
@pytest.mark.parametrize("case", CASES)
def test_the_interval_covers_the_truth_and_is_not_needlessly_wide(case, queries):
    outcome = simulate(case, queries, 400)
    assert outcome.covered >= 0.93
    # Failing on this share of queries goes unseen 5% of the time, so near a bound it cannot be ruled out.
    unseen = 1 - 0.05 ** (1 / queries)
    assert outcome.width <= (outcome.t_width + 2 * unseen if "0.99" in case else 1.5 * outcome.t_width)


@pytest.mark.parametrize("queries", [2, 6, 10, 30])
def test_exact_coverage_where_one_of_two_perfect_engines_sometimes_fails(queries):
    limits = np.array(
        [
            difference_interval(np.ones(queries), (np.arange(queries) >= failures) * 1.0, (0, 1))
            for failures in range(queries + 1)
        ]
    )
    for rate in np.linspace(0.005, 0.995, 100):
        covers = (limits[:, 0] <= rate) & (rate <= limits[:, 1])
        assert stats.binom.pmf(range(queries + 1), queries, rate)[covers].sum() >= 0.93


def test_the_other_order_mirrors_the_interval():
    a, b = np.random.default_rng(1).integers(11, size=(2, 12)) * 1.0
    low, high = difference_interval(a, b, (0, 10))
    assert difference_interval(b, a, (0, 10)) == pytest.approx((-high, -low))


@pytest.mark.parametrize("queries", [6, 10, 40])
@pytest.mark.parametrize("precision", [0.5, 0.99])
def test_equal_engines_seldom_differ_clearly(queries, precision):
    studies = np.random.default_rng(0).binomial(10, precision, (400, 2, queries)) / 10
    assert np.mean([paired_difference(a, b, (0, 1)).clear for a, b in studies]) <= 0.07


def test_a_few_equal_differences_prove_nothing():
    few, enough = (
        paired_difference(np.full(size, 0.6), np.full(size, 0.5), (0, 1))
        for size in (FEWEST_QUERIES - 1, FEWEST_QUERIES)
    )
    assert (few.clear, enough.clear) == (False, True)
    assert enough.low < 0.1 < enough.high
    rounding = paired_difference(np.full(50, 0.1 + 0.2), np.full(50, 0.3), (0, 1))
    assert (rounding.sign, rounding.clear) == (0, False)
    assert rounding.low < 0 < rounding.high


def test_tau_is_scipys():
    for scores in np.random.default_rng(0).integers(3, size=(100, 2, 4)):
        tau = kendall_tau(*([np.sign(a - b) for a, b in combinations(row, 2)] for row in scores))
        theirs = stats.kendalltau(*scores).statistic
        assert tau is None if np.isnan(theirs) else tau == pytest.approx(theirs)
