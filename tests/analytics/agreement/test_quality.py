from datetime import timedelta

import pytest
from django.utils import timezone
from statsmodels.stats.proportion import proportion_confint

from analytics.agreement.quality import judge_qualities
from judging.members import find_member, set_counted
from judging.models import Grid
from judging.queries import change_query
from judging.versions import touch_study
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def rows(cast):
    return {each.judge.name: each.data() for each in judge_qualities(cast.question)}


def answer(cast, judge, grades, *, query="rose", purpose="judging", unblinded=False):
    table = [(query, name, judge, grade, purpose, unblinded) for name, grade in grades.items()]
    cast.load("query,document,judge,grade,purpose,unblinded", table)


def test_gold_tests_only_ordinary_blind_grades():
    cast = Cast()
    answer(cast, "author", {"a": 1})
    answer(cast, "author", {"a": 1, "b": 0, "c": 1, "d": 1}, purpose="gold")
    answer(cast, "author", {"e": 0}, purpose="adjudication")
    answer(cast, "blind", {"a": 1, "b": 1, "c": 1, "d": "cannot", "e": 1, "f": 0})
    answer(cast, "peeked", {"a": 1, "b": 0}, unblinded=True)
    answer(cast, "peeked", {"c": 0})
    answer(cast, "told", {"a": 0}, purpose="practice")
    answer(cast, "told", {"a": 1, "b": 0})
    found = rows(cast)
    assert {name: (row["gold_items"], row["gold_accuracy"]) for name, row in found.items()} == {
        "author": (0, None),
        "blind": (3, 2 / 3),
        "peeked": (1, 0),
        "told": (1, 1),
    }
    blind = found["blind"]
    assert (blind["gold_ci_low"], blind["gold_ci_high"]) == pytest.approx(
        proportion_confint(2, 3, method="wilson")
    )
    assert (blind["answers"], blind["grade_counts"], blind["cannot_share"]) == (6, [1, 4], 1 / 6)


def test_the_others_label_is_made_without_the_judge_and_without_those_left_out():
    cast = Cast(scale="graded")
    for judge, grades in {"a": [3, 0, 2, 1], "b": [3, 3, 1], "c": [3, 3, 2], "out": [0, 3, 2, 1]}.items():
        answer(cast, judge, {f"d{number}": grade for number, grade in enumerate(grades)})
    set_counted(find_member(cast.study, "out"), False, by=None)
    assert {name: (row["others_items"], row["others_agreement"]) for name, row in rows(cast).items()} == {
        "a": (2, 1 / 2),
        "b": (2, 1 / 2),
        "c": (1, None),
        "out": (4, 3 / 4),
    }


def test_an_excluded_query_counts_for_nobody():
    cast = Cast()
    answer(cast, "a", {"x": 1})
    answer(cast, "a", {"x": 0, "y": 0}, query="fern")
    assert rows(cast)["a"]["answers"] == 3
    change_query(cast.study.queries.get(text="fern"), by=None, excluded="ambiguous")
    assert rows(cast)["a"]["answers"] == 1


def test_times_are_those_of_finished_grids_with_answers():
    cast = Cast()
    cast.rank({(query, "one"): "ab" for query in ("measured", "clocked", "abandoned", "empty", "open")})
    judge, grids = cast.judge("timed"), {}
    for _ in range(5):
        grid = judge.next(skip=",".join(each["id"] for each in grids.values()))
        grids[grid["query"]] = grid
    now = timezone.now()
    Grid.objects.update(created_at=now - timedelta(hours=5))
    for query, grid in grids.items():
        grades = {} if query == "empty" else dict.fromkeys(cast.items(grid).values(), 1)
        timed = {} if query in ("clocked", "abandoned") else {"seconds": 3}
        assert judge.save(grid, grades, done=query != "open", **timed).status_code == 200
    Grid.objects.filter(query__text="clocked").update(created_at=now - timedelta(seconds=9), finished_at=now)
    Grid.objects.filter(query__text="abandoned").update(leased_until=now - timedelta(hours=4))
    touch_study(cast.study.id)
    row = rows(cast)["timed"]
    assert (row["timed_grids"], row["seconds_per_grid"], row["seconds_per_item"]) == (2, 6, 3)


def test_a_script_that_answers_at_once_and_always_alike_gets_both_flags():
    cast = Cast(overlap=3)
    names = [f"p{number}" for number in range(20)]
    cast.rank({("rose", "one"): names})
    for judge in ("first", "second"):
        cast.grade("rose", {name: number % 2 for number, name in enumerate(names)}, judge)
    lazy = cast.judge("lazy")
    grid = lazy.next()
    lazy.save(grid, dict.fromkeys(cast.items(grid).values(), 1), done=True, seconds=0)
    assert {name: row["flags"] for name, row in rows(cast).items() if row["flags"]} == {
        "lazy": {
            "rushing": "1 of 1 timed grid took under 0.1 s per item. The fastest had 20 answers in 0.0 s.",
            "straight-lining": "Answered “Relevant” for 20 of 20 items, "
            "including 10 of the 10 where gold or two other judges say otherwise.",
        }
    }
    page = cast.researcher().page(f"judges/{lazy.member.id}/quality")
    (listed,) = page.context["grids"]
    assert (listed["rushed"], listed["others"].part, listed["others"].whole) == (True, 10, 20)


def test_the_practice_score_is_the_one_that_decided():
    cast = Cast(pass_percent=80)
    cast.rank({("rose", "one"): "abcd"})
    answer(cast, "author", dict.fromkeys("abcd", 1), purpose="gold")
    change_query(cast.study.queries.get(), by=None, practice=True)
    learner, researcher = cast.judge("learner"), cast.researcher()
    learner.finish(learner.next(), lambda name: int(name != "a"))
    stamp = researcher.page("judges/quality").context["stamp"]
    assert learner.next() is None
    assert "failed" in researcher.page("judges/quality", headers={"Evalsite-Stamp": stamp}).text
    row = rows(cast)["learner"]
    assert (row["practice_items"], row["practice_score"], row["qualified"]) == (4, 0.75, False)
    assert (row["answers"], row["gold_items"], row["timed_grids"]) == (0, 0, 0)
