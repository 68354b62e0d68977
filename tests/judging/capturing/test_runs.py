import asyncio
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from engines.listing import Hit, Listing, RawReply, SearchFailed
from engines.refusal import Refusal
from judging.capturing import carrying, rounds, storing
from judging.capturing.carrying import carry_out
from judging.capturing.connections import reconnect
from judging.capturing.leases import Lease
from judging.capturing.progress import progress
from judging.capturing.runs import NothingToAsk, retry_run, stop_run
from judging.capturing.work import is_due, work_on_due
from judging.fetching.run import fetch_all
from judging.models import Batch, Capture, Connection, Result, Run
from judging.pictures import archive
from judging.queries import change_query
from judging.studies import change_study, remove_engine
from tests.judging.capturing.scripted import image_hit

pytestmark = pytest.mark.django_db

QUERIES = ["rose", "tulip", "lily"]


def pairs(engines, queries=QUERIES):
    return sorted((engine, query) for engine in engines for query in queries)


def once(action):
    """For `between`: after the first batch has been asked, and before it is stored."""
    waiting = [action]
    return lambda: waiting and waiting.pop()()


def expire(run):
    Run.objects.filter(id=run.id).update(leased_until=timezone.now() - timedelta(seconds=1))


def test_a_capture_records_the_list_its_settings_time_count_and_reply(lab):
    lab.connect("a", key="a-long-secret")
    change_query(lab.study.queries.get(text="lily"), excluded="ambiguous", by=None)
    before, run = timezone.now(), lab.start()
    assert is_due()
    work_on_due()
    assert not is_due()
    assert (progress(run).state, lab.captured()) == ("complete", pairs("a", ["rose", "tulip"]))
    capture = run.captures.get(query__text="rose")
    names = ["a-rose-1", "a-rose-2", "a-rose-3"]
    assert list(capture.results.order_by("rank").values_list("document__name", flat=True)) == names
    assert json.loads(archive().read(capture.replies[0][0])) == names
    assert (capture.hits, before <= capture.captured_at <= timezone.now()) == (1234, True)
    shaped_by = {"service": "scripted", "address": "https://engine.invalid", "index": "a", "kind": "images"}
    assert capture.settings == {**shaped_by, "depth": "3", "query_text": "rose"}


def test_engines_are_asked_together_and_wait_for_the_slowest_across_batches(lab, monkeypatch):
    monkeypatch.setattr(carrying, "BATCH_SECONDS", 0.01)
    seen = []

    async def slow(query):
        await asyncio.sleep(0.04)
        seen.append(list(lab.asked))

    lab.connect("slow"), lab.connect("fast")
    lab.script["slow"] = slow
    lab.capture()
    assert [sorted(each) for each in seen] == [pairs(["slow", "fast"], QUERIES[:n]) for n in (1, 2, 3)]
    assert lab.captured() == pairs(["slow", "fast"])


def test_a_failure_is_kept_with_its_reply_and_is_no_empty_list(lab):
    lab.connect("a")
    lab.script["a", "rose"] = SearchFailed("Blocked", replies=[RawReply(b"captcha", "text/html")])
    lab.script["a", "tulip"] = Listing("images", [], warnings=["Spelling was corrected"])
    lab.script["a", "lily"] = Listing("images", [Hit(text="?")], replies=[RawReply(b"odd", "text/plain")])
    ended = lab.capture()
    assert (ended.state, ended.summary) == ("incomplete", "1 of 3 lists captured, 2 failed")
    assert ended.doubts() == ["a: 1 list came back empty.", "a: 1 list came with a warning."]
    failed = {each.error: archive().read(each.replies[0][0]) for each in Capture.objects.exclude(error="")}
    assert failed == {"Blocked": b"captcha", "None of the results has an address or an id.": b"odd"}
    row = lab.figure("P@3")
    assert (row["queries"], row["value"]) == (1, 0)


def test_a_hopeless_engine_is_left_and_the_retry_asks_only_for_the_rest(lab):
    engine = lab.connect("a", key="mistyped")
    lab.connect("b")
    lab.script["a", "tulip"] = SearchFailed("The key is wrong", hopeless=True)
    ended = lab.capture()
    assert sorted(lab.asked) == pairs("a", ["rose", "tulip"]) + pairs("b")
    assert ended.causes() == ["a: 1 query failed: The key is wrong", "a: 1 query not asked: The key is wrong"]
    lab.script.clear(), lab.asked.clear()
    reconnect(engine, {"key": "right"}, by=None)
    assert lab.capture(retry_run(ended.run, by=None)).state == "complete"
    assert lab.asked == [("a", "tulip"), ("a", "lily")]
    with pytest.raises(NothingToAsk):
        retry_run(ended.run, by=None)


