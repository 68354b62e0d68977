"""Others go on working while an archive is written or read."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from engines.refusal import Refusal
from judging.archives import reading, staging, writing
from judging.duplicates.queue import Stage, waiting
from judging.fetching.pending import due
from judging.files import batches
from judging.models import Batch, Document, Judgement, Study
from judging.pictures import archive
from tests.cast import Cast
from tests.judging.archives.zips import VERSION_1, Edited, imported, packed


def elsewhere(work):
    """On another connection, which must not have to wait for ours."""

    def run():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        return pool.submit(run).result(20)


@pytest.mark.django_db(transaction=True)
def test_an_archive_is_of_one_moment_and_holds_up_no_judge(monkeypatch):
    cast = Cast(overlap=2)
    cast.rank({("rose", "one"): "ab"})
    cast.judge("early").judge_all(lambda name: 1)
    write_table = writing._write_table

    def interrupted(packed, table, *rest):
        if table.name == "grids":
            elsewhere(lambda: cast.judge("late").judge_all(lambda name: 0))
        return write_table(packed, table, *rest)

    monkeypatch.setattr(writing, "_write_table", interrupted)
    data = packed(cast)
    assert Judgement.objects.count() == 4
    assert [row["answer"] for row in Edited(data).tables["judgements"]] == [1, 1]
    assert imported(data).labels() == {"a": 1, "b": 1}


@pytest.mark.django_db
def test_what_an_unfinished_import_has_written_stays_out():
    cast = Cast()
    cast.rank({("rose", "one"): "a"}, fetch=False)
    cast.grade("rose", {"a": 1})
    cast.load("query,engine,document,judge,grade,rank", [("lily", "two", "b", "second", 1, 1)])
    cast.load("query,engine,document", [("lily", "one", "c")])
    Batch.objects.filter(id=cast.study.batches.latest("id").id).update(ready=False)
    copy = imported(packed(cast))
    assert list(copy.study.documents.order_by("id").values_list("name", flat=True)) == ["a", "b"]


@pytest.mark.django_db
def test_a_killed_import_is_never_seen_keeps_no_name_and_is_swept(monkeypatch):
    def killed(stage):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(staging.Stage, "move_files_in", killed)
        patch.setattr(reading, "discard", lambda studies: None)
        imported(VERSION_1.read_bytes())
    assert Document.with_unready.filter(status="pending").exists()
    assert not Study.objects.exists() and not due().exists() and not waiting(list(Stage)).exists()

    labels = imported(VERSION_1.read_bytes()).labels()
    monkeypatch.setattr(batches, "ABANDONED_AFTER", timedelta(0))
    batches.sweep_abandoned()
    staging.sweep_arrivals()
    assert Study.with_arriving.count() == 2, "it may still be alive"
    monkeypatch.setattr(staging, "ABANDONED_AFTER", timedelta(0))
    staging.sweep_arrivals()
    assert Study.with_arriving.get().slug == "copy" and Cast.existing("copy").labels() == labels
    assert not list((archive().root / "arriving").iterdir())


@pytest.mark.django_db
def test_a_name_that_is_taken_during_the_import_refuses_it(monkeypatch):
    monkeypatch.setattr(staging.Stage, "move_files_in", lambda stage: Cast("copy"))
    with pytest.raises(Refusal, match="already exists"):
        imported(VERSION_1.read_bytes())
    assert Study.with_arriving.count() == 1 and not Document.with_unready.exists()
