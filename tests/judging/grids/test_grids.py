from collections import Counter
from itertools import permutations

import pytest

from judging.members import remove_member, set_counted
from judging.models import Event, Judgement
from judging.queries import change_query
from tests.cast import Cast, picture
from tests.judging.grids.scenes import NAMES, abandon_grids, at_once, grades_of, study

pytestmark = pytest.mark.django_db


def test_a_grid_pools_the_engines_and_folds_identical_bytes():
    cast = Cast()
    cast.rank(
        {("rose", "one"): ["a", "b"], ("rose", "two"): ["b", "c", "a-again"]}, {"a-again": picture("a")}
    )
    judge = cast.judge("first")
    assert len(judge.next()["items"]) == 3
    judge.judge_all(lambda name: int(name.startswith("a")))
    assert [row["value"] for row in cast.report("P@3")] == pytest.approx([1 / 3, 1 / 3])
    assert [row["judged"] for row in cast.report("P@3")] == [1, 1]


def test_a_label_is_shared_only_within_a_query():
    cast = Cast()
    cast.rank({("rose", "one"): ["a"], ("tulip", "one"): ["a"]})
    cast.grade("rose", {"a": 1})
    assert cast.judge("second").next()["query"] == "tulip"


def test_order_is_shuffled_per_judge_and_the_same_after_a_reload():
    cast = study(NAMES, overlap=2)
    first, second = cast.judge("first"), cast.judge("second")
    grid = first.next()
    assert first.next() == grid
    orders = [list(cast.items(grid)), list(cast.items(second.next())), NAMES]
    assert len(set(map(tuple, orders))) == 3
    assert sorted(orders[0]) == sorted(orders[1]) == sorted(NAMES)


def test_a_large_pool_is_split_evenly_and_not_by_rank():
    cast = study(NAMES, grid_size=20)
    names = cast.items(cast.judge("first").next())
    assert len(names) == 15
    assert set(names) not in (set(NAMES[:15]), set(NAMES[15:]))


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])))
def test_saves_in_any_order_and_repeated_end_the_same(order):
    judge = study().judge("first")
    grid = judge.next()
    a, b, c, _ = (item["id"] for item in grid["items"])
    saves = {1: {a: 1, b: 1, c: 1}, 2: {a: 0, b: None}, 3: {a: "cannot"}}
    for revision in order:
        assert judge.save(grid, saves[revision], revision).status_code == 200
    for revision in order:
        assert judge.save(grid, saves[revision], revision).json()["stale"] == list(saves[revision])
    assert (grades_of(judge.next()), judge.next()["revision"]) == (["cannot", None, 1, None], 3)


@pytest.mark.parametrize("grade", [2, -128, 1.5, True, "1", "yes", [1]])
def test_one_bad_grade_refuses_the_whole_save(grade):
    judge = study().judge("first")
    grid = judge.next()
    reply = judge.save(grid, {grid["items"][0]["id"]: 1, grid["items"][1]["id"]: grade}, done=True)
    assert reply.status_code in (400, 422)
    assert isinstance(reply.json()["detail"], str)
    assert judge.next() == grid


def test_an_item_of_another_grid_is_refused():
    cast = study(overlap=2)
    first, second = cast.judge("first"), cast.judge("second")
    reply = first.save(first.next(), {second.next()["items"][0]["id"]: 1})
    assert (reply.status_code, Judgement.objects.count()) == (400, 0)


def test_done_grades_nothing_and_the_rest_returns_to_the_pool():
    cast = study()
    judge = cast.judge("first")
    grid = judge.next()
    judge.save(grid, {cast.items(grid)["p0"]: 1}, done=True)
    assert Judgement.objects.count() == 1
    assert set(cast.items(judge.next())) == {"p1", "p2", "p3"}


def test_every_change_is_logged():
    judge = study().judge("first")
    grid = judge.next()
    item = grid["items"][0]["id"]
    for revision, grade in [(1, 1), (1, 1), (2, 0), (3, None)]:
        judge.save(grid, {item: grade}, revision)
    logged = Event.objects.filter(action="judged", member=judge.member).order_by("id")
    assert [list(event.details["answers"].values()) for event in logged] == [[1], [0], [None]]


def test_overlap_is_met_and_a_dispute_goes_to_one_more_judge():
    cast = study(overlap=2)
    cast.judge("first").judge_all(lambda name: 1)
    cast.judge("second").judge_all(lambda name: int(name != "p2"))
    row = cast.figure("P@4")
    assert (row["value"], row["high"], row["provisional"]) == (0.75, 1, True)
    third = cast.judge("third")
    assert list(cast.items(third.next())) == ["p2"]
    third.judge_all(lambda name: 1)
    assert (cast.figure("P@4")["value"], cast.figure("P@4")["provisional"]) == (1, False)
    assert cast.judge("fourth").next() is None


def test_cannot_judge_is_no_grade_and_is_not_asked_forever():
    cast = study()
    for name in ("first", "second"):
        judge = cast.judge(name)
        assert judge.next()
        judge.judge_all(lambda name: "cannot" if name == "p0" else 1)
    assert cast.judge("third").next() is None
    row = cast.figure("P@4")
    assert (row["value"], row["judged"], row["high"]) == (0.75, 0.75, 1)