def test_an_engine_that_keeps_failing_is_left_but_old_failures_do_not_bar_the_rest(lab, monkeypatch):
    monkeypatch.setattr(rounds, "GIVE_UP_AFTER", 2)
    lab.connect("a")
    lab.script["a", "rose"] = lab.script["a", "tulip"] = SearchFailed("Too long")
    first = lab.capture()
    assert (first.failed, first.given_up) == (2, 1)
    lab.capture(retry_run(first.run, by=None))
    assert lab.captured(error="") == [("a", "lily")]


def test_recapturing_keeps_old_lists_and_judgements_and_a_failure_changes_no_figure(lab):
    lab.connect("a")
    lab.capture()
    fetch_all(lab.study.id)
    judge = lab.judge("first")
    judge.judge_all(lambda name: int(name.endswith("-1")))
    lab.script["a", "tulip"] = Listing("images", [image_hit(f"a-tulip-{rank}") for rank in (3, 2, 1)])
    lab.script["a", "lily"] = SearchFailed("Down")
    lab.capture()
    fetch_all(lab.study.id)
    assert lab.captured() == sorted(pairs("a") * 2)
    assert judge.next() is None
    by_query = {row["query"]: (row["value"], row["judged"]) for row in lab.report("P@1", by="query")}
    assert by_query == {"rose": (1, 1), "tulip": (0, 1), "lily": (1, 1)}


def test_a_run_is_no_import_on_the_files_page_or_in_the_log(lab, one_query_a_batch):
    lab.connect("a"), lab.queries(*map(str, range(20)))
    imports, logged = list(lab.study.batches.order_by("-id")), lab.study.events.count()
    lab.capture()
    actions = lab.study.events.order_by("id").values_list("action", flat=True)
    assert list(actions[logged:]) == ["run started", "run ended"]
    assert list(lab.researcher().page("files").context["batches"]) == imports


@pytest.mark.parametrize("order", [["web", "a", "b", "c"], ["c", "b", "a", "web"]])
def test_one_id_for_a_page_and_for_other_pictures_is_never_one_document(lab, order):
    page, site = "https://shop.invalid/7", "https://pictures.invalid"
    hits = {
        "web": Hit(page_url=page, document="7"),
        "a": Hit(thumbnail_url=f"{site}/a", page_url=page, document="7"),
        "b": Hit(thumbnail_url=f"{site}/b", page_url=page, document="7"),
        "c": Hit(image_url=f"{site}/c", page_url=page, document="7"),
    }
    for name in order:
        kind = "documents" if name == "web" else "images"
        lab.script[name] = Listing(kind, [hits[name]])
        lab.capture(engines=[lab.connect(name, kind=kind, screens=name == "web")])
    lab.capture()
    fields = ("capture__engine__name", "document__kind", "document__image_url", "document__thumbnail_url")
    assert set(Result.objects.values_list(*fields)) == {
        (name, "page" if name == "web" else "image", hit.image_url, hit.thumbnail_url)
        for name, hit in hits.items()
    }
    assert lab.study.documents.count() == 4


def test_only_what_is_missing(lab):
    lab.connect("a")
    lab.capture()
    lab.connect("b"), lab.queries("iris"), lab.asked.clear()
    lab.capture(scope="missing")
    assert sorted(lab.asked) == [("a", "iris"), *pairs("b", [*QUERIES, "iris"])]
    with pytest.raises(NothingToAsk):
        lab.start(scope="missing")


def test_a_screening_engine_is_asked_for_ten_pages(lab):
    lab.connect("web", kind="documents", screens=True)
    lab.capture()
    assert set(Capture.objects.values_list("length", flat=True)) == {10}
    assert lab.study.questions.filter(key="screen").exists()


def test_an_engine_is_in_one_unfinished_run_at_most(lab):
    first, second = lab.connect("a"), lab.connect("b")
    lab.start(engines=[first])
    with pytest.raises(Refusal, match="already asking “a”"):
        lab.start()
    assert lab.capture(engines=[second]).captured == 3


def test_a_held_run_is_not_taken_and_an_overtaken_worker_stores_nothing_twice(lab, one_query_a_batch):
    lab.connect("a")
    run = lab.start()
    lease = Lease.take(run.id)
    assert (Lease.take(run.id), is_due()) == (None, False)
    carry_out(lease, once(lambda: (expire(run), lab.capture(run))))
    assert lab.captured() == pairs("a")
    assert [query for _, query in lab.asked] == ["rose", *QUERIES]


