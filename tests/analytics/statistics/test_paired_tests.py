import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower

from analytics.statistics import sign_flips
from analytics.statistics.paired_tests import (
    DRAWS,
    draws_for,
    holm,
    queries_needed,
    randomisation_tests,
    t_test,
)
from analytics.statistics.student import two_sided_tail


def randomised(differences):
    (p,) = randomisation_tests(np.array(differences, dtype=float)[:, None])
    return p


def scipys(differences, resamples):
    return stats.permutation_test(
        (differences,), np.sum, permutation_type="samples", n_resamples=resamples, rng=0
    ).pvalue


@pytest.mark.parametrize("queries", [2, 3, 7, 11])
def test_few_queries_get_scipys_exact_p_in_spite_of_float_ties(queries):
    for a, b in np.random.default_rng(queries).integers(11, size=(4, 2, queries)):
        whole = scipys(a - b, np.inf)  # whole numbers tie exactly, and tenths or thirtieths do not
        assert randomised(a / 10 - b / 10) == randomised(b / 30 - a / 30) == pytest.approx(whole)


def test_ties_do_not_count_against_an_exact_test():
    signs = [0.1] * 17 + [-0.1] * 7 + [0.1 + 0.2 - 0.3] * 500
    assert randomised(signs) == pytest.approx(stats.binomtest(17, 24).pvalue)


@pytest.mark.parametrize(("wins", "losses"), [(18, 7), (20, 19), (30, 30), (560, 490)])
def test_drawn_signs_count_float_ties(wins, losses):
    exact = stats.binomtest(wins, wins + losses).pvalue
    p = randomised([0.3 - 0.2] * wins + [0.7 - 0.8] * losses)
    assert p == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / DRAWS))


def test_many_queries_get_scipys_p_within_the_error_of_drawing():
    differences = np.random.default_rng(2).normal(0.04, 0.2, 60)
    assert 0.02 < randomised(differences) == pytest.approx(scipys(differences, 10_000), abs=0.015)


def test_p_depends_on_no_other_column_nor_the_order_of_the_pair():
    table = np.random.default_rng(0).normal(0.02, 0.2, (300, 70))
    table[::3, 5] = np.nan
    together = randomisation_tests(table)
    assert [randomised(-table[:, column]) for column in (0, 5, 69)] == [together[n] for n in (0, 5, 69)]


def test_mended_sums_are_those_of_a_fresh_start(monkeypatch):
    table = np.random.default_rng(0).normal(0.01, 0.2, (600, 3))
    before = randomisation_tests(table)
    table[[7, 8, 599]] = [[0.3, np.nan, 0], [0.3, 0.3, 0.3], [-0.2, 0.1, 0.4]]
    drawn, draw = [], sign_flips._random_bits
    monkeypatch.setattr(
        sign_flips, "_random_bits", lambda rows, draws: drawn.extend(rows) or draw(rows, draws)
    )
    mended = randomisation_tests(table)
    assert drawn == [7, 8, 599]
    sign_flips._recent.clear()
    assert before != mended == randomisation_tests(table)


def test_degenerate_differences_give_nothing_or_the_limit():
    assert [randomised(each) for each in ([], [np.nan], [0.4], [0] * 40)] == [None, None, 1, 1]
    assert (randomised([0.1] * 10), randomised([0.1] * 400)) == (2**-9, 1 / (DRAWS + 1))
    constant = np.array([0.3 - 0.2, 0.8 - 0.7, 0.1])
    assert [t_test(each) for each in (constant[:0], constant[:1], constant - 0.1, constant)] == [
        None,
        None,
        1,
        0,
    ]
    assert [queries_needed(each) for each in (constant[:1], constant - 0.1, constant)] == [None, None, 6]


def test_a_clear_difference_survives_the_correction_for_hundreds_of_pairs():
    (p,) = randomisation_tests(np.full((50, 1), 0.1), draws_for(741))
    assert holm([p] + [1.0] * 740)[0] < 0.05


@pytest.mark.parametrize("queries", [2, 3, 10, 2000])
def test_the_t_test_is_scipys(queries):
    a, b = np.random.default_rng(queries).random((2, queries))
    for shift in (0, 0.05, 0.3):
        assert t_test(a + shift - b) == pytest.approx(stats.ttest_rel(a + shift, b).pvalue, rel=1e-9, abs=0)


@pytest.mark.parametrize("freedom", [1, 2, 9, 100, 100_000])
def test_students_tail_is_scipys(freedom):
    values = [0, 1e-9, *np.linspace(0.01, 5, 40), 30, 1e12]
    tails = [two_sided_tail(t, freedom) for t in values]
    assert tails == pytest.approx(2 * stats.t.sf(values, freedom), rel=1e-8, abs=1e-300)


def test_holm_is_statsmodels_and_skips_tests_that_could_not_be_made():
    p_values = [0.01, 0.04, 0.03, 0.005, 0.03, 0.6, 0.9]
    first, nothing, *rest = holm([p_values[0], None, *p_values[1:]])
    assert nothing is None
    assert [first, *rest] == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("level", [0.05, 0.005])
@pytest.mark.parametrize("effect", [0.03, 0.2, 0.5, 0.9])
def test_the_queries_needed_are_statsmodels(effect, level):
    differences = (stats.zscore(np.arange(20), ddof=1) - effect) / 10
    theirs = TTestPower().solve_power(effect, alpha=level, power=0.8)
    assert queries_needed(differences, level) == pytest.approx(np.ceil(theirs), abs=1)