def test_an_abandoned_grid_reopens_and_a_late_save_is_kept():
    cast = study()
    first, second = cast.judge("first"), cast.judge("second")
    grid = first.next()
    assert second.next() is None
    assert second.standing() == (0, 4, "open")
    abandon_grids()
    assert len(second.next()["items"]) == 4
    assert first.next() is None
    assert first.save(grid, dict.fromkeys(cast.items(grid).values(), 1), done=True).json()["stale"] == []
    assert cast.figure("P@4")["value"] == 1


def test_a_judge_resumes_an_abandoned_grid_that_nobody_took():
    judge = study().judge("first")
    grid = judge.next()
    judge.save(grid, {grid["items"][0]["id"]: 0})
    abandon_grids()
    assert (judge.next()["id"], grades_of(judge.next())) == (grid["id"], [0, None, None, None])


def test_a_later_capture_adds_only_its_new_items():
    cast = study()
    judge = cast.judge("first")
    judge.judge_all(lambda name: 1)
    assert judge.standing() == (4, 0, "done")
    cast.rank({("rose", "one"): ["p3", "new", "p1"]})
    assert list(cast.items(judge.next())) == ["new"]
    assert cast.figure("P@3")["value"] == pytest.approx(2 / 3)


def test_queries_that_are_excluded_or_still_downloading_wait():
    cast = study()
    cast.rank({("tulip", "one"): ["p0", "late"]}, fetch=False)
    change_query(cast.study.queries.get(text="rose"), by=None, excluded="ambiguous")
    judge = cast.judge("first")
    assert (judge.next(), judge.progress()["state"]) == (None, "fetching")


def test_a_judge_can_be_left_out_or_removed_without_losing_a_judgement():
    cast = study()
    judge = cast.judge("first")
    judge.judge_all(lambda name: 1)
    set_counted(judge.member, False, by=None)
    assert cast.figure("P@4")["value"] is None
    set_counted(judge.member, True, by=None)
    remove_member(judge.member, by=cast.researcher().member)
    assert cast.figure("P@4")["value"] == 1
    assert judge.page("judge").status_code == 302
    assert judge.script.post("/api/v1/studies/study/grids/next").status_code == 401


def test_judging_after_seeing_the_ranked_lists_is_marked_unblinded():
    cast = study()
    researcher = cast.researcher()
    grid = researcher.next()
    researcher.save(grid, {grid["items"][0]["id"]: 1})
    researcher.page(f"queries/{cast.study.queries.get().id}")
    researcher.save(grid, {grid["items"][1]["id"]: 1}, 2)
    assert [judgement.unblinded for judgement in Judgement.objects.order_by("id")] == [False, True]


@pytest.mark.django_db(transaction=True)
def test_judges_at_once_never_get_more_than_the_overlap():
    cast = Cast(overlap=2, grid_size=5)
    cast.rank({(query, "one"): NAMES[:15] for query in ("rose", "tulip", "daisy")})
    at_once(lambda judge: judge.judge_all(lambda name: 1), [cast.judge(f"judge {n}") for n in range(8)])
    assert Counter(Counter(Judgement.objects.values_list("query", "document")).values()) == {2: 45}


def test_a_late_save_to_an_old_grid_does_not_override_a_newer_grid():
    cast = study(["p0"])
    judge = cast.judge("first")
    old = judge.next()
    judge.save(old, {}, 1, done=True)
    judge.judge_all(lambda name: 1)
    assert judge.save(old, {old["items"][0]["id"]: 0}, 5).status_code == 200
    assert (cast.figure("P@1")["value"], Judgement.objects.count()) == (1, 2)


def test_a_page_made_for_one_judge_gets_no_grid_of_another():
    cast = study()
    first, second = cast.judge("first"), cast.judge("second")
    first.browser.get(second.link)
    assert first.browser.post(f"/api/v1/studies/study/grids/next?member={first.member.id}").status_code == 401
    assert (
        first.browser.post(f"/api/v1/studies/study/grids/next?member={second.member.id}").status_code == 200
    )


def test_the_exceptions_of_an_unfinished_grid_do_not_shape_the_estimate():
    cast = study()
    cast.rank({("tulip", "one"): NAMES[:4]})
    cast.grade("tulip", dict.fromkeys(NAMES[:4], 1))
    judge = cast.judge("second")
    grid = judge.next()
    judge.save(grid, {grid["items"][0]["id"]: 0})
    assert [row["estimate"] for row in cast.report("P@4", by="query")] == [0.75, 1]


def test_a_picture_that_arrives_for_a_judged_document_refreshes_its_query():
    cast = study(["x", "z"])
    cast.grade("rose", {"y": 1, "z": 0})
    cast.rank({("tulip", "one"): ["y"]}, {"y": picture("x")}, fetch=False)
    assert cast.figure("P@2")["value"] == 0
    cast.rank({("tulip", "one"): ["y"]}, {"y": picture("x")})
    assert cast.figure("P@2")["value"] == 0.5


def test_seeing_others_grades_unblinds_and_a_missing_second_judge_is_owned_up_to():
    cast = study(overlap=2)
    cast.judge("first").judge_all(lambda name: 1)
    researcher = cast.researcher()
    assert "4 results still await another judge" in researcher.page("dashboard").text
    cast.judge("second").judge_all(lambda name: int(name != "p0"))
    assert "another judge" not in researcher.page("dashboard").text
    researcher.page("agreement")
    researcher.judge_all(lambda name: 1)
    assert Judgement.objects.get(member=researcher.member).unblinded
