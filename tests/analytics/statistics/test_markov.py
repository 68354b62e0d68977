from itertools import product
from math import comb, log, prod

import numpy as np
import pytest
from scipy.stats import binom

from analytics.statistics.markov.chain import UNKNOWN, Chain, fit
from analytics.statistics.markov.forecasts import (
    Page,
    Totals,
    expected,
    expected_ahead,
    most_probable,
    page_chances,
)
from analytics.statistics.markov.scoring import cross_validate, log_losses, mean_absolute_errors
from tests.simulated_pages import rate, simulate

# Five lists with two results to a page, as in docs/how-many.md.
WORKED = np.array([[2, 2, 1], [2, 2, 1], [2, 2, 2], [2, 1, 0], [1, 1, 0]])


def test_the_worked_example():
    chain = fit(WORKED, 2, smooth=False).second
    chances = page_chances(chain, 3)
    assert chances == pytest.approx(np.array([[0, 0.2, 0.8], [0, 0.4, 0.6], [0.4, 0.4, 0.2]]))
    assert most_probable(chances).tolist() == [2, 2, 0]
    # The lists total 5, 5, 6, 3 and 2.
    assert Totals(chain).of(3) == pytest.approx((4.2, 2, 6))
    assert Totals(chain).of(3, [Page(2, 0), Page(2, 0)]) == pytest.approx((4 + 4 / 3, 5, 6))
    held_out = np.array([[2, 2, 1], [1, UNKNOWN, 2]])
    assert mean_absolute_errors(held_out, most_probable(chances)) == pytest.approx([1 / 3, 3 / 2])
    assert log_losses(chain, held_out[:1]) == pytest.approx([-log(2 / 3)])


@pytest.mark.parametrize("smooth", [False, True])
def test_a_pair_never_seen_backs_off_to_first_order(smooth):
    fitted = fit(WORKED, 2, smooth=smooth)
    assert fitted.second.chances[1, 2] == pytest.approx(fitted.first.chances[1, 2])
    assert fitted.second.chances.sum(axis=2) == pytest.approx(1)
    if smooth:
        assert fitted.second.chances.min() > 0
    else:  # a 2 was followed by 2 four times and by 1 three times
        assert fitted.second.chances[1, 2] == pytest.approx([0, 3 / 7, 4 / 7])


def test_no_transition_is_learnt_across_a_page_that_is_not_judged():
    gaps = np.array([[0, UNKNOWN, 2]] * 50)
    with_gaps = fit(np.vstack([WORKED, gaps]), 2, smooth=False).second
    assert with_gaps.chances[:3, :3] == pytest.approx(fit(WORKED, 2, smooth=False).second.chances[:3, :3])


def test_the_fit_recovers_a_known_chain():
    counts = simulate(40_000, seed=1)
    chain = fit(counts, 20).second
    pairs, seen = np.unique((counts[:, :-2] * 21 + counts[:, 1:-1]).ravel(), return_counts=True)
    before, last = np.divmod(pairs, 21)
    truth = binom.pmf(np.arange(21), 20, rate(before, last, 0.7)[:, None])
    distances = np.abs(chain.chances[before, last] - truth).sum(axis=1) / 2
    assert (seen >= 1000).sum() > 80
    assert distances[seen >= 1000].max() < 0.06
    assert np.average(distances, weights=seen) < 0.03
    assert expected(page_chances(chain, 10)) == pytest.approx(counts.mean(axis=0), abs=0.1)


@pytest.mark.parametrize(("queries", "margin"), [(300, 0.03), (2000, 0.1)])
def test_second_order_wins_where_it_is_the_truth(queries, margin):
    scores = cross_validate(simulate(queries, seed=2), 20)
    assert scores.mean("log_loss") < scores.mean("log_loss_first_order") - margin
    assert (
        scores.mean("mae_given") < scores.mean("mae_given_first_order") < scores.mean("mae_given_page_mean")
    )


def test_second_order_neither_wins_nor_loses_where_first_order_is_the_truth():
    scores = cross_validate(simulate(300, seed=3, memory=0), 20)
    assert scores.mean("log_loss") == pytest.approx(scores.mean("log_loss_first_order"), abs=0.01)


def test_a_held_out_list_does_not_help_to_forecast_itself():
    counts = np.array([[20, 20, 20]] * 11 + [[3, 9, 0]])
    scores = cross_validate(counts, 20)
    assert scores.figures["mae"][-1] == scores.figures["mae_page_mean"][-1] == (17 + 11 + 20) / 3
    assert scores.figures["covered"].tolist() == [1] * 11 + [0]


@pytest.mark.parametrize(("queries", "most"), [(30, 1), (2000, 0.985)])
@pytest.mark.parametrize("given", [0, 2])
def test_the_interval_covers_new_lists(queries, most, given):
    hits = []
    for seed in range(4):
        totals = Totals(fit(simulate(queries, seed), 20).second)
        for counts in simulate(300, seed + 100).tolist():
            total = totals.of(10, [Page(count, 0) for count in counts[:given]])
            hits.append(total.low <= sum(counts) <= total.high)
    assert 0.93 <= np.mean(hits) <= most


@pytest.mark.parametrize(
    "labels",
    [
        *([], ["110"], ["1??", "000"], ["???", "11?", "???"], ["0?1", "?1?", "111", "??0"], ["101"] * 4),
        *(["???", "???", "???", "??."], ["110", "1?1", "???", "1.."], ["101", "101", "101", "?1."]),
    ],
    ids="-".join,
)
def test_forecasts_equal_a_sum_over_every_possible_list(labels):
    """A full stop is a place after the list's end."""
    chain = Chain(np.random.default_rng(4).dirichlet([0.6] * 4, (5, 5)))

    def layouts(marks):
        return product(*([0, 1] if mark in "?." else [int(mark)] for mark in marks))

    pages = [*labels, *["???"] * (4 - len(labels))]
    by_total, by_page = np.zeros(13), np.zeros((4, 4))
    for layout in product(*map(layouts, pages)):
        path = (4, 4, *map(sum, layout))
        weight = prod(chain.chances[path[at : at + 3]] / comb(3, path[at + 2]) for at in range(4))
        counts = [sum(own[: 3 - marks.count(".")]) for own, marks in zip(layout, pages, strict=True)]
        by_total[sum(counts)] += weight
        by_page[range(4), counts] += weight
    by_page, by_total = by_page / by_total.sum(), by_total / by_total.sum()

    known = [Page(*map(marks.count, "1?.")) for marks in labels]
    limits = np.searchsorted(by_total.cumsum(), [0.025, 0.975])
    assert Totals(chain).of(4, known) == pytest.approx((by_total @ np.arange(13), *limits))
    assert page_chances(chain, 4, known) == pytest.approx(by_page)
    if not labels:
        assert expected_ahead(chain, 4)[4, 4] == pytest.approx(by_page @ np.arange(4))
