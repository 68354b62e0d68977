import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.measures import parse
from tests.analytics.measures.ranked import GRADED, from_labels, written


def test_high_counts_gaps_and_disputes_but_not_ranks_that_a_list_lacks():
    lists = written("1 - 0? 0 1 -", "- 1", "")
    assert parse("P@5").high(lists) == pytest.approx([4 / 5, 2 / 5, 0])


def test_high_gain_gives_open_results_the_top_gain():
    assert parse("Gain@4").high(written("1 2? - 0", **GRADED)) == pytest.approx([(0.25 + 1 + 1) / 4])


@pytest.mark.parametrize("name", ["AP", "nDCG@10", "SetP", "UniqueP@10", "Irrelevant@10"])
def test_other_measures_have_no_high_or_estimate(name):
    assert parse(name).high(written("1 -")) is None
    assert parse(name).estimate(written("1 -")) is None


def test_a_gap_is_filled_from_its_list_shrunk_to_its_own_engine():
    lists = written("1 1 1 - -", "1 0 0 0 0", "- - - - -", "0 0 0 0 -", engine=[0, 0, 0, 2])
    assert parse("P@5").estimate(lists) == pytest.approx([(3 + 2 * 0.75) / 5, 0.2, 0.5, 0])


def test_a_disputed_result_keeps_its_label_in_the_estimate():
    assert parse("P@2").estimate(written("1 0?")) == [0.5]


def test_a_band_without_labels_gives_no_estimate():
    lists = written("1 " * 10 + "-", "1 " * 10, "1 " * 11, engine=[0, 0, 1])
    assert parse("P@10").estimate(lists).tolist() == [1, 1, 1]
    assert parse("P@20").estimate(lists) == pytest.approx([np.nan, 0.5, 0.55], nan_ok=True)


@pytest.mark.parametrize("last", [10, 30, 100])
def test_bands_do_not_borrow_from_each_other(last):
    lists = written("1 " * (last - 1) + "- - 0")
    assert parse(f"P@{last + 2}").estimate(lists) == pytest.approx([last / (last + 2)])


def test_labels_past_the_cutoff_inform_their_band():
    assert parse("Gain@2").estimate(written("- - 2 2", **GRADED)) == pytest.approx([0.5])


def test_no_lists_have_no_high_or_estimate_to_give():
    assert parse("P@10").high(written()).shape == parse("Gain@10").estimate(written()).shape == (0,)


def test_the_estimate_recovers_precision_that_falls_with_rank():
    random = np.random.default_rng(3)
    truth = (random.random((300, 100)) < random.beta(4, 1, (300, 1)) * np.linspace(1, 0.4, 100)).astype(int)
    seen = np.where(random.random(truth.shape) < np.repeat([0.9, 0.4, 0.1], [10, 20, 70]), truth, -1)
    lists = from_labels(seen, seen, grades=(0, 1))
    assert parse("P@100").estimate(lists).mean() == pytest.approx(truth.mean(), abs=0.015)


WORDS = st.sampled_from(["0", "1", "2", "3", "-", "0?", "2?"])


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(WORDS, max_size=35), max_size=4), st.sampled_from(["P", "Gain"]), st.integers(1, 40))
def test_the_estimate_lies_between_score_and_high_and_is_the_score_without_gaps(runs, symbol, cutoff):
    lists, measure = written(*map(" ".join, runs), **GRADED), parse(f"{symbol}@{cutoff}")
    figures = zip(runs, measure.score(lists), measure.estimate(lists), measure.high(lists), strict=True)
    for run, score, estimate, high in figures:
        if "-" not in run[:cutoff]:
            assert estimate == score
        assert score <= high <= 1
        assert np.isnan(estimate) or score <= estimate <= high + 1e-12
