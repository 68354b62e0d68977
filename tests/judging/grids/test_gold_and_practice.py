import pytest

from judging.models import Event, Judgement
from judging.queries import change_query
from judging.rescaling import change_scale
from judging.scales import parse_scale
from tests.cast import Cast
from tests.judging.grids.scenes import NAMES, abandon_grids, join_pictures, study

pytestmark = pytest.mark.django_db


def feedback(judge, grid):
    return judge.script.post(f"/api/v1/grids/{grid['id']}/feedback")


def practising(gold=4, **settings):
    cast = Cast(**settings)
    cast.rank({("rose", "one"): NAMES[:6], ("tulip", "one"): NAMES[10:12]})
    cast.gild("rose", dict.fromkeys(NAMES[:gold], 1))
    change_query(cast.study.queries.get(text="rose"), by=None, practice=True)
    return cast, cast.judge("first")


def test_gold_is_mixed_into_every_judges_grid_and_keeps_the_researchers_grade():
    cast = study(NAMES[:10], overlap=2, gold_per_grid=2)
    cast.gild("rose", dict.fromkeys(NAMES[:3], 1))
    for judge in (cast.judge("first"), cast.judge("second")):
        grid = judge.next()
        names = cast.items(grid).keys()
        assert (names >= set(NAMES[3:10]), len(names)) == (True, 9)
        judge.finish(grid, lambda name: 0)
        assert (judge.next(), judge.standing()) == (None, (9, 0, "done"))
    assert cast.labels() == {name: int(name in NAMES[:3]) for name in NAMES[:10]}


def test_neither_the_grid_nor_the_progress_tells_which_item_is_gold():
    cast = study(NAMES[:6])
    cast.gild("rose", {"p0": 1, "p1": 0})
    judge = cast.judge("first")
    grid = judge.next()
    looks = {str(item | {"id": 0, "thumbnail": 0, "image": 0}) for item in grid["items"]}
    assert (len(looks), judge.standing()) == (1, (0, 6, "open"))
    for number, item in enumerate(grid["items"], start=1):
        judge.save(grid, {item["id"]: 1}, number)
        assert judge.standing()[:2] == (number, 6 - number)


def test_gold_fits_within_the_grid_size_and_survives_a_break():
    cast = study(NAMES[:14], grid_size=4)
    cast.gild("rose", dict.fromkeys(NAMES[:10], 1))
    judge = cast.judge("first")
    grid = judge.next()
    assert (len(grid["items"]), len(cast.items(grid).keys() & NAMES[:10])) == (4, 2)
    abandon_grids()
    assert judge.next()["id"] == grid["id"]


def test_a_researcher_is_not_checked_against_their_own_gold():
    cast = study()
    researcher = cast.researcher()
    grid = researcher.next(purpose="gold", query=cast.study.queries.get().id)
    researcher.save(grid, {cast.items(grid)["p0"]: 1}, done=True)
    assert cast.items(researcher.next()).keys() == {"p1", "p2", "p3"}


def test_practice_comes_first_tells_the_answers_and_counts_for_nothing():
    cast, judge = practising()
    researcher = cast.researcher()
    gold = researcher.next(purpose="gold", query=cast.study.queries.get(text="rose").id)
    researcher.save(gold, {}, done=True, remarks={cast.items(gold)["p0"]: {"note": "A wild rose."}})
    grid = judge.next()
    items = cast.items(grid)
    assert (grid["purpose"], items.keys()) == ("practice", set(NAMES[:4]))
    assert "wild" not in str(grid)
    assert judge.next(skip=grid["id"]) is judge.next(skip=grid["id"], ahead=1) is None
    assert feedback(judge, grid).status_code == 400
    judge.finish(grid, lambda name: int(name != "p0"))
    told = feedback(judge, grid).json()
    assert (told["right"], told["total"], told["outcome"]) == (3, 4, "passed")
    assert told["items"][items["p0"]] == {"answer": 0, "correct": 1, "note": "A wild rose."}
    assert cast.items(judge.next()).keys() == {"p4", "p5"}
    assert cast.labels() == dict.fromkeys(NAMES[:4], 1)
    assert judge.standing() == (0, 4, "open")


