import csv

import krippendorff
import numpy as np
import pytest
from statsmodels.stats import inter_rater

from analytics.statistics import agreement
from analytics.statistics.agreement import (
    alpha,
    alpha_intervals_95,
    fleiss_kappa,
    gwet_ac1,
    raw_agreement,
    shared_items,
)
from analytics.statistics.votes import Votes
from tests.real_data import real_data

LEVELS = ["nominal", "ordinal", "interval"]
_ = np.nan


def votes_of(table):
    """From a table of judges by items, with NaN for no vote. The ids are far apart and out of order."""
    table = np.array(table, dtype=float)
    judge, item = np.nonzero(~np.isnan(table))
    return Votes(2**62 - item * 1_000_003, judge * -77, table[judge, item].astype(np.int8))


def noisy_table(random, judges, items, grades, *, careful=0.7, missing=0.3):
    truth, guess = random.choice(grades, items), random.choice(grades, (judges, items))
    table = np.where(random.random(guess.shape) < careful, truth, guess)
    return np.where(random.random(guess.shape) < missing, np.nan, table)


def read(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def table_in(path):
    rows = read(path)
    judge, item = (np.unique([row[key] for row in rows], return_inverse=True)[1] for key in ("judge", "item"))
    table = np.full((judge.max() + 1, item.max() + 1), np.nan)
    table[judge, item] = [int(row["label"]) for row in rows]
    return table


def assert_equal_to_the_package(table, level):
    expected = krippendorff.alpha(table, level_of_measurement=level)
    assert alpha(votes_of(table), level).value == pytest.approx(expected, abs=1e-9)


def test_the_example_in_the_manual():
    votes = votes_of([[1, 1, 1, 1, 1, 1, 0, 0, 1, 0, 1], [1, 1, 1, 1, 1, 1, 0, 0, 0, 1, _]])
    assert shared_items(votes) == 10
    assert raw_agreement(votes).value == pytest.approx(0.8)
    assert alpha(votes, "nominal").value == pytest.approx(1 - (4 / 20) / (2 * 14 * 6 / (20 * 19)))
    assert fleiss_kappa(votes).value == pytest.approx((0.8 - 0.58) / (1 - 0.58))
    assert gwet_ac1(votes, 2).value == pytest.approx((0.8 - 0.42) / (1 - 0.42))
    assert gwet_ac1(votes, 4).value == pytest.approx((0.8 - 0.14) / (1 - 0.14))


@pytest.mark.parametrize(("judges", "grades"), [(2, [0, 1]), (5, [-3, 0, 1, 9]), (40, range(30))])
def test_fleiss_kappa_equals_statsmodels(judges, grades):
    table = noisy_table(np.random.default_rng(0), judges, 80, grades, missing=0)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table.T)[0])
    assert fleiss_kappa(votes_of(table)).value == pytest.approx(expected, abs=1e-12)


def test_kappa_and_ac1_with_unequal_numbers_of_judges():
    votes = votes_of([[1, 1, 0, 0], [1, 1, 0, _], [0, _, _, _]])
    observed, ones = (1 / 3 + 1 + 1) / 3, (2 / 3 + 1 + 0) / 3
    chance = ones**2 + (1 - ones) ** 2
    assert fleiss_kappa(votes).value == pytest.approx((observed - chance) / (1 - chance))
    assert gwet_ac1(votes, 2).value == pytest.approx((observed - (1 - chance)) / chance)


def test_ac1_holds_up_where_kappa_collapses():
    votes = votes_of([[1] * 98 + [0, 1], [1] * 98 + [1, 0]])
    assert fleiss_kappa(votes).value == pytest.approx(-1 / 99)
    assert gwet_ac1(votes, 2).value == pytest.approx((0.98 - 0.0198) / (1 - 0.0198))


def test_raw_agreement_weighs_items_alike_however_many_judges_they_have():
    assert raw_agreement(votes_of([[1, 2], [1, 2], [0, _]])).value == pytest.approx((1 / 3 + 1) / 2)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("judges", "items", "grades"),
    [(2, 40, [0, 1]), (3, 500, [0, 1, 2, 3]), (6, 30, [-100, 0, 1, 7, 120]), (30, 200, range(101))],
)
def test_generated_votes(judges, items, grades, level):
    assert_equal_to_the_package(noisy_table(np.random.default_rng(0), judges, items, grades), level)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ["web_search", "bluebirds", "image_preferences", "textbook/fleiss1971"])
