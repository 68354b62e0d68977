"""Saves that share a transaction behave as if each had its own."""

import threading
import time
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
        first = threads.submit(halve, 1, lane="a", subject=1)
        wait_until(lambda: runs, what="the first run")
        others = [threads.submit(halve, number, lane="a", subject=number) for number in (2, 0, 3)]
        wait_until(lambda: len(halve._waiting.get("a", ())) == 3, what="the others")
        assert not first.done()
        release.set()
    assert runs[:2] == [[1], [0, 2, 3]]
    assert [first.result(), others[0].result(), others[2].result()] == [12, 6, 4]
    assert isinstance(others[1].exception(), ZeroDivisionError)


def test_jobs_on_one_subject_never_share_a_run():
    runs = []

    @Together
    def echo(jobs):
        runs.append([job % 3 for job in jobs])
        time.sleep(0.002)
        return list(jobs)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda job: echo(job, lane="a", subject=job % 3), range(90))) == list(
            range(90)
        )
    assert all(len(set(run)) == len(run) for run in runs)
    assert sum(map(len, runs)) == 90


@pytest.mark.django_db
def test_one_transaction_with_a_fresh_and_an_overtaken_save_tells_each_what_it_changed():
    cast = study(overlap=2)
    one, other = (Grid.objects.get(key=cast.judge(name).next()["id"]) for name in ("first", "second"))
    a, b, *_ = one.documents

    def changed(*sent):
        return [
            each["answers"] for each in commit._run([Save(*each, {}, None, None, False) for each in sent])
        ]

    assert changed((one, 2, {a: 1}), (other, 1, {})) == [{a: 1}, {}]
    assert changed((other, 1, {a: 0, b: 0}), (one, 1, {a: 0, b: 1})) == [{a: 0, b: 0}, {b: 1}]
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
