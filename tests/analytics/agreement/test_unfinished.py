"""Marks in an unfinished grid are its judge's exceptions, and no fair sample."""

import pytest

from analytics.agreement.report import Agreement
from analytics.consensus import crowd_of, labelled_by
from analytics.labels import load_labels
from analytics.measures import parse
from analytics.selection import Selection
from analytics.winners import winners_by_judge
from judging import crowd
from tests.cast import Cast

pytestmark = pytest.mark.django_db

NAMES = [f"p{number}" for number in range(20)]
NOTE = "leave out 3 answers waiting in unfinished grids"


@pytest.fixture
def marking():
    """The first judge rejects p0, p1 and p2. The second has so far marked p0, p1 and p3."""
    cast = Cast(overlap=2)
    cast.rank({("rose", "A"): NAMES[:10], ("rose", "B"): NAMES[10:]})
    cast.grade("rose", {name: int(name not in ("p0", "p1", "p2")) for name in NAMES})
    second = cast.judge("second")
    grid = second.next()
    second.save(grid, {cast.items(grid)[name]: 0 for name in ("p0", "p1", "p3")})
    return cast, second, grid


def test_agreement_and_quality_wait_for_the_grid(marking):
    cast, second, grid = marking
    cast.gild("rose", {"p0": 0})

    def rows(found):
        keys = ("answers", "answers_waiting", "others_items", "gold_items")
        return [[row[key] for key in keys] for row in found["judge_quality"]]

    found = Agreement.of(cast.question).data()
    assert (found["items"], found["alpha_nominal"], found["votes_waiting"]) == (0, None, 3)
    assert rows(found) == [[20, 0, 0, 1], [0, 3, 0, 0]] and NOTE in found["notes"][0]
    researcher = cast.researcher()
    for path in ("agreement", "agreement/winners", "judges/quality", f"judges/{second.member.id}/quality"):
        assert NOTE in researcher.page(path).text, path

    second.finish(second.revisit(grid), lambda name: int(name not in ("p0", "p1", "p3")))
    found = Agreement.of(cast.question).data()
    assert found["alpha_nominal"] == pytest.approx(1 - (4 / 40) / (2 * 6 * 34 / (40 * 39)))
    assert (rows(found), found["notes"]) == ([[20, 0, 20, 1]] * 2, [])


@pytest.mark.parametrize("consensus", ["median", "dawid-skene"])
def test_they_are_in_neither_a_judges_scores_nor_the_consensus_beside_them(marking, consensus):
    labels = labelled_by(consensus, load_labels(marking[0].question))
    found = winners_by_judge(Selection(labels), parse("P@10"))
    assert (found.consensus.scores, found.waiting) == (pytest.approx([0.7, 1]), 3)
    assert [each.finding for each in found.judges] == ["alone", "nothing"]


def test_they_teach_dawid_skene_nothing(marking):
    question = marking[0].question
    assert not len(crowd.fit_crowd(question).judges)
    crowd._fits.clear()
    assert not len(crowd_of(load_labels(question)).judges)
