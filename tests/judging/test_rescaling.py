"""Changing a scale never reinterprets a grade, and loses none."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event as Signal

import pytest
from django.db import connection
from django.utils import timezone

from analytics.labels import load_labels
from engines.refusal import Refusal
from judging import rescaling
from judging.duplicates.retiring import take_out
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.grids.shares import answers_given
from judging.models import Batch, Event, Grid, Judgement, RankingView
from judging.rescaling import change_scale, earlier_scales, parse_becomes
from judging.scales import NAMED_SCALES, parse_scale
from judging.studies import find_question
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db

NAMES = list("abcd")


def ranked(**settings):
    cast = Cast(**settings)
    cast.rank({("rose", "one"): NAMES})
    return cast


def change(cast, scale, becomes=""):
    return change_scale(cast.question, parse_scale(scale), parse_becomes(becomes), by=None)


def exported(cast, key="relevance"):
    return list(csv.DictReader("".join(export(find_question(cast.study, key), "judgements")).splitlines()))


def keys(cast):
    return sorted(cast.study.questions.values_list("key", flat=True))


def test_an_unused_scale_is_just_replaced():
    cast = ranked()
    cast.figure("P@4")
    change(cast, "graded")
    assert (keys(cast), cast.question.scale) == (["relevance"], NAMED_SCALES["graded"])
    cast.judge("ann").judge_all({"a": 3, "b": 2, "c": 1, "d": 0}.get)
    assert cast.figure("Gain@4")["value"] == 1.75 / 4


@pytest.mark.parametrize(
    ("scale", "becomes", "cause"),
    [
        ("graded", "", r"Still to say: 1 \(Relevant\)\.$"),
        ("0=Not relevant,1=Relevant:2", "", r"Still to say: 1 "),
        ("0=Not relevant,1=Relevant,2=Ideal,relevant from 2", "", r"Still to say: 1 "),
        ("0,1", "1=1", r"Still to say: 0 "),
        ("graded", "1=7", "no such grade"),
        ("graded", "1=3,5=0", "has no grade 5"),
        ("graded", "1=3,1=again", "two things"),
        ("graded", "1", "does not say"),
    ],
)
def test_once_a_grid_is_dealt_nothing_is_assumed(scale, becomes, cause):
    cast = ranked()
    cast.judge("ann").next()
    batches = Batch.objects.count()
    with pytest.raises(Refusal, match=cause):
        change(cast, scale, becomes)
    assert (keys(cast), cast.question.scale) == (["relevance"], NAMED_SCALES["binary"])
    assert Batch.objects.count() == batches


def test_grades_that_keep_their_numbers_change_in_place():
    cast = ranked()
    cast.grade("rose", {"a": 1, "b": 1, "c": 0})
    question = cast.question
    assert cast.figure("Gain@4")["value"] == 0.5
    assert "nothing changed" in change(cast, "binary")
    change(cast, "0=Not relevant,1=Good:0.5,2=Ideal:1", "1=1")
    assert (cast.question.id, keys(cast), Judgement.objects.count()) == (question.id, ["relevance"], 3)
    assert cast.figure("Gain@4")["value"] == 0.25
    assert cast.figure("R@4")["value"] == 1
    with pytest.raises(Refusal, match="changed meanwhile"):
        change_scale(question, parse_scale("graded"), {1: 3}, by=None)


def test_mapped_copies_keep_all_but_the_grade_and_the_originals_stay():
    cast = ranked()
    ann = cast.judge("ann")
    RankingView.objects.create(member=ann.member, query=cast.study.queries.get())
    ann.judge_all({"a": 1, "b": 0, "c": "cannot", "d": 1}.get)
    rows = [("rose", "d", "bo", 0, "adjudication"), ("rose", "a", "bo", 1, "gold")]
    cast.load("query,document,judge,grade,purpose", [*rows, ("rose", "a", "cy", 1, "practice")])
    before, precision = exported(cast), cast.figure("P@4")["value"]
    times = list(cast.question.judgements.order_by("id").values_list("judged_at", flat=True))

    assert "7 judgements carried over." in change(cast, "graded", "1=3")

    assert exported(cast, "relevance-1") == before
    assert exported(cast) == [{**row, "grade": row["grade"].replace("1", "3")} for row in before]
    assert list(cast.question.judgements.order_by("id").values_list("judged_at", flat=True)) == times
    assert cast.figure("P@4")["value"] == precision == 0.25
    assert ann.next() is None
    assert Event.objects.get(action="scale changed").details["becomes"] == {"0": 0, "1": 3}
    change(cast, "binary", "1=0,2=1,3=1")
    assert [each.question.key for each in earlier_scales(cast.study)] == ["relevance-2", "relevance-1"]
    assert exported(cast) == before
    with pytest.raises(Refusal, match="never changes"):
        change_scale(find_question(cast.study, "relevance-1"), parse_scale("graded"), {1: 3}, by=None)


@pytest.mark.parametrize(("purpose", "second"), [("judging", "ann"), ("adjudication", "bo"), ("gold", "bo")])
@pytest.mark.parametrize("document", ["a", "copy"])
def test_a_superseded_answer_does_not_come_back(purpose, second, document):
    cast = Cast()
    cast.rank({("rose", "one"): ["a", "copy", "b"]}, {"copy": picture("a")})
    header = "query,document,judge,grade,purpose"
    cast.load(header, [("rose", "a", "ann", 0, purpose), ("rose", "b", "ann", 0, purpose)])
    cast.load(header, [("rose", document, second, 1, purpose)])
    assert "2 left to be judged again" in change(cast, "graded", "1=again")
    assert cast.labels() == {"b": 0}


def test_the_votes_that_are_left_never_overturn_a_label_for_good():
    cast = ranked()
    for judge, grades in {"ann": (1, 1), "bo": (1, 0), "cy": (0, 0)}.items():
        cast.grade("rose", dict(zip("ab", grades, strict=True)), judge)
    assert cast.labels() == {"a": 1, "b": 0}
    change(cast, "graded", "1=again")
    assert cast.labels() == {"b": 0}
    assert "a" in cast.items(cast.judge("di").next())


def test_a_judge_who_was_told_the_answer_stays_out_of_the_label():
    cast = ranked()
    cast.load("query,document,judge,grade,purpose", [("rose", "a", "ann", 1, "practice")])
    cast.grade("rose", {"a": 0}, "ann")
    change(cast, "graded", "1=again")
    assert cast.labels() == {}


def test_gaps_reopen_a_finished_study():
    cast = ranked(finished=True)
    cast.grade("rose", {"a": 1, "b": 0, "c": 0, "d": 0})
    assert "open again" in change(cast, "graded", "1=again")
    assert cast.figure("P@4")["provisional"]


def test_a_page_that_is_still_open_saves_on_the_old_scale():
    cast = ranked()
    ann = cast.judge("ann")
    grid = ann.next()
    items = cast.items(grid)
    ann.save(grid, {items["a"]: 1})
    change(cast, "0=Relevant,1=Not relevant", "0=1,1=0")
    assert ann.save(grid, {items["b"]: 1}, revision=2, done=True).status_code == 200
    assert {row["document"]: row["grade"] for row in exported(cast, "relevance-1")} == {"a": "1", "b": "1"}
    assert cast.labels() == {"a": 0}
    assert [(each.judgements, each.late) for each in earlier_scales(cast.study)] == [(2, 1)]
    resumed = ann.next()
    assert resumed["scale"]["grades"][0]["name"] == "Relevant"
    grades = {item["id"]: item["grade"] for item in resumed["items"]}
    assert {name: grades[item] for name, item in cast.items(resumed).items()} == dict.fromkeys(NAMES) | {
        "a": 0
    }


def test_a_copied_judgement_stays_with_the_pixels_that_were_seen():
    cast = ranked()
    cast.judge("ann").judge_all(lambda name: 1)
    change(cast, "graded", "1=3")
    take_out(cast.study.id, cast.study.documents.filter(name="a"))
    assert cast.labels() == dict.fromkeys("bcd", 3)


def test_a_file_from_before_the_change_is_not_read_on_the_new_scale():
    cast = ranked()
    cast.grade("rose", {"a": 1})
    change(cast, "graded", "1=3")
    cast.grade("rose", {"a": 1})
    assert cast.labels() == {"a": 3}


@pytest.mark.django_db(transaction=True)
def test_an_import_meant_for_a_replaced_scale_is_refused():
    cast = ranked()
    question = cast.question
    change(cast, "graded")
    with pytest.raises(Refusal, match=r"meanwhile|edited during"):
        import_files(question, [[Source("j.csv", b"query,document,grade\nrose,a,1")]], Options(), by=None)
    assert not Judgement.with_unready.exists()


def test_saves_during_the_copy_are_carried_over(monkeypatch):
    cast = Cast()
    cast.rank({("rose", "one"): NAMES, ("iris", "one"): ["e"]})
    cast.grade("iris", {"e": 1})
    ann = cast.judge("ann")
    grid = ann.next()
    items, read_copies = cast.items(grid), rescaling.read_copies
    ann.save(grid, {items["a"]: 0, items["b"]: 0})
    saves = [{items["d"]: 1}, {items["a"]: 1, items["b"]: None}]

    def read_then_save(*arguments):
        copies = read_copies(*arguments)
        assert set(cast.labels().values()) <= {0, 1}
        if saves:
            ann.save(grid, saves.pop(), revision=9 - len(saves))
        return copies

    monkeypatch.setattr(rescaling, "CHUNK", 1)
    monkeypatch.setattr(rescaling, "read_copies", read_then_save)
    assert "3 judgements carried over." in change(cast, "graded", "1=3")
    assert cast.labels() == {"a": 3, "d": 3, "e": 3}


def test_a_change_that_fails_or_was_killed_leaves_nothing(monkeypatch):
    cast = ranked()
    cast.judge("ann").judge_all(lambda name: 1)
    cast.study.questions.create(key="draft-0", stored_scale=cast.question.stored_scale)
    monkeypatch.setattr(rescaling, "log", lambda *_, **details: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        change(cast, "graded", "1=3")
    assert (keys(cast), Grid.objects.count(), Judgement.with_unready.count()) == (["relevance"], 1, 4)
    assert cast.labels() == dict.fromkeys(NAMES, 1)


@pytest.mark.django_db(transaction=True)
def test_judges_who_keep_saving_lose_nothing():
    cast = Cast(overlap=3)
    cast.rank({("rose", "one"): [f"p{number}" for number in range(30)]})
    judges = [cast.judge(f"judge {number}") for number in range(3)]
    grids, begun = [judge.next() for judge in judges], Signal()

    def work(judge, grid):
        for number, item in enumerate(grid["items"]):
            assert judge.save(grid, {item["id"]: number % 2}).status_code == 200
            begun.set()
        connection.close()

    with ThreadPoolExecutor(3) as threads:
        working = threads.map(work, judges, grids)
        assert begun.wait(60)
        change(cast, "graded", "1=3")
        list(working)
    (earlier,) = earlier_scales(cast.study)
    columns = ("member", "document", "answer")
    given = {(*tile, answer * 3) for *tile, answer in earlier.question.judgements.values_list(*columns)}
    carried = list(cast.question.judgements.values_list(*columns))
    assert (earlier.judgements, len(carried) + earlier.late) == (90, 90)
    assert given >= set(carried)


def test_a_change_waits_for_an_import_that_is_under_way(monkeypatch):
    cast = ranked()
    batch = Batch.objects.create(study=cast.study)
    row = {"query": cast.study.queries.get(), "document": cast.study.documents.get(name="a"), "answer": 1}
    member = cast.judge("ann").member
    Judgement.objects.create(
        question=cast.question, member=member, batch=batch, judged_at=timezone.now(), **row
    )
    monkeypatch.setattr("time.sleep", lambda seconds: Batch.objects.filter(id=batch.id).update(ready=True))
    change(cast, "graded", "1=3")
    assert cast.labels() == {"a": 3}


def test_the_page_asks_what_each_grade_becomes():
    cast = ranked()
    cast.grade("rose", {"a": 1, "b": 0})
    researcher = cast.researcher()
    page = researcher.page("settings/scale?start=graded")
    assert page.context["rows"][1] == ("1", "Only a link to it", "0.25")
    form = dict(zip(("value", "name", "gain"), zip(*page.context["rows"], strict=True), strict=True))
    form |= {"relevant_from": 2, "stamp": page.context["stamp"]}

    bad = researcher.post("settings/scale", **form | {"gain": ["0", "nan"]}, action="review")
    assert (bad.status_code, bad.context["rows"][1][2]) == (400, "nan")
    review = researcher.post("settings/scale", **form, action="review")
    assert re.findall(r'value="(\w+)" selected', review.text) == ["0"]
    assert researcher.post("settings/scale", **form, **{"becomes.0": "0"}).status_code == 400
    assert cast.labels() == {"a": 1, "b": 0}

    form |= {"becomes.0": "0", "becomes.1": "3"}
    done = researcher.post("settings/scale", **form)
    assert (cast.question.scale, cast.labels()) == (NAMED_SCALES["graded"], {"a": 3, "b": 0})
    assert "changed meanwhile" in researcher.post("settings/scale", **form).text
    download = researcher.browser.get(re.search(r'href="([^"]+)">Download 2 judgements', done.text)[1])
    assert b"rose,a,1,first" in download.getvalue()
    assert RankingView.objects.filter(member=researcher.member).exists()


def test_the_command(installation):
    installation.run("create", "s", "--scale", "0=Wrong, 1=Close:0.5, 2=Exact:1, relevant from 2")
    installation.run(
        "import", "s", installation.write_csv("j.csv", [{"query": "q", "document": "d", "grade": "Close"}])
    )
    shown = installation.run("scale", "s", "--to", "binary", "--map", "0=0,1=0", "--map", "2=1")
    assert shown == "0\tNot relevant\t0\tnot relevant\n1\tRelevant\t1\trelevant\n"
    assert "q,d,1," in installation.run("export", "s", "labels", "--question", "relevance-1")


def test_a_reader_that_still_has_the_old_scale_spoils_no_cache():
    cast = ranked()
    cast.grade("rose", {"a": 1, "b": 0})
    stale = cast.question
    change(cast, "0=Not relevant,1=Relevant,2=Ideal")
    load_labels(stale)
    assert load_labels(cast.question).pools.tolist() == [[1, 1, 0]]


def test_an_import_planned_on_the_old_scale_is_refused():
    cast = ranked()
    cast.grade("rose", {"a": 1})
    stale = cast.question
    change(cast, "graded", "1=3")
    with pytest.raises(Refusal, match="changed meanwhile"):
        import_files(stale, [[Source("j.csv", b"query,document,grade\nrose,b,1")]], Options(), by=None)


def test_copies_are_not_counted_as_more_work():
    cast = ranked()
    ann = cast.judge("ann")
    ann.judge_all(lambda name: 1)
    change(cast, "graded", "1=3")
    assert answers_given(ann.member) == 4
