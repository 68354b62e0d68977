"""Which items go to whom, and in what order."""

from collections import Counter
from itertools import pairwise

import pytest

from judging.members import set_counted
from judging.models import Judgement
from judging.pool import read_pool
from judging.studies import change_study
from tests.cast import Cast, tinted
from tests.judging.grids.scenes import NAMES, abandon_grids, at_once, study, wait
from tests.real_data import real_data

pytestmark = pytest.mark.django_db


def judges_per_item():
    return Counter(Judgement.objects.values_list("query__text", "document__name"))


def test_overlap_on_a_sample_gives_the_rest_one_judge_and_a_larger_sample_keeps_the_smaller():
    cast = Cast(overlap=3, overlap_percent=25)
    cast.rank({(f"query {number}", "one"): NAMES for number in range(10)})
    judges = [cast.judge(name) for name in "abcd"]
    for judge in judges:
        judge.judge_all(lambda name: 1)
    counts = judges_per_item()
    sample = {item for item, number in counts.items() if number == 3}
    assert (len(counts), set(counts.values())) == (300, {1, 3})
    assert 50 <= len(sample) <= 100
    assert len({name for _, name in sample}) > 20, "each query draws its own sample"
    assert [judge.standing()[1:] for judge in judges] == [(0, "done")] * 4
    assert not cast.figure("P@30")["provisional"]

    change_study(cast.study, by=None, overlap_percent=50)
    grids = [cast.items(grid).keys() for grid in iter_grids(judges[3])]
    assert 50 <= sum(map(len, grids)) <= 100
    assert not {(f"query {number}", name) for number, names in enumerate(grids) for name in names} & sample


def iter_grids(judge):
    while grid := judge.next():
        yield grid
        judge.finish(grid, lambda name: 1)


def test_all_the_top_ranks_are_dealt_before_any_other_and_stay_shuffled():
    cast = Cast(top_first=5)
    lists = {"one": NAMES[:12], "two": NAMES[:12][::-1]}
    cast.rank({(query, engine): lists[engine] for query in ("rose", "tulip", "daisy") for engine in lists})
    first, second = cast.judge("first"), cast.judge("second")
    held = first.next()
    dealt = [(grid["query"], list(cast.items(grid))) for grid in (held, *iter_grids(second))]
    top, rest = {*NAMES[:5], *NAMES[7:12]}, set(NAMES[5:7])
    assert [(query, set(names)) for query, names in dealt[:3]] == [
        ("rose", top),
        ("tulip", top),
        ("daisy", top),
    ]
    assert [set(names) for _, names in dealt[3:]] == [rest] * 3
    assert len({tuple(names) for _, names in dealt[:3]}) == 3


def share_beside_their_own_kind(cast, kind_of):
    orders = [list(cast.items(cast.judge(f"judge {number}").next())) for number in range(5)]
    assert len({tuple(order) for order in orders}) > 1
    neighbours = [kind_of(a) == kind_of(b) for order in orders for a, b in pairwise(order)]
    return sum(neighbours) / len(neighbours)


def test_the_look_alike_order_puts_colours_together():
    cast = Cast(overlap=5, look_alike=True)
    pictures = {
        f"{colour} {n}": tinted(f"{colour}{n}", colour)
        for n in range(8)
        for colour in ("red", "blue", "lime")
    }
    cast.rank({("rose", "one"): list(pictures)}, pictures)
    assert share_beside_their_own_kind(cast, lambda name: name.split()[0]) > 0.85  # 0.30 by chance


def test_the_look_alike_order_brings_real_flowers_of_a_kind_closer():
    folder = real_data("photos/flowers")
    kinds = {
        path: path.parent.name
        for kind in sorted(folder.glob("*/"))
        for path in sorted(kind.glob("*.jpg"))[:20]
    }
    cast = Cast(overlap=5, look_alike=True)
    pictures = {f"{kind} {path.name}": path.read_bytes() for path, kind in kinds.items()}
    cast.rank({("rose", "one"): list(pictures)}, pictures)
    share = share_beside_their_own_kind(cast, lambda name: name.split()[0])
    assert share > 0.26  # 0.19 by chance


def two_queries(**settings):
    cast = Cast(**settings)
    cast.rank({(query, "one"): NAMES[:3] for query in ("rose", "tulip")})
    return cast, cast.judge("first"), cast.judge("second")


def test_a_grid_fetched_ahead_is_held_only_while_its_page_asks_for_it():
    _cast, first, second = two_queries()
    current = first.next()
    ahead = first.next(skip=current["id"], ahead=1)
    assert first.next()["id"] == current["id"]
    for _ in range(3):
        wait(1)
        assert first.next(skip=current["id"], ahead=1)["id"] == ahead["id"]
        assert (second.next(), second.standing()) == (None, (0, 6, "open"))
    wait(3)
    assert second.next()["query"] == "tulip"
    assert first.next(skip=current["id"], ahead=1) is None


@pytest.mark.parametrize("how", ["empty save", "reload"])
def test_showing_a_grid_fetched_ahead_takes_the_full_lease(how):
    _cast, first, second = two_queries()
    current = first.next()
    ahead = first.next(skip=current["id"], ahead=1)
    first.finish(current, lambda name: 1)
    first.save(ahead, {}, revision=0) if how == "empty save" else first.next()
    wait(20)
    assert second.next() is None


def test_a_judge_back_from_a_break_is_not_dealt_the_grid_on_their_screen_again():
    cast = study()
    judge = cast.judge("first")
    current = judge.next()
    abandon_grids()
    assert judge.next(skip=current["id"], ahead=1) is None


@pytest.mark.django_db(transaction=True)
def test_judges_who_fetch_ahead_at_once_never_get_more_than_the_overlap():
    cast = Cast(overlap=3, grid_size=4, top_first=5)
    cast.rank({(query, "one"): NAMES[:12] for query in ("rose", "tulip", "daisy")})

    def work(judge):
        grid = judge.next()
        while grid:
            ahead = judge.next(skip=grid["id"], ahead=1)
            judge.finish(grid, lambda name: 1)
            grid = ahead or judge.next()

    at_once(work, [cast.judge(f"judge {number}") for number in range(8)])
    assert Counter(judges_per_item().values()) == {3: 36}


@pytest.mark.parametrize("meanwhile", ["nothing", "left out", "taken"])
def test_a_save_renews_a_lapsed_lease_only_if_the_grid_is_still_theirs(meanwhile):
    cast = study()
    first, second = cast.judge("first"), cast.judge("second")
    grid = first.next()
    abandon_grids()
    if meanwhile == "left out":
        set_counted(first.member, False, by=None)
    elif meanwhile == "taken":
        second.judge_all(lambda name: 1)
    first.save(grid, {grid["items"][0]["id"]: 1})
    dealt = [len(each["items"]) if each else 0 for each in (first.next(), second.next())]
    assert dealt == {"nothing": [4, 0], "left out": [0, 4], "taken": [0, 0]}[meanwhile]


def test_marks_in_a_grid_that_went_to_others_stay_unfinished_until_it_is_finished():
    cast = study()
    first = cast.judge("first")
    grid = first.next()
    first.save(grid, {cast.items(grid)["p0"]: 0})
    abandon_grids()
    cast.judge("second").judge_all(lambda name: 1)
    assert first.next() is None

    def unfinished():
        return sum(
            len(item.unfinished)
            for item in read_pool(cast.question, cast.study.queries.get().id).items.values()
        )

    assert unfinished() == 1
    first.save(grid, {}, 2, done=True)
    assert unfinished() == 0
