from itertools import combinations

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from analytics.statistics.pairs import pairs_of
from analytics.statistics.proportions import wilson_interval
from analytics.statistics.votes import Votes


def pairs_in(table, grades):
    """From a table of judges by items, with None for no vote."""
    table = np.array(table, dtype=float)
    judge, item = np.nonzero(~np.isnan(table))
    return pairs_of(Votes(item * 1_000_003, judge, table[judge, item].astype(np.int8)), grades)


@pytest.mark.parametrize("grades", [(0, 1), (0, 1, 2, 3), (-100, -1, 0, 7, 100)])
def test_every_pair_equals_statsmodels(grades):
    random = np.random.default_rng(0)
    table = np.where(
        random.random((6, 400)) < 0.6, random.choice(grades, 400), random.choice(grades, (6, 400))
    )
    table = np.where(random.random(table.shape) < 0.3, np.nan, table)
    a, b, confusions = pairs_in(table, grades)
    assert list(zip(a, b, strict=True)) == list(combinations(range(6), 2))
    for number, (first, second) in enumerate(zip(table[a], table[b], strict=True)):
        matrix = np.array([[np.sum((first == x) & (second == y)) for y in grades] for x in grades])
        assert confusions.matrix(number).tolist() == matrix.tolist()
        assert confusions.raw_agreement()[number] == pytest.approx(matrix.trace() / matrix.sum())
        assert confusions.kappa()[number] == pytest.approx(cohens_kappa(matrix).kappa)
        for weights in ("linear", "quadratic"):
            assert confusions.kappa(weights)[number] == pytest.approx(cohens_kappa(matrix, wt=weights).kappa)


def test_the_example_in_the_manual():
    first, second = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 0, 0, 1, 1, 1, 2, 2, 2, 0]
    confusions = pairs_in([first, second], (0, 1, 2)).confusions
    assert confusions.matrix(0).tolist() == [[3, 1, 0], [0, 2, 1], [1, 0, 2]]
    assert confusions.kappa()[0] == pytest.approx(1 - 0.3 / 0.66)
    assert confusions.kappa("linear")[0] == pytest.approx(1 - 0.4 / 0.9)
    assert confusions.kappa("quadratic")[0] == pytest.approx(1 - 0.6 / 1.38)


def test_a_grade_that_neither_gave_keeps_its_place_in_the_weights():
    confusions = pairs_in([[0, 1, 3, 3, 0], [1, 1, 3, 1, 0]], (0, 1, 2, 3)).confusions
    assert confusions.kappa("linear")[0] == pytest.approx(1 - (3 / 5) / (33 / 25))


@pytest.mark.parametrize(
    ("table", "raw"),
    [
        ([[1, 1, 1, 1], [1, 0, 1, 1]], 0.75),
        ([[1, 0, 1, 1], [1, 1, 1, 1]], 0.75),
        ([[1, 1, 0], [1, 1, None]], np.nan),
        ([[1, 1], [0, 0]], np.nan),
    ],
)
def test_one_grade_throughout_gives_no_kappa(table, raw):
    confusions = pairs_in(table, (0, 1)).confusions
    assert all(np.isnan(confusions.kappa(weights)[0]) for weights in ("none", "linear", "quadratic"))
    assert confusions.raw_agreement()[0] == pytest.approx(raw, nan_ok=True)


@pytest.mark.parametrize("table", [[[]], [[1, 0]], [[1, None], [None, 0]]])
def test_judges_who_share_nothing_make_no_pair(table):
    assert pairs_in(table, (0, 1)).confusions.kappa().tolist() == []


@pytest.mark.parametrize(("right", "trials"), [(0, 1), (1, 1), (18, 20), (0, 50), (99, 100), (500, 500)])
def test_wilsons_interval_equals_statsmodels(right, trials):
    assert wilson_interval(right, trials) == pytest.approx(proportion_confint(right, trials, method="wilson"))