def test_real_votes(name, level):
    assert_equal_to_the_package(table_in(real_data(f"agreement/{name}/labels.csv")), level)


@pytest.mark.parametrize("level", LEVELS)
def test_krippendorffs_published_example(level):
    folder = real_data("agreement/textbook")
    published = {row["statistic"]: float(row["published"]) for row in read(folder / "expected.csv")}
    votes = votes_of(table_in(folder / "krippendorff2011/labels.csv"))
    assert round(alpha(votes, level).value, 3) == published[f"alpha_{level}"]


@pytest.mark.parametrize(
    ("table", "shared", "reason"),
    [
        ([[]], 0, "two judges"),
        ([[1, 0, _], [_, _, 1]], 0, "two judges"),
        ([[1, 1], [1, 1]], 2, "same grade"),
        ([[1, 1, 0], [1, 1, _]], 2, "same grade"),
        ([[0], [1]], 1, "Each judge gave one grade"),
        ([[1, 1, 1, 0], [0, 0, 0, _]], 3, "Each judge gave one grade"),
    ],
)
def test_no_shared_items_or_no_variation_gives_a_reason_and_no_number(table, shared, reason):
    votes = votes_of(table)
    assert shared_items(votes) == shared
    for figure in [
        raw_agreement(votes),
        fleiss_kappa(votes),
        gwet_ac1(votes, 2),
        *(alpha(votes, level) for level in LEVELS),
    ]:
        assert figure.value is None
        assert reason in figure.reason
    assert alpha_intervals_95(votes)["nominal"] is None


def test_perfect_agreement_is_one_but_claims_no_certainty():
    votes = votes_of([[1, 0, 1], [1, 0, 1]])
    assert alpha(votes, "nominal").value == 1
    assert alpha_intervals_95(votes)["nominal"] is None


def test_a_second_vote_by_one_judge_is_an_error():
    with pytest.raises(ValueError, match="more than one vote"):
        shared_items(Votes(np.array([5, 9, 5]), np.array([2, 2, 2]), np.array([1, 0, 1])))


@pytest.mark.parametrize("level", LEVELS)
def test_the_interval_is_that_of_resampling_the_items_one_by_one(level):
    random = np.random.default_rng(0)
    table = noisy_table(random, 3, 200, [0, 1, 2, 5], missing=0.1)
    resampled = [
        krippendorff.alpha(table[:, random.integers(200, size=200)], level_of_measurement=level)
        for _resample in range(1000)
    ]
    expected = np.quantile(resampled, [0.025, 0.975])
    assert alpha_intervals_95(votes_of(table))[level] == pytest.approx(expected, abs=0.015)


def test_resampling_blocks_gives_the_interval_of_resampling_items(monkeypatch):
    votes = votes_of(noisy_table(np.random.default_rng(0), 6, 3000, range(12)))
    assert len(votes.patterns.items) > agreement.MOST_PATTERNS
    by_blocks = alpha_intervals_95(votes)
    monkeypatch.setattr(agreement, "MOST_PATTERNS", 3000)
    for level, (low, high) in alpha_intervals_95(votes).items():
        assert by_blocks[level] == pytest.approx((low, high), abs=(high - low) / 10)


def test_the_interval_does_not_depend_on_the_order_of_the_votes():
    table = noisy_table(np.random.default_rng(0), 3, 100, [0, 1, 2])
    forwards, backwards = votes_of(table), votes_of(table[::-1, ::-1])
    assert alpha_intervals_95(forwards)["ordinal"] == alpha_intervals_95(backwards)["ordinal"]


def test_the_interval_covers_the_true_alpha():
    random = np.random.default_rng(0)
    tables = (noisy_table(random, 2, 100, [0, 1], careful=0.8, missing=0) for _study in range(400))
    low, high = np.array([alpha_intervals_95(votes_of(table))["nominal"] for table in tables]).T
    assert np.mean((low <= 0.8**2) & (high >= 0.8**2)) >= 0.92


def test_a_crowd_of_judges_who_each_vote_once_still_has_an_alpha():
    table = noisy_table(np.random.default_rng(1), 3, 40, [0, 1, 2], missing=0)
    votes = votes_of(table)
    strangers = Votes(votes.item, np.arange(len(votes.item)), votes.grade)
    assert alpha(strangers, "nominal").value == pytest.approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )
