import pytest

from judging.members import admit
from judging.models import Event, Judgement
from tests.cast import Cast
from tests.judging.grids.scenes import NAMES, grades_of, join_pictures, study

pytestmark = pytest.mark.django_db


def split(queries=("rose",)):
    """Two judges differ on p0 and p1."""
    cast = Cast(overlap=2)
    cast.rank({(query, "one"): NAMES[:4] for query in queries})
    cast.judge("first").judge_all(lambda name: 1)
    cast.judge("second").judge_all(lambda name: int(name not in ("p0", "p1")))
    return cast, cast.researcher()


def rule(person, grades, **query):
    grid = person.next(**{"purpose": "adjudication"} | query)
    items = person.cast.items(grid)
    person.save(grid, {items[name]: grade for name, grade in grades.items()}, done=True)
    return grid


def test_the_adjudicator_sees_the_votes_and_settles_the_disputes():
    cast, researcher = split()
    assert researcher.progress(purpose="adjudication")["left"] == 2
    grid = rule(researcher, {"p0": 1, "p1": 0})
    assert [(vote["judge"], vote["grade"]) for vote in grid["items"][0]["votes"]] == [
        ("first", 1),
        ("second", 0),
    ]
    assert cast.labels() == {"p0": 1, "p1": 0, "p2": 1, "p3": 1}
    assert not cast.figure("P@4")["provisional"]
    assert researcher.next(purpose="adjudication") is cast.judge("third").next() is None
    assert researcher.progress(purpose="adjudication")["state"] == "done"


def test_judges_cannot_rule_even_in_a_grid_from_when_they_researched():
    cast, researcher = split()
    grid = researcher.next(purpose="adjudication")
    admit(cast.study, name="researcher", role="judge", by=None)
    demoted = cast.judge("researcher")
    assert demoted.save(grid, {}).status_code == 404
    for purpose in ("adjudication", "gold"):
        assert demoted.page(f"judge?purpose={purpose}").status_code == 404
        assert demoted.script.post(f"/api/v1/studies/study/grids/next?purpose={purpose}").status_code == 404


def test_two_adjudicators_get_different_disputes_and_those_left_open_come_last():
    cast, researcher = split(["rose", "tulip"])
    other = cast.researcher("other")
    grids = [person.next(purpose="adjudication") for person in (researcher, other)]
    assert [grid["query"] for grid in grids] == ["rose", "tulip"]
    other.save(grids[1], {}, done=True)
    researcher.save(grids[0], {cast.items(grids[0])["p0"]: "cannot"}, done=True)
    assert rule(researcher, {"p0": 1, "p1": 1})["query"] == "tulip"
    assert cast.items(rule(researcher, {"p1": 1})).keys() == {"p1"}
    assert researcher.progress(purpose="adjudication")["left"] == 0
    assert cast.items(other.next(purpose="adjudication")).keys() == {"p0"}


def test_rulings_that_a_merge_sets_against_each_other_are_settled_by_a_new_one():
    cast, researcher = split()
    rule(researcher, {"p0": 1, "p1": 0})
    join_pictures(cast, ["p0", "p1"], researcher)
    assert cast.figure("P@4")["provisional"]
    grid = researcher.next(purpose="adjudication")
    assert grades_of(grid) == [None]
    researcher.finish(grid, lambda name: 1)
    assert (cast.figure("P@4")["value"], cast.figure("P@4")["provisional"]) == (1, False)
    assert sorted(Event.objects.last().details["withdrawn"].values()) == [0]
    assert Judgement.objects.filter(purpose="judging", answer__isnull=False).count() == 8


def test_gold_can_be_changed_and_withdrawn_by_another_researcher():
    cast = study()
    cast.gild("rose", {"p0": 1, "p1": 1, "p2": 1})
    researcher, query = cast.researcher(), cast.study.queries.get().id
    grid = rule(researcher, {"p0": 0, "p1": None}, purpose="gold", query=query)
    assert dict(zip(cast.items(grid), grades_of(grid), strict=True)) == {
        "p0": 1,
        "p1": 1,
        "p2": 1,
        "p3": None,
    }
    assert cast.labels() == {"p0": 0, "p2": 1}
    rule(cast.researcher("other"), {"p0": 1}, purpose="gold", query=query)
    researcher.save(grid, {cast.items(grid)["p0"]: 0}, done=True)  # the same save, sent again
    assert cast.labels() == {"p0": 1, "p2": 1}
    assert grades_of(researcher.revisit(grid))[list(cast.items(grid)).index("p0")] == 1


