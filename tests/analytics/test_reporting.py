from datetime import UTC, datetime

import pytest
from selectolax.lexbor import LexborHTMLParser

from analytics.analyses.scope import Scope
from analytics.reporting import html_report
from evalsite.demo.load import _load_thesis
from judging.design.features import add_features
from judging.models import Connection
from judging.queries import mark_unblinded
from judging.studies import find_study
from tests.analytics.test_downloads import command
from tests.analytics.test_pages import MARKUP, cast  # noqa: F401
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def read(study, **scope):
    page = LexborHTMLParser(html_report(study, Scope(**scope)))
    return page, " ".join(each.text() for each in page.css(".methods p"))


def texts(page, selector):
    return [each.text() for each in page.css(selector)]


def test_the_report_of_imported_grades_claims_no_grids(cast):  # noqa: F811
    add_features(cast.study, ["Voice"], by=None)
    page, methods = read(cast.study)
    for fact in (
        "We used 2 queries. By topic: plants (1) and logos (1).",
        "By popularity: popular (1) and none given (1).",
        "one gave 2 lists of 4 results, imported from files on",
        "16 results came to 12 distinct items, of which 7 have a label",
        "2 judges gave 13 grades to 7 items. Of the graded items, 6 (85.7%) had two or more judges.",
        "All answers were imported",
        "1 item is still disputed",
        "paired randomisation test",
    ):
        assert fact in methods
    assert not [word for word in ("grid", "gold", "adjudicat", "practice", "requested") if word in methods]
    assert {"Measures", "Compare engines", "Agreement"} <= set(texts(page, "h3"))
    assert not {"Reasons", "Query words", "Images on the page", "Known items"} & set(texts(page, "h3"))
    assert "provisional" in texts(page, ".caveats")[0] and "Voice" in texts(page, "td")
    assert all("% judged" in figure for figure in texts(page, "figure"))
    assert len(page.css("figure svg")) == len(page.css("figure")) > 3
    assert f"{cast.report('P@4')[0]['value']:.1%}" in texts(page, "td")

    narrowed, methods = read(cast.study, where=["topic=logos"])
    assert (
        "1 query, chosen from the study’s 2" in methods and "No item was graded by more than one" in methods
    )
    assert "Only the queries with topic=logos." in texts(narrowed, ".caveats p")


def test_the_methods_follow_the_record_and_hold_no_secret():
    own = Cast(title=MARKUP, note=MARKUP, overlap=3)
    own.load(
        "query,topic,excluded", [("rose", MARKUP, ""), ("fern", "猫🐈", ""), ("jaguar", "", "ambiguous")]
    )
    own.rank({(query, MARKUP): "abcd" for query in ("rose", "fern")})
    engine = own.study.engines.get()
    Connection.objects.create(
        engine=engine, adapter="searxng", settings={"safe": "now"}, secrets={"key": "SECRET"}
    )
    engine.captures.update(
        run=own.study.runs.create(),
        captured_at=datetime(2015, 3, 4, tzinfo=UTC),
        settings={"safe": "strict", "address": "https://user:SECRET@host/"},
    )
    blind, informed = own.judge("SECRET-name"), own.researcher()
    own.study.members.filter(id=blind.member.id).update(participant="SECRET-id")
    mark_unblinded(informed.member, [own.study.queries.get(text="rose").id])
    for person in (blind, informed):
        person.judge_all(lambda name: int(name < "c"))
    own.gild("rose", {"a": 1})
    own.grade("fern", {"a": 0}, judge="careless")
    own.study.members.filter(name="careless").update(counted=False)

    page, methods = read(own.study)
    for fact in (
        "1 further query was excluded",
        "requested by Evalsite on 4 March 2015 (safe: strict)",
        "2 judges gave 16 grades to 8 items. Each graded item had 2 judges.",
        "The grades of 1 other judge were left out",
        "All answers were given in grids",
        "4 (25.0%) were not blind",
        "The label of 1 item was set as gold,",
    ):
        assert fact in methods
    assert not [word for word in ("imported", "hidden as checks", "randomisation") if word in methods]
    assert "SECRET" not in page.html and texts(page, "h1") == [MARKUP] and "猫🐈" in texts(page, "svg text")
    assert not page.css("script, b, img, a, iframe, [src]") and "Excluded: jaguar (ambiguous)" in page.html


def test_published_counts_and_an_empty_study_invent_nothing(tmp_path):
    _load_thesis()
    page, methods = read(find_study("demo-thesis"))
    assert "rebuilt from published counts" in methods and "judges" not in methods and "Pooled" not in methods
    assert "Precision by rank" not in texts(page, "figcaption")
    empty = Cast(kind="documents")
    command("paper", "study", "-o", tmp_path / "report.html")
    assert "Nothing has been graded yet." in (tmp_path / "report.html").read_text()
    reply = empty.researcher().page("report.html")
    assert reply["Content-Disposition"] == 'attachment; filename="study-report.html"'
    assert texts(LexborHTMLParser(reply.text), "h2") == ["Pages"]


def test_no_number_of_judges_is_claimed_for_a_file_that_names_none():
    own = Cast()
    own.rank({("rose", "one"): "ab"})
    own.load("query,document,grade", [("rose", "a", 1), ("rose", "b", 0)])
    methods = read(own.study)[1]
    assert "files that name no judge gave 2 grades to 2 items" in methods
    assert "1 judge" not in methods and "more than one judge" not in methods
    own.grade("rose", {"a": 1}, judge="Ann")
    methods = read(own.study)[1]
    assert "1 judge and files that name no judge gave 3 grades" in methods and "1 item had two" in methods
