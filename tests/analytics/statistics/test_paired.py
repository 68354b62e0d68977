from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from analytics.statistics.paired import FEWEST_QUERIES, kendall_tau, paired_difference


def test_over_many_queries_it_is_the_t_interval():
    differences = np.random.default_rng(0).uniform(-0.3, 0.32, 2000)
    found, theirs = paired_difference(differences, 1), stats.ttest_1samp(differences, 0)
    assert (found.low, found.high) == pytest.approx(tuple(theirs.confidence_interval()), abs=1e-5)
    assert found.p == pytest.approx(theirs.pvalue, rel=0.02)


@pytest.mark.parametrize("queries", [6, 10, 40])
@pytest.mark.parametrize("precisions", [(0.5, 0.5), (0.8, 0.5), (0.99, 0.99), (0.99, 0.9)])
def test_the_interval_covers_the_true_difference(queries, precisions):
    one, other = (np.random.default_rng(n).binomial(10, p, (600, queries)) for n, p in enumerate(precisions))
    found = [paired_difference(row, 1) for row in (one - other) / 10]
    truth = precisions[0] - precisions[1]
    assert np.mean([each.low is not None and not each.low <= truth <= each.high for each in found]) <= 0.06
    assert truth or np.mean([each.clear for each in found]) <= 0.05


def test_a_few_equal_differences_prove_nothing():
    few, enough = (paired_difference(np.full(size, 0.1), 1) for size in (FEWEST_QUERIES - 1, FEWEST_QUERIES))
    assert (few.clear, enough.clear) == (False, True)
    assert enough.low < 0.1 < enough.high
    rounding = paired_difference(np.full(50, 0.1 + 0.2 - 0.3), 1)
    assert (rounding.sign, rounding.clear, rounding.low) == (0, False, None)


def test_tau_is_scipys():
    for scores in np.random.default_rng(0).integers(3, size=(100, 2, 4)):
        tau = kendall_tau(*([np.sign(a - b) for a, b in combinations(row, 2)] for row in scores))
        theirs = stats.kendalltau(*scores).statistic
        assert tau is None if np.isnan(theirs) else tau == pytest.approx(theirs)
