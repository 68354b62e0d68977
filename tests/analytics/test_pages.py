import csv
import html
import io
import json
import re

import krippendorff
import pytest

from evalsite.demo.load import _load_thesis
from judging.studies import find_study
from tests.cast import Cast, Person

pytestmark = pytest.mark.django_db

MARKUP = "<script>alert(1)</script><b>"


@pytest.fixture
def cast():
    cast = Cast(overlap=2)
    cast.load("query,topic,popularity", [("rose", "plants", "popular"), ("acme", "logos", "")])
    cast.rank(
        {
            (query, engine): names
            for query in ("rose", "acme")
            for engine, names in [("one", "abcd"), ("two", "dcef")]
        }
    )
    cast.grade("rose", dict(zip("abcdef", [1, 1, 1, 0, 0, 0], strict=True)))
    cast.grade("rose", dict(zip("abcdef", [1, 1, 0, 0, 0, 0], strict=True)), judge="second")
    cast.grade("acme", {"a": 1})
    return cast


def figure(page, name):
    return json.loads(
        re.search(f'<script id="figure-{name}" type="application/json">(.*?)</script>', page.text)[1]
    )


def test_each_bar_is_a_report_value_and_opens_its_own_queries(cast):
    researcher = cast.researcher()
    page = researcher.page("dashboard")
    for chart, facet in enumerate(["topic", "popularity"]):
        bars = [trace for trace in figure(page, f"facet-{chart}")["data"] if "error_y" in trace]
        assert [y for trace in bars for y in trace["y"]] == [
            row["value"] for row in cast.report("P@4", by=f"engine,{facet}")
        ]
        opened = [researcher.browser.get(link).context["lines"] for link in bars[0]["customdata"]]
        assert [[query.text for query, _ in lines] for lines in opened] == [["rose"], ["acme"]]


def test_a_provisional_figure_never_stands_alone(cast):
    page = cast.researcher().page("dashboard", query_params={"f.topic": "logos"})
    words = page.context["headline"][0][1].words
    assert (words.value, words.coverage, words.provisional) == ("25.0%", "25% judged", True)
    assert "at most 100.0%" in page.text


def test_a_live_page_is_sent_again_only_after_a_change(cast):
    researcher = cast.researcher()
    for path in ("", "results", "dashboard", "dashboard/queries", "agreement"):
        headers = {"Evalsite-Stamp": researcher.page(path).context["stamp"]}
        assert researcher.page(path, headers=headers).status_code == 204
        cast.grade("acme", {"b": 1}, judge=f"for {path}")
        assert researcher.page(path, headers=headers).status_code == 200


def test_a_query_shows_each_engines_labels_in_rank_order(cast):
    page = cast.researcher().page(f"queries/{cast.study.queries.first().id}")
    assert [[tile.label for tile in column["tiles"]] for column in page.context["columns"]] == [
        ["Relevant", "Relevant", "Disputed", "Not relevant"],
        ["Not relevant", "Disputed", "Not relevant", "Not relevant"],
    ]


def test_agreement_shows_alpha_and_the_disputed_items(cast):
    page = cast.researcher().page("agreement")
    expected = krippendorff.alpha([[1, 1, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0]], level_of_measurement="nominal")
    assert f">{expected:.3f}<" in page.text
    (image,) = page.context["images"]
    assert (image["query"].text, image["document"].name) == ("rose", "c")
    assert image["votes"] == [("first", "Relevant"), ("second", "Not relevant")]


def test_the_download_equals_the_report(cast):
    rows = list(csv.DictReader(io.StringIO(cast.researcher().page("dashboard.csv").text)))
    expected = cast.report("P@4,P@10", by="engine,topic,popularity")
    assert [float(row["value"]) for row in rows] == [row["value"] for row in expected]


def test_users_text_stays_text_on_every_page():
    cast = Cast(title=MARKUP, guidelines=MARKUP)
    cast.load(f"query,description,{MARKUP}", [(MARKUP, MARKUP, MARKUP)])
    cast.rank({(MARKUP, MARKUP): [MARKUP]})
    cast.grade(MARKUP, {MARKUP: 1}, judge=MARKUP)
    cast.grade(MARKUP, {MARKUP: 0})
    researcher, query = cast.researcher(), cast.study.queries.get().id
    paths = [
        "",
        "queries",
        f"queries/{query}",
        f"queries/{query}/edit",
        "results",
        "judges",
        "files",
        "settings",
    ]
    for path in [*paths, "dashboard", "dashboard/queries", "agreement", "judge"]:
        page = researcher.page(path)
        assert html.escape(MARKUP) in page.text and MARKUP not in page.text, path
    assert figure(researcher.page("dashboard"), "rank")["data"][0]["name"] == html.escape(MARKUP)


def test_the_thesis_shows_only_what_was_published():
    _load_thesis()
    cast = Cast.__new__(Cast)
    cast.slug = "demo-thesis"
    researcher = Person(cast, "reader", "researcher")
    page = researcher.page("dashboard")
    assert "Karapınar" in page.text
    assert page.context["measure_names"] == ["P@10", "P@30", "P@100"]
    assert "figure-rank" not in page.text
    assert "cannot be known" in researcher.page("dashboard", query_params={"measure": "P@5"}).text
    ranked = researcher.page(f"queries/{find_study(cast.slug).queries.first().id}")
    assert [column["tiles"] for column in ranked.context["columns"]] == [[], []]
    assert researcher.page("export/labels").status_code == 302
