"""Saves that share a transaction behave as if each had its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from judging.grids.together import Together
from judging.grids.writing import Save, commit
from judging.models import Event, Grid, Judgement
from tests.cast import Cast
from tests.installation import wait_until
from tests.judging.grids.scenes import NAMES, at_once, study


def test_jobs_that_gather_run_as_one_and_a_bad_one_fails_alone():
    runs, release = [], threading.Event()

    @Together
    def halve(numbers):
        runs.append(sorted(numbers))
        release.wait()
        return [12 // number for number in numbers]

    with ThreadPoolExecutor(4) as threads:
        first = threads.submit(halve, 1, lane="a")
        wait_until(lambda: runs, what="the first run")
        others = [threads.submit(halve, number, lane="a") for number in (2, 0, 3)]
        wait_until(lambda: len(halve._waiting.get("a", ())) == 3, what="the others")
        assert not first.done()
        release.set()
    assert runs[:2] == [[1], [0, 2, 3]]
    assert [first.result(), others[0].result(), others[2].result()] == [12, 6, 4]
    assert isinstance(others[1].exception(), ZeroDivisionError)


@pytest.mark.django_db
def test_one_transaction_with_repeated_and_overtaken_saves_tells_each_what_it_changed():
    cast = study(overlap=2)
    one, other = (Grid.objects.get(key=cast.judge(name).next()["id"]) for name in ("first", "second"))
    a, b, *_ = one.documents
    sent = [
        (one, 2, {a: 1}),
        (other, 1, {a: 0, b: 0}),
        (one, 2, {a: 1}),
        (one, 1, {a: 0, b: 1}),
        (other, 2, {}),
    ]
    changes = commit._run([Save(*each, {}, None, None, False) for each in sent])
    assert [each["answers"] for each in changes] == [{a: 1}, {a: 0, b: 0}, {}, {b: 1}, {}]
    assert dict(one.judgements.values_list("document", "answer")) == {a: 1, b: 1}
    assert Event.objects.filter(action="judged").count() == 3


@pytest.mark.django_db(transaction=True)
def test_saves_at_once_in_any_order_leave_each_items_highest_revision():
    cast = Cast(overlap=3)
    cast.rank({(query, "one"): NAMES[:5] for query in ("rose", "tulip")})
    chance, saves, expected = Random(0), [], {}
    for judge in [cast.judge(name) for name in "abc"]:
        first = judge.next()
        for grid in (first, judge.next(skip=first["id"])):
            items = cast.items(grid)
            for revision in range(1, 9):
                grades = {name: chance.randrange(2) for name in chance.sample(sorted(items), 3)}
                saves += [(judge, grid, {items[name]: grade for name, grade in grades.items()}, revision)] * 2
                expected |= {(grid["id"], name): grade for name, grade in grades.items()}
    chance.shuffle(saves)
    replies = at_once(
        lambda some: [judge.save(*save).status_code for judge, *save in some], [saves[n::8] for n in range(8)]
    )
    assert {status for statuses in replies for status in statuses} == {200}
    stored = Judgement.objects.values_list("grid__key", "document__name", "answer")
    assert {(key, name): answer for key, name, answer in stored} == expected
