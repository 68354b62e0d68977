import csv
import io
import json

import openpyxl
import pytest
from click.testing import CliRunner

from analytics.chart_notes import coverage_note
from analytics.pages.tables import TABLES
from evalsite.cli import evalsite
from judging.design.features import add_features
from judging.design.screen import start_screen
from tests.analytics.test_pages import cast  # noqa: F401
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.text)))


def command(*arguments):
    done = CliRunner().invoke(evalsite, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_every_table_is_offered_on_its_page_and_is_the_same_in_csv_and_xlsx(cast):  # noqa: F811
    start_screen(cast.study, by=None)
    cast.study.engines.create(name="web", colour=2, screens=True)
    add_features(cast.study, ["engine", "Voice"], by=None)
    researcher = cast.researcher()
    pages = ["dashboard", "dashboard/queries", "agreement", "agreement/winners", "judges/quality"]
    pages += ["duplicates/repeats", "queries/cells", "queries/screen", "results/features"]
    offered = "".join(researcher.page(page).text for page in pages)
    for name in TABLES:
        assert f"tables/{name}.tex" in offered
        header, *rows = csv.reader(io.StringIO(researcher.page(f"tables/{name}.csv").text))
        book = openpyxl.load_workbook(io.BytesIO(researcher.page(f"tables/{name}.xlsx").content))
        titles, *cells = book.worksheets[0].values
        assert list(titles) == header and len(set(header)) == len(header) and len(cells) == len(rows) > 0
        for text, cell in zip(rows[-1], cells[-1], strict=True):
            if text.replace(".", "").lstrip("-").isdigit():
                assert cell == pytest.approx(float(text)), name
        assert r"\bottomrule" in researcher.page(f"tables/{name}.tex").text


def test_a_file_keeps_the_pages_filters_and_a_provisional_figure_its_coverage(cast):  # noqa: F811
    researcher = cast.researcher()
    (one, two) = rows_of(researcher.page("tables/by-query.csv?f.topic=logos&measure=P@4"))
    assert (one["query"], one["value"], one["judged"], two["value"]) == ("acme", "0.25", "0.25", "0.0")
    for path in ("tables/by-query.tex?", "analyses/measures?download=tex&"):
        latex = researcher.page(f"{path}f.topic=logos&measure=P@4").text
        assert r"25.0\% & provisional, 25\% judged" in latex and "Only the queries with topic=logos" in latex
    assert "no ambiguity screen" in researcher.page("tables/screen.csv", follow=True).text
    assert researcher.page("tables/dashboard.ods").status_code == 404


def test_pooling_counts_and_confusion_matrices_download(cast):  # noqa: F811
    researcher = cast.researcher()
    (pooled,) = rows_of(researcher.page("tables/pooling.csv"))
    assert (pooled["results"], pooled["items"]) == ("16", "12")
    for judge, grades in (("Ann", (1, 1, 1, 0)), ("Bob", (1, 0, 0, 0))):
        cast.grade("acme", dict(zip("wxyz", grades, strict=True)), judge=judge)
    a, b = (cast.study.members.get(name=name).id for name in ("Ann", "Bob"))
    rows = rows_of(researcher.page(f"agreement/pair?a={a}&b={b}&download=csv"))
    assert [(row["grade"], row["0"], row["1"]) for row in rows] == [("0", "1", "0"), ("1", "2", "1")]
    assert rows_of(researcher.page(f"judges/{a}/quality?table=others&download=csv")) == rows
    assert "table=others&amp;download=tex" in researcher.page(f"judges/{a}/quality").text


def test_a_saved_chart_has_the_coverage_of_its_own_figures(cast):  # noqa: F811
    page = cast.researcher().page("dashboard?measure=P@4")
    shares = [row["judged"] for row in cast.report("P@4", by="engine,topic")]
    assert f"Provisional: {min(shares):.0%} to {max(shares):.0%} judged" in page.context["charts"][0]["note"]
    waiting = {"provisional": True, "judged": 1.0, "queries_unjudged": 2}
    assert coverage_note([waiting]) == "Provisional: 100% judged, up to 2 queries to come."


def test_a_download_is_the_whole_table_and_not_one_page():
    many = Cast()
    many.load("query,engine,document", [(f"q{n}", "one", "a") for n in range(130)])
    many.load("query,document,judge,grade", [(f"q{n}", "a", "first", 1) for n in range(130)])
    researcher, path = many.researcher(), "analyses/measures?by=query&measure=P@1&table=measures&page=2"
    assert len(researcher.page(path).context["sheets"][0]["rows"]) == 30
    assert len(rows_of(researcher.page(f"{path}&download=csv"))) == 130
    assert len(rows_of(researcher.page("tables/by-query.csv?page=2"))) == 130


def test_a_refused_option_is_named_and_stays_in_the_form(cast):  # noqa: F811
    page = cast.researcher().page("analyses/how-many?pages=99&cls=x")
    assert "pages: Input should be less than or equal to 25." in page.text and 'value="99"' in page.text


def test_a_command_writes_the_format_that_its_files_name_asks_for(cast, tmp_path):  # noqa: F811
    assert command("agreement", "study", "--only", "pairs", "-o", tmp_path / "pairs.xlsx") == ""
    header, row = openpyxl.load_workbook(tmp_path / "pairs.xlsx").worksheets[0].values
    assert dict(zip(header, row, strict=True))["raw_agreement"] == pytest.approx(5 / 6)
    command("compare", "study", "--format", "json", "-o", tmp_path / "pairs.txt")
    assert (tmp_path / "pairs.txt").read_text() == command("compare", "study", "--format", "json")
    assert json.loads((tmp_path / "pairs.txt").read_text())[0]["a"] == "one"
    command("cells", "study", "-o", tmp_path / "cells.txt")
    assert (tmp_path / "cells.txt").read_text() == command("cells", "study")
    CliRunner().invoke(evalsite, ["compare", "nowhere", "-o", str(tmp_path / "cells.txt")])
    assert "plants" in (tmp_path / "cells.txt").read_text()
