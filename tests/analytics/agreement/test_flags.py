"""Simulated judges, each with two simulated colleagues and five gold images in a hundred."""

import numpy as np
import pytest

from analytics.agreement.flags import rushing, straight_lining
from analytics.agreement.tallies import TALLY, TIMING
from analytics.packing import NO_LABEL
from judging.models import Study
from judging.scales import CANNOT, NAMED_SCALES

BINARY = NAMED_SCALES["binary"]
JUDGES = 200


def careful(random, truth):
    """Overlooks one irrelevant image in five, and rejects one relevant image in fifty."""
    return np.where(random.random(len(truth)) < np.where(truth, 0.02, 0.2), 1 - truth, truth)


def guessing(random, truth):
    return random.integers(2, size=len(truth))


def one_grade(random, truth):
    return np.ones_like(truth)


def tiring(random, truth):
    return np.where(np.arange(len(truth)) < 0.7 * len(truth), careful(random, truth), 1)


def tallies(random, judge, precision, *, colleagues=(careful, careful), grid=100, items=2000, gold=0.05):
    truth = (random.random(items) < precision).astype(int)
    others = np.array([colleague(random, truth) for colleague in colleagues])
    rows = np.zeros(items, TALLY)
    rows["grid"], rows["answer"], rows["count"] = np.arange(items) // grid + 1, judge(random, truth), 1
    rows["gold"] = np.where(random.random(items) < gold, truth, NO_LABEL)
    unanimous = (others == others[0]).all(axis=0)
    rows["others"], rows["firm"] = np.where(unanimous, others[0], NO_LABEL), unanimous & (len(others) > 1)
    rows["split"] = ~unanimous
    return rows


def flagged(judge, precision, **options):
    random = np.random.default_rng(0)
    return sum(
        straight_lining(tallies(random, judge, precision, **options), BINARY) is not None
        for _ in range(JUDGES)
    )


@pytest.mark.parametrize("precision", [0.05, 0.5, 0.9, 0.99, 1])
@pytest.mark.parametrize("grid", [10, 100])
@pytest.mark.parametrize("colleagues", [(careful, careful), (careful, guessing), (careful,), (guessing,)])
def test_careful_judges_are_not_taken_for_straight_liners(precision, grid, colleagues):
    assert flagged(careful, precision, grid=grid, colleagues=colleagues) == 0


def test_one_grade_throughout_is_no_fault_where_nobody_says_otherwise():
    assert flagged(one_grade, 1) == 0


@pytest.mark.parametrize(("precision", "at_least"), [(0.5, JUDGES), (0.9, JUDGES), (0.99, 0.9 * JUDGES)])
def test_straight_liners_are_flagged(precision, at_least):
    assert flagged(one_grade, precision) >= at_least


def test_a_judge_who_stops_looking_is_flagged_for_those_grids():
    assert flagged(tiring, 0.8) == JUDGES
    assert (
        "throughout 6 grids"
        in straight_lining(tallies(np.random.default_rng(0), tiring, 0.5), BINARY).evidence
    )


def test_cannot_throughout_is_flagged():
    rows = tallies(np.random.default_rng(0), lambda random, truth: CANNOT, 0.9)
    assert "“Cannot judge” for 2,000" in straight_lining(rows, BINARY).evidence


def test_one_colleague_alone_is_weaker_evidence():
    options = {"colleagues": [careful], "gold": 0}
    assert flagged(one_grade, 0.9, **options) == 0
    flag = straight_lining(tallies(np.random.default_rng(0), one_grade, 0.5, **options), BINARY)
    assert "either may be wrong" in flag.evidence


def timings(seconds, answers=100):
    rows = np.zeros(len(seconds), TIMING)
    rows["seconds"], rows["answers"] = seconds, answers
    return rows


@pytest.mark.parametrize("grids", [5, 20, 100])
def test_careful_judges_at_a_third_of_a_second_are_not_taken_for_rushing(grids):
    random = np.random.default_rng(0)
    judges = (timings(random.lognormal(np.log(33), 0.35, grids)) for _ in range(JUDGES))
    assert not any(rushing(each, Study()) for each in judges)


@pytest.mark.parametrize(
    ("seconds", "answers", "kind", "is_flagged"),
    [
        ([4], 100, "images", True),
        ([4, 40, 40], 100, "images", False),
        ([4, 4, 4, *[40] * 50], 100, "images", True),
        ([0.2] * 9, 5, "images", False),
        ([np.nan], 100, "images", False),
        ([5], 10, "images", False),
        ([5], 10, "documents", True),
    ],
)
def test_the_thresholds_for_rushing(seconds, answers, kind, is_flagged):
    assert bool(rushing(timings(seconds, answers), Study(kind=kind))) == is_flagged
