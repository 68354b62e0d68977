import json

import pytest
from click.testing import CliRunner
from django.test import Client

from evalsite.cli.importing import import_
from judging.accounts import owner_account, owner_token
from judging.studies import asked_questions
from tests.cast import Cast
from tests.judging.design.captured import capture


def created(start, **fields):
    browser = Client()
    browser.get(f"/owner/{owner_token(owner_account())}")
    browser.post("/new", {"title": "Study", "start": start, "scale": "0,1,2", "overlap": 2, **fields})
    return Cast.existing("study")


def steps(researcher):
    context = researcher.page("").context
    return context["upcoming"].title, {step.title: step.state for step in context["steps"]}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("start", "kind", "depth", "scales"),
    [
        ("images", "images", 100, {"relevance": (0, 1, 2)}),
        ("documents", "documents", 10, {"snippet": (0, 1, 2), "relevance": (0, 1, 2)}),
        ("thesis", "images", 100, {"screen": (0, 1), "relevance": (0, 1)}),
        ("graded-web", "documents", 10, {"snippet": (0, 1, 2), "relevance": (0, 1, 2, 3)}),
    ],
)
def test_each_start_sets_up_its_questions_and_its_pages_open(start, kind, depth, scales):
    cast = created(start)
    study, researcher = cast.study, cast.researcher()
    assert (study.kind, study.depth, study.overlap) == (kind, depth, 2)
    assert {question.key: question.scale.values for question in asked_questions(study)} == scales
    assert bool(study.guidelines) == (start != kind)
    for path in ("patterns", "popularity", "screen", "cells"):
        assert researcher.page(f"queries/{path}").status_code == 200
    assert ("Judges per page" in researcher.page("settings").text) == (kind == "documents")


@pytest.mark.django_db
def test_the_overview_of_a_web_study_counts_snippets_and_pages():
    cast = created("graded-web", guidelines="Our own.")
    researcher = cast.researcher()
    cast.load("query", [("rose",)])
    assert (cast.study.guidelines, steps(researcher)[0]) == ("Our own.", "Queries")
    rows = [("rose", engine, "d1", "Rose", f"By {engine}", "") for engine in ("one", "two")]
    cast.load("query,engine,document,title,snippet,page_url", rows)
    cast.grade("rose", {"d1": 3})
    upcoming, states = steps(researcher)
    assert (upcoming, states["Queries"]) == ("Judging", "1 of 20 queries")
    assert states["Judging"] == "0 of 2 snippets and 1 of 1 page labelled, 4 judgements to go"


@pytest.mark.django_db
def test_the_screen_comes_before_the_results_but_can_be_passed_over():
    cast = created("thesis")
    researcher = cast.researcher()
    capture(cast, "web", {"rose": 2000}, length=10)
    upcoming, states = steps(researcher)
    assert (upcoming, states["Screen"]) == ("Screen", "1 undecided")
    cast.rank({("rose", "one"): "a"})
    upcoming, states = steps(researcher)
    assert (upcoming, states["Results"]) == ("Judges", "1 result from 1 engine")


def test_a_query_set_is_designed_from_the_command_line(installation):
    def rows(*arguments):
        return json.loads(installation.run(*arguments, "--format", "json"))

    assert (
        "its own scale" in installation.attempt("create", "s", "--template=thesis", "--scale=binary").stderr
    )
    installation.run("create", "s", "--template", "thesis")
    parts = installation.write_csv(
        "parts.csv", [{"name": "Puma", "hits": 550}, {"name": "Nike", "hits": 200}]
    )
    installation.run("patterns", "s", parts, "--topic", "logos")
    derived = rows("popularity", "s", "--topic", "logos", "--bands", ",550,")
    assert [(row["query"], row["popularity"]) for row in derived] == [
        ("Puma logo", "less popular"),
        ("Nike logo", "less popular"),
    ]
    judged = [
        {"query": query, "engine": "web", "rank": rank, "document": rank, "grade": int(rank <= about_it)}
        for query, about_it in (("Puma logo", 7), ("Nike logo", 8))
        for rank in range(1, 11)
    ]
    installation.run("import", "s", installation.write_csv("web.csv", judged), "--question", "screen")
    assert [(row["yes"], row["verdict"]) for row in rows("screen", "s", "--apply")] == [
        (7, "drop"),
        (8, "keep"),
    ]
    assert list(rows("cells", "s")[-1].values()) == ["logos", "less popular", 10, 1, 0, 0, 1]


@pytest.mark.django_db
def test_an_import_for_the_screen_starts_it_unless_it_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("evalsite.start.start", lambda: None)  # Django runs already
    cast, table = Cast(), tmp_path / "web.csv"
    for rank, asked in [("first", ["relevance"]), ("1", ["screen", "relevance"])]:
        table.write_text(f"query,engine,rank,document\nrose,web,{rank},d1\n")
        CliRunner().invoke(import_, ["study", str(table), "--question", "screen"])
        assert [question.key for question in asked_questions(cast.study)] == asked
    assert cast.study.engines.get().screens
