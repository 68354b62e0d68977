import numpy as np
import pytest
from scipy import stats

from analytics.statistics.unpaired import difference_interval, permutation_test
from benchmarks.intervals import CASES, UNIT


def scipy_p(a, b, resamples):
    def difference(a, b, axis):
        return a.mean(axis=axis) - b.mean(axis=axis)

    # In whole numbers where it can be, so that SciPy sees ties as ties.
    a, b = (a * 10).round(9), (b * 10).round(9)
    return stats.permutation_test((a, b), difference, n_resamples=resamples, rng=1).pvalue


@pytest.mark.parametrize("sizes", [(1, 1), (1, 9), (2, 30), (5, 4), (7, 7), (3, 11)])
@pytest.mark.parametrize("tenths", [True, False])
def test_small_groups_get_scipys_exact_p(sizes, tenths):
    random = np.random.default_rng(sum(sizes))
    a, b = (random.beta(skew, 1, size) for skew, size in zip((4, 1.5), sizes, strict=True))
    a, b = (a.round(1), b.round(1)) if tenths else (a, b)
    p, exact = permutation_test(a, b)
    assert exact
    assert p == pytest.approx(
        1 if sizes == (1, 1) else scipy_p(a, b, np.inf) if 1 not in sizes else rank_p(a, b)
    )


def rank_p(a, b):
    """SciPy takes no group of one, whose p is just its place among all the values."""
    everything = np.concatenate([a, b])
    return min(1, 2 * min(np.mean(everything <= a[0]), np.mean(everything >= a[0])))


def test_ten_against_ten_is_still_exact():
    assert permutation_test(np.ones(10), np.zeros(10)) == (pytest.approx(2 / 184_756), True)


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: (r.binomial(10, 0.7, 40) / 10, r.binomial(10, 0.63, 25) / 10),
        lambda r: (r.binomial(10, 0.995, 60) / 10, r.binomial(10, 0.97, 30) / 10),
        lambda r: (r.beta(2, 2, 60), r.beta(2, 2.6, 90)),
        lambda r: (r.beta(0.3, 25, 4), np.append(r.beta(0.3, 30, 120), 1)),
    ],
)
def test_larger_groups_agree_with_scipy_within_its_sampling_error(draw):
    a, b = draw(np.random.default_rng(4))
    (p, exact), expected = permutation_test(a, b, 99_999), scipy_p(a, b, 9_999)
    assert not exact
    assert p == pytest.approx(expected, abs=4 * np.sqrt(expected * (2 - expected) / 9_000) + 0.001)
    assert permutation_test(b[::-1], a, 99_999).p == p


def test_equal_scores_differ_in_nothing_and_a_drawn_p_is_never_0():
    assert permutation_test(np.full(50, 0.7), np.full(80, 0.7)).p == 1
    assert permutation_test(np.ones(50), np.zeros(50), 999).p == 2 / 1000


@pytest.mark.parametrize("pair", [(1, 3), (2, 4), (3, 6), (4, 4), (5, 8)])
def test_the_interval_of_a_difference_covers_it(pair):
    (mean_a, draw_a), (mean_b, draw_b) = (list(CASES.values())[index] for index in pair)
    random = np.random.default_rng(0)
    samples = zip(draw_a(random, (600, 10)), draw_b(random, (600, 30)), strict=True)
    low, high = np.array([difference_interval(a, b, UNIT) for a, b in samples]).T
    assert np.mean((low <= mean_a - mean_b) & (mean_a - mean_b <= high)) >= 0.93


def test_with_many_queries_it_is_welchs_interval_and_with_one_there_is_none():
    random = np.random.default_rng(0)
    a, b = random.beta(3, 1, 4000), random.beta(2, 2, 9000)
    welch = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert difference_interval(a, b, UNIT) == pytest.approx(tuple(welch), abs=0.0003)
    assert difference_interval(a[:1], b, UNIT) is None
