from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from engines.refusal import Refusal
from judging.files import batches, importing, write
from judging.models import Batch
from tests.judging.files.bench import Bench, row_counts

pytestmark = pytest.mark.django_db

FIRST = "query,engine,rank,document,grade\nrose,a,1,d1,1\n"
RESULTS = "query,engine,rank,document\nrose,a,1,d2\nlily,b,1,d3\n"
GRADES = "query,document,judge,grade\nrose,d1,Ann,0\nrose,d2,Ann,0\n"


def visible(bench):
    tables = [bench.text(what) for what in ("queries", "results", "judgements", "documents")]
    return tables, bench.report("P@1"), bench.study.members.count()


def after_the_last_rows(patch, action):
    write_answers = write._write_answers
    patch.setattr(write, "_write_answers", lambda *given: (write_answers(*given), action()))


def interrupt():
    raise KeyboardInterrupt


def age_batches():
    Batch.objects.update(touched_at=timezone.now() - timedelta(hours=1))


def test_an_import_that_fails_leaves_nothing(bench, monkeypatch):
    bench.take(FIRST)
    before = row_counts()
    after_the_last_rows(monkeypatch, interrupt)
    with pytest.raises(KeyboardInterrupt):
        bench.take(RESULTS, GRADES)
    assert row_counts() == before


def test_a_killed_import_is_invisible_then_swept_and_can_be_repeated(bench, monkeypatch):
    bench.take(FIRST)
    seen, counts = visible(bench), row_counts()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batches, "discard", lambda _: None)  # a killed process cannot clear up
        after_the_last_rows(patch, interrupt)
        bench.take(RESULTS, GRADES)
    batches.sweep_abandoned()
    assert row_counts()["Judgement"] == counts["Judgement"] + 2
    assert visible(bench) == seen
    age_batches()
    batches.sweep_abandoned()
    assert row_counts() == counts
    bench.take(RESULTS, GRADES)
    assert bench.report("P@1")[0]["value"] == 0


def test_an_import_that_was_swept_while_it_stalled_does_not_finish(bench, monkeypatch):
    before = row_counts()
    after_the_last_rows(monkeypatch, lambda: (age_batches(), batches.sweep_abandoned()))
    with pytest.raises(Refusal, match="stalled"):
        bench.take(RESULTS, GRADES)
    assert row_counts() == before


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("other", "lists"), [(FIRST, 1), (FIRST.replace(",a,", ",b,"), 2)])
def test_two_imports_at_once_take_turns(monkeypatch, other, lists):
    bench, both_planned, write_plan = Bench(), Barrier(2, timeout=30), importing.write_plan

    def write_together(plan, *, planned_after, by):
        if planned_after is None:
            both_planned.wait()
        write_plan(plan, planned_after=planned_after, by=by)

    def take(table):
        try:
            bench.take(table)
        finally:
            connection.close()

    monkeypatch.setattr(importing, "write_plan", write_together)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(take, [FIRST, other]))
    counts = row_counts()
    assert [counts[name] for name in ("Query", "Document", "Judgement", "Capture")] == [1, 1, 1, lists]


@pytest.mark.django_db
def test_an_import_is_overtaken_once_at_most(monkeypatch):
    bench, plan_import, turn_held = Bench(), importing.plan_import, []

    def plan_beside_a_capture_run(question, *files):
        batches = question.study.batches
        turn_held.append(batches.filter(ready=False).exists())
        if not turn_held[-1]:
            batches.create(ready=True)
        return plan_import(question, *files)

    monkeypatch.setattr(importing, "plan_import", plan_beside_a_capture_run)
    bench.take(FIRST)
    assert (turn_held, row_counts()["Capture"]) == ([False, True], 1)
