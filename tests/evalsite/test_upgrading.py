"""What an earlier release stored opens whole."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from judging.scales import NAMED_SCALES
from tests.cast import Cast

FIRST_RELEASE = [("judging", "0001_initial"), ("analytics", "0001_initial")]


def store_as_the_first_release_did():
    old = MigrationExecutor(connection).migrate(FIRST_RELEASE).apps

    def add(model, **fields):
        return old.get_model("judging", model)._base_manager.create(**fields)

    store_web_results(add)
    return store_images(add)


def store_web_results(add):
    study = add("Study", slug="web", title="Web", kind="documents")
    add("Question", study=study, key="relevance", stored_scale=NAMED_SCALES["graded"].to_json())
    question = add("Question", study=study, key="snippet", stored_scale=NAMED_SCALES["snippet"].to_json())
    query, member = add("Query", study=study, text="rose"), add("Member", study=study, name="first")
    page = add("Document", study=study, name="d1", page_url="https://example.org/", status="none")
    for name in ("one", "two"):
        capture = add(
            "Capture", engine=add("Engine", study=study, name=name, colour=0), query=query, length=1
        )
        add("Result", capture=capture, rank=1, document=page, title="Rose", snippet=f"By {name}")
    add(
        "Judgement",
        question=question,
        query=query,
        member=member,
        document=page,
        answer=2,
        judged_at=timezone.now(),
    )


def store_images(add):
    study, now = add("Study", slug="old", title="Old"), timezone.now()
    question = add("Question", study=study, key="relevance", stored_scale=NAMED_SCALES["binary"].to_json())
    query, member = add("Query", study=study, text="rose"), add("Member", study=study, name="first")
    engine = add("Engine", study=study, name="one", colour=0)
    capture = add("Capture", engine=engine, query=query, length=3)
    documents = [
        add("Document", study=study, name=f"p{n}", status="ok", width=9, height=9, group=n) for n in range(3)
    ]
    for rank, document in enumerate(documents, start=1):
        add("Result", capture=capture, rank=rank, document=document)
    where = {"question": question, "query": query, "member": member}
    grid = add("Grid", **where, documents=[each.id for each in documents], revision=4, leased_until=now)
    add("Judgement", **where, grid=grid, document=documents[0], answer=1, revision=4, judged_at=now)
    add("Judgement", **where, document=documents[1], answer=0, purpose="adjudication", judged_at=now)
    add("Workload", question=question, query=query, version=query.version, data=b"of another layout")
    return grid.key


@pytest.mark.django_db(transaction=True)
def test_a_study_of_the_first_release_keeps_its_labels_and_its_open_grid():
    try:
        key = store_as_the_first_release_did()
    finally:
        call_command("migrate", verbosity=0)
    cast = Cast.existing("old")
    assert (cast.labels(), cast.study.overlap_percent) == ({"p0": 1, "p1": 0}, 100)
    judge = cast.judge("first")
    grid = judge.revisit({"id": key})
    items = cast.items(grid)
    assert judge.save(grid, {items["p0"]: 0, items["p2"]: 1}, 3, done=True).json()["stale"] == [items["p0"]]
    assert (cast.figure("P@3")["value"], judge.standing()) == (pytest.approx(2 / 3), (2, 0, "done"))

    web = Cast.existing("web", "snippet")
    web.load("query,engine,document,title,snippet", [("rose", "three", "d1", "Rose", "By two")])
    assert [row["value"] for row in web.report("Gain@1")] == [1, 1, 1]
    assert web.study.documents.values_list("kind", "status").get(name="d1") == ("page", "pending")