def test_a_rival_that_stores_between_plan_and_write_is_noticed(lab, monkeypatch):
    lab.connect("a")
    run, write_plan = lab.start(), storing.write_plan
    rival = once(lambda: (expire(run), lab.capture(run)))
    monkeypatch.setattr(storing, "write_plan", lambda *plan, **how: (rival(), write_plan(*plan, **how)))
    lab.capture(run)
    assert (lab.captured(), len(lab.asked)) == (pairs("a"), 6)


def test_an_interrupt_stores_what_was_paid_for_and_frees_the_run(lab, one_query_a_batch):
    def interrupt():
        raise KeyboardInterrupt

    lab.connect("a")
    run = lab.start()
    with pytest.raises(KeyboardInterrupt):
        lab.capture(run, interrupt)
    assert (lab.captured(), is_due()) == ([("a", "rose")], True)
    lab.capture(run)
    assert sorted(lab.asked) == lab.captured() == pairs("a")


def test_a_run_that_can_store_nothing_is_not_paid_for_without_end(lab):
    lab.connect("a")
    run = lab.start()
    for _ in range(carrying.MOST_TAKES):
        assert Lease.take(run.id)
        expire(run)
    assert (lab.capture(run).state, lab.asked) == ("stopped", [])


def test_nothing_is_asked_while_an_import_holds_the_study(lab, monkeypatch):
    monkeypatch.setattr(carrying, "BATCH_SECONDS", 0.02)
    lab.connect("a")
    batch, asked = Batch.objects.create(study=lab.study), []

    def abandon():
        asked.extend(lab.asked)
        Batch.objects.filter(id=batch.id).update(touched_at=timezone.now() - timedelta(minutes=1))

    assert (lab.capture(between=once(abandon)).captured, asked) == (3, [])


def test_stopping_keeps_what_came_and_does_not_wait_for_the_rest(lab, monkeypatch):
    monkeypatch.setattr(carrying, "BATCH_SECONDS", 0.05)
    lab.connect("a")
    lab.script["a", "tulip"] = lambda query: asyncio.Event().wait()
    run = lab.start()
    ended = lab.capture(run, lambda: ("a", "tulip") in lab.asked and stop_run(run, by=None))
    assert (ended.state, ended.summary) == ("stopped", "1 of 3 lists captured, 2 not asked")


@pytest.mark.usefixtures("one_query_a_batch")
class TestEditsInTheMiddle:
    def test_an_engine_is_removed(self, lab):
        gone = lab.connect("a", key="a-long-secret")
        lab.connect("b")
        assert lab.capture(between=once(lambda: remove_engine(gone, by=None))).state == "complete"
        assert (lab.captured(), sorted(lab.asked)) == (pairs("b"), [("a", "rose"), *pairs("b")])
        assert [each.secrets for each in Connection.objects.all()] == [{}]

    def test_queries_are_deleted_or_excluded(self, lab):
        def edit():
            lab.study.queries.filter(text="rose").delete()
            change_query(lab.study.queries.get(text="tulip"), excluded="ambiguous", by=None)

        lab.connect("a")
        assert lab.capture(between=once(edit)).state == "complete"
        assert (lab.captured(), lab.asked) == ([("a", "lily")], [("a", "rose"), ("a", "lily")])

    def test_a_reworded_query_does_not_get_the_old_words_list(self, lab):
        lab.connect("a")
        query = lab.study.queries.get(text="rose")
        lab.capture(between=once(lambda: change_query(query, text="briar", by=None)))
        assert query.captures.get().results.get(rank=1).title == "a-briar-1"

    def test_the_study_is_deleted(self, lab):
        lab.connect("a")
        assert lab.capture(between=lambda: len(lab.asked) == 2 and lab.study.delete()).state == "stopped"
        assert (Capture.with_unready.count(), len(lab.asked)) == (0, 2)

    def test_judging_is_declared_finished(self, lab):
        lab.connect("a")
        ended = lab.capture(between=once(lambda: change_study(lab.study, finished=True, by=None)))
        assert (ended.state, lab.captured()) == ("stopped", [])
        with pytest.raises(Refusal, match="finished"):
            lab.start()

    def test_the_key_can_change_but_not_the_settings(self, lab):
        def edit():
            with pytest.raises(Refusal, match="A run is asking"):
                reconnect(engine, {"index": "other"}, mix=True, by=None)
            reconnect(engine, {"key": "new"}, by=None)

        engine = lab.connect("a", key="old")
        lab.capture(between=once(edit))
        assert [key for _, key in lab.keys] == ["old", "new", "new"]


def test_an_uninstalled_service_is_named_and_the_others_go_on(lab):
    Connection.objects.filter(engine=lab.connect("a")).update(adapter="gone")
    lab.connect("b")
    ended = lab.capture()
    assert (ended.state, lab.captured()) == ("incomplete", pairs("b"))
    assert ended.causes()[0].startswith("a: 3 queries not asked: There is no service “gone”")
