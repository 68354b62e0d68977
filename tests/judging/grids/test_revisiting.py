"""A judge's earlier grids, their remarks and their time."""

from datetime import timedelta
from itertools import permutations

import pytest
from django.utils import timezone

from judging.models import Event, Grid, Remark
from judging.studies import change_study
from tests.cast import Cast, picture
from tests.judging.grids.scenes import NAMES, grades_of, join_pictures, study

pytestmark = pytest.mark.django_db


def test_a_judge_finds_their_own_grids_again_and_changes_a_grade():
    cast = Cast(overlap=2)
    cast.rank({(query, "one"): NAMES[:2] for query in ("rose", "tulip", "daisy")})
    judge = cast.judge("first")
    cast.judge("second").judge_all(lambda name: "cannot")
    for _ in range(2):
        judge.finish(judge.next(), lambda name: 1)
    judge.next()
    listed = judge.script.get("/api/v1/studies/study/grids").json()
    assert [(grid["query"], grid["answered"], grid["finished"]) for grid in listed["grids"]] == [
        ("tulip", 2, True),
        ("rose", 2, True),
    ]
    grid = judge.revisit(listed["grids"][1])
    assert (grades_of(grid), grid["locked"]) == ([1, 1], False)
    judge.save(grid, {grid["items"][0]["id"]: 0}, grid["revision"] + 1)
    assert cast.figure("P@2")["value"] == 0.75
    change_study(cast.study, by=None, finished=True)
    assert judge.revisit(grid)["locked"]


def test_a_picture_that_came_again_is_locked_in_the_earlier_grid():
    cast = study(NAMES[:2])
    judge = cast.judge("first")
    grid = judge.next()
    judge.save(grid, {grid["items"][0]["id"]: 1}, done=True)
    judge.judge_all(lambda name: 1)
    assert [item["locked"] for item in judge.revisit(grid)["items"]] == [False, True]


def test_remarks_in_any_order_end_the_same_and_leave_grades_alone():
    cast = study(NAMES[:6])
    judge = cast.judge("first")
    grid = judge.next()
    saves = {1: {"note": "first", "flagged": True}, 2: {}, 3: {"note": "=1+1 <b>", "reasons": ["Only text"]}}
    for item, order in zip(grid["items"], permutations(saves), strict=True):
        for revision in order * 2:
            reply = judge.save(grid, {}, revision, remarks={item["id"]: saves[revision]})
        assert reply.json()["stale"] == [item["id"]]
        assert judge.save(grid, {item["id"]: 0}, 1).json()["stale"] == []
    assert [
        (item["note"], item["reasons"], item["disturbing"], item["grade"]) for item in judge.next()["items"]
    ] == [("=1+1 <b>", ["Only text"], False, 0)] * 6
    assert any("first" in str(event.details.get("remarks")) for event in Event.objects.all())


def test_odd_characters_in_a_note_do_not_cost_the_save_and_a_long_one_is_refused_whole():
    cast = study()
    judge = cast.judge("first")
    grid = judge.next()
    item = grid["items"][0]["id"]
    assert judge.save(grid, {item: 1}, 1, remarks={item: {"note": "a\0 gül 🌹 \ud83c"}}).status_code == 200
    assert judge.save(grid, {item: 0}, 2, remarks={item: {"note": "a" * 2001}}).status_code == 422
    assert judge.save(grid, {item: 0}, 2, remarks={"other": {}}).status_code == 400
    assert (Remark.objects.get().note, grades_of(judge.next())[0]) == ("a gül 🌹 ?", 1)


def test_a_flag_reaches_other_judges_and_duplicates_but_a_note_does_not():
    cast = Cast(overlap=2)
    cast.rank({("rose", "one"): ["p0", "p1"], ("tulip", "one"): ["p2", "p3"]})
    join_pictures(cast, ["p0", "p2"], cast.researcher())
    first, second = cast.judge("first"), cast.judge("second")
    grid, open_already = first.next(), second.next()
    first.save(grid, {}, remarks={cast.items(grid)["p0"]: {"flagged": True, "note": "secret"}})
    assert second.progress()["disturbing"] == [cast.items(open_already)["p0"]]
    later = second.next(skip=open_already["id"])
    assert [item["id"] for item in later["items"] if item["disturbing"]] == [cast.items(later)["p2"]]
    assert "secret" not in str(second.next())
    assert not any(item["flagged"] for item in second.next()["items"])


def test_the_time_on_a_grid_only_grows_and_never_passes_the_clock():
    cast = study()
    judge = cast.judge("first")
    grid = judge.next()
    Grid.objects.update(created_at=timezone.now() - timedelta(hours=1))
    for seconds, expected in [(12.5, 12.5), (3, 12.5), (None, 12.5), (10**9, 3600)]:
        judge.save(grid, {}, seconds=seconds)
        assert judge.next()["seconds"] == pytest.approx(expected, rel=0.05)


def test_a_late_save_does_not_override_the_judges_newer_answer_on_a_duplicate():
    cast = study(["p0"])
    judge = cast.judge("first")
    old = judge.next()
    judge.save(old, {}, done=True)
    cast.rank({("rose", "two"): ["larger"]}, {"larger": picture("p0", (192, 144))})
    newer = judge.next()
    assert cast.items(newer).keys() == {"larger"}
    judge.finish(newer, lambda name: 1)
    judge.save(old, {old["items"][0]["id"]: 0}, 5)
    assert (cast.labels(), judge.revisit(old)["items"][0]["locked"]) == ({"p0": 1, "larger": 1}, True)


def test_a_save_after_the_study_is_finished_is_kept_and_the_researcher_hears_of_it():
    cast = study()
    judge, researcher = cast.judge("first"), cast.researcher()
    grid = judge.next()
    judge.save(grid, {cast.items(grid)["p0"]: 1}, 1)
    change_study(cast.study, by=None, finished=True)
    judge.save(grid, {}, 2, done=True)
    assert researcher.page("").context["late_saves"] == 0
    judge.save(grid, {cast.items(grid)["p1"]: 1}, 3)
    change_study(cast.study, by=None, finished=True, title="Saved again")
    assert (cast.labels(), researcher.page("").context["late_saves"]) == ({"p0": 1, "p1": 1}, 1)


def test_the_latest_choice_for_unmarked_pictures_is_remembered_and_grades_nothing():
    cast = study()
    judge = cast.judge("first")
    grid = judge.next()
    for revision, unmarked in [(5, None), (3, 1), (6, 0), (4, 1), (7, None)]:
        judge.save(grid, {}, revision, unmarked=unmarked)
    assert judge.save(grid, {}, 8, unmarked=2).status_code == 400
    assert (judge.next()["unmarked"], cast.labels()) == (0, {})


def test_more_time_on_a_finished_grid_makes_its_querys_figures_stale():
    cast = study()
    judge = cast.judge("first")
    grid = judge.next()
    judge.finish(grid, lambda name: 1)
    before = cast.study.queries.get().version
    judge.save(grid, {}, seconds=100)
    assert cast.study.queries.get().version > before