def test_one_querys_grid_has_its_rulings_and_every_difference_of_opinion():
    cast, researcher = split()
    cast.grade("rose", {"p1": 1}, judge="third")
    assert cast.items(rule(researcher, {"p0": 1})).keys() == {"p0"}
    grid = rule(researcher, {"p0": None, "p1": 0}, query=cast.study.queries.get().id)
    assert dict(zip(cast.items(grid), grades_of(grid), strict=True)) == {"p0": 1, "p1": None}
    assert cast.labels() == {"p0": 0, "p1": 0, "p2": 1, "p3": 1}
    assert researcher.progress(purpose="adjudication")["left"] == 1


def test_a_models_ruling_counts_only_when_the_model_does():
    cast = study()
    cast.load("query,document,judge,judge_kind,grade,purpose", [("rose", "p0", "clip", "model", 1, "gold")])
    assert cast.labels() == {}


@pytest.mark.parametrize("purpose", ["gold", "adjudication"])
def test_undoing_a_stray_mark_brings_back_every_ruling(purpose):
    cast, researcher = split()
    rule(researcher, {"p0": 1, "p1": 0})
    if purpose == "adjudication":
        join_pictures(cast, ["p0", "p1"], researcher)
    before = Judgement.objects.filter(purpose="adjudication", answer__isnull=False)
    grid = researcher.next(purpose=purpose, query=cast.study.queries.get().id)
    for revision, grade in enumerate([0, 1, None], start=1):
        researcher.save(grid, dict.fromkeys(cast.items(grid).values(), grade), revision, done=grade is None)
    assert dict(before.values_list("document__name", "answer")) == {"p0": 1, "p1": 0}


@pytest.mark.parametrize("answer", ["cannot", None, 0])
def test_a_grid_from_before_a_ruling_does_not_withdraw_it(answer):
    cast, researcher = split()
    old = researcher.next(purpose="adjudication")
    cast.gild("rose", {"p0": 1})
    cast.load("query,document,judge,grade,purpose", [("rose", "p1", "expert", 1, "adjudication")])
    researcher.finish(old, lambda name: answer)
    assert (cast.labels()["p0"], cast.labels()["p1"]) == (1, 0 if answer == 0 else 1)


def test_an_adjudication_settles_gold_that_a_merge_set_against_itself():
    cast = study()
    cast.gild("rose", {"p0": 1, "p1": 0, "p2": 1, "p3": 0})
    researcher = cast.researcher()
    join_pictures(cast, NAMES[:4], researcher)
    researcher.finish(researcher.next(purpose="adjudication"), lambda name: int(name in ("p1", "p3")))
    assert not cast.figure("P@4")["provisional"]


def test_gold_that_joins_an_item_after_it_was_dealt_outlasts_its_adjudication():
    cast, researcher = split()
    cast.gild("rose", {"p2": 1})
    grid = researcher.next(purpose="adjudication")
    join_pictures(cast, ["p0", "p2"], researcher)
    researcher.finish(grid, lambda name: 0)
    assert Judgement.objects.get(purpose="gold").answer == 1
    researcher.finish(researcher.next(purpose="adjudication"), lambda name: 0)
    assert (cast.labels()["p2"], cast.figure("P@4")["provisional"]) == (0, False)


def test_a_tile_that_was_ruled_on_in_a_later_grid_is_locked_in_the_earlier_one():
    cast = study()
    researcher, query = cast.researcher(), cast.study.queries.get().id
    earlier = rule(researcher, {"p1": 1}, purpose="gold", query=query)
    rule(researcher, {"p0": 1}, purpose="gold", query=query)
    locked = [item["id"] for item in researcher.revisit(earlier)["items"] if item["locked"]]
    assert locked == [cast.items(earlier)["p0"]]
