import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from analytics.statistics.intervals import UNSEEN_WEIGHT, mean_interval
from benchmarks.intervals import CASES, UNIT, simulate, t_width


@pytest.mark.parametrize("queries", [10, 50])
@pytest.mark.parametrize("name", CASES)
def test_coverage_in_simulation(name, queries):
    covered, width, _, t_wide = simulate(*CASES[name], queries, studies=2000)
    assert covered >= 0.93
    # Allowing for a bad query that was not drawn takes about 3 / queries; nothing else may widen it.
    assert width <= np.hypot(t_wide, 3.2 / queries) * 1.1


@pytest.mark.parametrize("queries", [*range(2, 41), 60, 100])
def test_exact_coverage_when_each_query_scores_0_or_1(queries):
    hits = np.arange(queries + 1)
    low, high = np.array([mean_interval(1.0 * (np.arange(queries) < hit), UNIT) for hit in hits]).T
    # Coverage is at its worst just outside one of the possible intervals.
    truths = np.concatenate([low[1:] - 1e-9, high[:-1] + 1e-9])[:, np.newaxis]
    covered = (stats.binom.pmf(hits, queries, truths) * ((low <= truths) & (truths <= high))).sum(axis=1)
    assert covered.min() >= 0.93


@pytest.mark.parametrize(("queries", "within"), [(200, 0.08), (5000, 0.02), (100_000, 0.005)])
def test_many_queries_give_the_width_of_the_t_interval(queries, within):
    values = np.random.default_rng(0).beta(3, 1, queries)
    low, high = mean_interval(values, UNIT)
    assert high - low == pytest.approx(t_width(values), rel=within)


@pytest.mark.parametrize(("hits", "queries"), [(10, 10), (7, 10), (20, 40), (990, 1000)])
def test_limits_are_close_to_the_beta_quantiles_they_approximate(hits, queries):
    low, _ = mean_interval(1.0 * (np.arange(queries) < hits), UNIT)
    assert low == pytest.approx(stats.beta.ppf(0.025, hits, queries - hits + UNSEEN_WEIGHT), abs=0.003)


def test_ten_perfect_queries_leave_room_for_a_bad_one():
    assert mean_interval(np.ones(10), UNIT) == pytest.approx((0.72, 1), abs=0.005)


@pytest.mark.parametrize("values", [[], [0.5]])
def test_fewer_than_two_values_have_no_interval(values):
    assert mean_interval(np.array(values), UNIT) is None


@pytest.mark.parametrize("bad", [np.nan, np.inf, -0.1, 1.1])
def test_a_value_outside_the_bounds_is_an_error(bad):
    with pytest.raises(ValueError, match="not within"):
        mean_interval(np.array([0.5, bad]), UNIT)


def test_rounding_past_a_bound_is_tolerated():
    assert mean_interval(np.full(5, 1 + 1e-15), UNIT) == pytest.approx(mean_interval(np.ones(5), UNIT))


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.floats(0, 1), min_size=2, max_size=40), st.integers(-5, 5), st.integers(1, 1000))
def test_it_holds_the_mean_has_width_and_follows_the_bounds(shares, floor, span):
    values = np.array(shares)
    low, high = mean_interval(values, UNIT)
    assert 0 <= low <= values.mean() <= high <= 1
    assert high - low > 0.01
    moved = mean_interval(floor + span * values, (floor, floor + span))
    assert moved == pytest.approx((floor + span * low, floor + span * high), abs=1e-6 * span)
    assert mean_interval(1 - values, UNIT) == pytest.approx((1 - high, 1 - low), abs=1e-6)