@pytest.mark.parametrize(("wrong", "passes"), [(1, True), (2, False)])
@pytest.mark.parametrize("asks_for_feedback", [True, False])
def test_the_pass_mark_decides_who_goes_on(wrong, passes, asks_for_feedback):
    _cast, judge = practising(pass_percent=75)
    grid = judge.next()
    judge.finish(grid, lambda name: "cannot" if name in NAMES[:wrong] else 1)
    if asks_for_feedback:
        assert feedback(judge, grid).json()["outcome"] == ("passed" if passes else "failed")
    assert (judge.next() is not None, judge.progress()["state"]) == (
        passes,
        "open" if passes else "unqualified",
    )


def test_feedback_tells_nothing_of_skipped_items_and_cannot_be_used_to_mend_the_score():
    cast, judge = practising(pass_percent=100)
    grid = judge.next()
    first = cast.items(grid)["p0"]
    judge.save(grid, {first: 0}, 1, done=True)
    told = feedback(judge, grid).json()
    assert (list(told["items"]), told["outcome"]) == ([first], "more")
    assert judge.save(grid, {first: 1}, 2).json()["stale"] == [first]
    assert Event.objects.last().details["after_feedback"]
    assert judge.revisit(grid)["locked"]
    rest = judge.next()
    assert cast.items(rest).keys() == {"p1", "p2", "p3"}
    judge.finish(rest, lambda name: 1)
    assert feedback(judge, rest).json()["outcome"] == "failed"


def test_what_a_judge_says_of_a_picture_after_its_feedback_is_no_vote():
    cast, judge = practising(gold=1)
    judge.judge_all(lambda name: 0)
    researcher = cast.researcher()
    join_pictures(cast, ["p0", "p1"], researcher)
    Judgement.objects.filter(purpose="gold").update(answer=None)
    assert cast.labels().keys() == {*NAMES[2:6], *NAMES[10:12]}
    assert (judge.next(), judge.standing()[1:]) == (None, (0, "done"))


def test_an_excluded_query_can_serve_for_practice_and_researchers_skip_it():
    cast, judge = practising()
    change_query(cast.study.queries.get(text="rose"), by=None, excluded="For practice")
    assert (judge.next()["query"], cast.researcher().next()["query"]) == ("rose", "tulip")


def test_the_gold_page_sets_practice_and_the_pass_mark():
    cast = study()
    cast.gild("rose", {"p0": 1, "p1": 0})
    researcher = cast.researcher()
    assert [researcher.page("judges/gold").context[name] for name in ("hidden", "practice")] == [2, 0]
    page = researcher.post("judges/gold", practise=cast.study.queries.get().id)
    assert [page.context[name] for name in ("hidden", "practice")] == [0, 2]
    researcher.post("judges/gold", gold_per_grid=3, pass_percent=101)
    assert cast.study.pass_percent == 0
    researcher.post("judges/gold", gold_per_grid=3, pass_percent=80)
    assert (cast.study.gold_per_grid, cast.study.pass_percent) == (3, 80)


def test_nobody_passes_or_fails_on_a_round_that_is_still_being_set_up():
    cast = Cast(pass_percent=70, grid_size=2)
    cast.rank({("tulip", "one"): NAMES[10:16], ("rose", "one"): NAMES[:2]})
    begun, new, researcher = cast.judge("begun"), cast.judge("new"), cast.researcher()
    begun.finish(begun.next(), lambda name: 1)
    query = cast.study.queries.get(text="rose")
    change_query(query, by=None, practice=True)
    gold = researcher.next(purpose="gold", query=query.id)
    researcher.save(gold, {cast.items(gold)["p0"]: 1})
    assert (begun.next()["purpose"], new.next()) == ("judging", None)
    researcher.save(gold, {cast.items(gold)["p1"]: 1}, 2, done=True)
    assert cast.items(new.next()).keys() == {"p0", "p1"}


def test_practice_answers_that_a_new_scale_voided_are_no_misses():
    cast, judge = practising(pass_percent=100, grid_size=2)
    judge.finish(judge.next(), lambda name: 1)
    change_scale(cast.question, parse_scale("graded"), {0: 0, 1: None}, by=None)
    cast.gild("rose", dict.fromkeys(NAMES[:4], 3))
    judge.finish(judge.next(), lambda name: 3)
    assert judge.next()["purpose"] == "judging"


def test_failing_the_practice_does_not_stop_a_researcher():
    cast, judge = practising(pass_percent=100)
    judge.judge_all(lambda name: 0)
    assert cast.researcher("first").next()["purpose"] == "judging"
