from dataclasses import replace
from math import log2

import numpy as np
import pytest

from analytics.measures import coverage, parse
from analytics.measures.names import MEASURES
from tests.analytics.measures.ranked import GRADED, written

EVERY_MEASURE = [kind(None if kind.takes_cutoff == "never" else 5) for kind in MEASURES]
each_measure = pytest.mark.parametrize("measure", EVERY_MEASURE, ids=lambda measure: measure.name)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("P@5", 3 / 5),
        ("P@10", 3 / 10),
        ("R@5", 3 / 4),
        ("F1@5", 2 * 0.6 * 0.75 / (0.6 + 0.75)),
        ("F1@10", 2 * 0.3 * 0.75 / (0.3 + 0.75)),
        ("AP", (1 / 1 + 2 / 3 + 3 / 5) / 4),
        ("RR", 1),
        ("nDCG@5", (1 + 1 / log2(4) + 1 / log2(6)) / (1 + 1 / log2(3) + 1 / log2(4) + 1 / log2(5))),
        ("Bpref", (1 + 0.5 + 0.5) / 4),
        ("Success@5", 1),
        ("RBP(p=0.8)", 0.2 * (1 + 0.8**2 + 0.8**4)),
        ("RBP(p=0.5)", 0.5 * (1 + 0.5**2 + 0.5**4)),
        ("Judged@5", 4 / 5),
        ("Judged@10", 5 / 6),
        ("SetP", 3 / 6),
        ("SetR", 3 / 4),
        ("SetF", 0.6),
        ("Gain@5", 3 / 5),
        ("Irrelevant@5", 2),
        ("Irrelevant@10", 3),
        ("Repeats@2", 0),
        ("Repeats@5", 1),
        ("UniqueP@5", 2 / 5),
    ],
)
def test_the_list_in_the_manual(name, expected):
    assert parse(name).score(written("1 0 1r - 1 0", elsewhere=[1])) == pytest.approx([expected])


def test_reciprocal_rank_stops_at_its_cutoff():
    assert parse("RR@3").score(written("0 - 1 1", "0 0 0 1")) == pytest.approx([1 / 3, 0])


def test_gain_uses_the_gains_and_precision_the_threshold():
    lists = written("3 1 - 2 0", **GRADED)
    assert parse("Gain@5").score(lists) == pytest.approx([(1 + 0.25 + 0.5) / 5])
    assert parse("P@5").score(lists) == pytest.approx([2 / 5])


def test_ndcg_ignores_the_gains():
    assert parse("nDCG@1").score(written("1 3", **GRADED)) == pytest.approx([1 / 3])


def test_rbp_scales_grades_by_the_highest_in_the_pool():
    lists = written("1 - 2", "1 - 3", "0", **GRADED)
    assert parse("RBP(p=0.5)").score(lists) == pytest.approx([0.5 * (1 / 2 + 0.25), 0.5 * (1 / 3 + 0.25), 0])


def test_a_negative_grade_is_no_label_whatever_the_scale_says():
    lists = written("- 2", grades=(-1, 0, 2), gains=(-5, 0, 2), relevant_from=-1)
    assert parse("P@2").score(lists) == [0.5]
    assert parse("SetR").score(lists) == [1]
    assert parse("Gain@2").score(lists) == [1]
    assert parse("Gain@2").bounds(lists) == (0, 2)


def test_gain_can_reach_zero_on_a_scale_that_starts_higher():
    assert parse("Gain@5").bounds(written("1", grades=(1, 2, 3))) == (0, 3)


def test_a_grade_off_the_scale_is_never_given_a_gain():
    with pytest.raises(ValueError, match="grade 2 is not on the scale"):
        parse("Gain@5").score(written("1 2"))


def test_misaligned_arrays_are_rejected():
    with pytest.raises(ValueError, match="grade has shape"):
        replace(written("1 0 1"), lengths=np.array([2]))


def test_coverage_counts_within_the_cutoff():
    lists = written("1 - 0? 0? -", "", "1")
    assert np.array(coverage(lists, 3)).tolist() == [[3, 0, 1], [2, 0, 1], [1, 0, 0]]
    assert np.array(coverage(lists, None)).tolist() == [[5, 0, 1], [3, 0, 1], [2, 0, 0]]


@each_measure
def test_an_empty_list_scores_zero(measure):
    assert measure.score(written("", "", elsewhere=[1])).tolist() == [0, 0]


@each_measure
def test_no_lists_give_no_scores(measure):
    scores = measure.score(written())
    assert (scores.shape, scores.dtype) == ((0,), np.float64)


@each_measure
def test_a_list_scores_the_same_among_others_as_alone_and_within_bounds(measure):
    texts = ["", "3 3r 3r 3r 3r 3r 3", "0 0 0 0 0 0", "", "- -", "1? 2 - 0 3 2r", "2", ""]
    lists = written(*texts, **GRADED)
    scores = measure.score(lists)
    assert scores == pytest.approx([measure.score(written(text, **GRADED))[0] for text in texts])
    low, high = measure.bounds(lists)
    assert low <= scores.min() < scores.max() <= high
