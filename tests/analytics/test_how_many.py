import json

import pytest
from click.testing import CliRunner

from analytics.analyses.how_many import Options, find
from engines.refusal import Refusal
from evalsite.cli.forecasting import how_many
from judging.queries import change_query
from judging.studies import change_study
from tests.cast import Cast

pytestmark = pytest.mark.django_db

# Two results to a page. 1 is relevant, 0 is not, ? has no label.
USUAL = {f"usual {number}": "111000" for number in range(9)} | {"rose": "111000"}


def study_of(lists, engine="a", cast=None):
    cast = cast or Cast()
    marked = [(query, f"{engine}{at}", mark) for query in lists for at, mark in enumerate(lists[query])]
    cast.load("query,engine,document", [(query, engine, name) for query, name, _ in marked])
    cast.load("query,document,grade,judge", [(*row, "first") for row in marked if row[2] != "?"])
    return cast


def tables(cast, **options):
    findings = find(cast.study, Options(**{"pages": 3, "page_size": 2} | options))
    return {sheet.name: sheet.data() for sheet in findings.sheets}


def line_of(cast, query, **options):
    return next(line for line in tables(cast, **options)["queries"] if line["query"] == query)


def test_only_complete_fully_judged_pages_of_included_queries_train():
    cast = study_of(USUAL | {"gap": "110?00", "short": "110", "left out": "000000", "new": "??????"})
    change_query(cast.study.queries.get(text="left out"), by=None, excluded="ambiguous")
    found = tables(cast)
    pages = [(line["queries"], line["observed"], line["most_probable"]) for line in found["pages"]]
    assert pages == [(12, 2, 2), (10, 1, 1), (11, 0, 0)]
    (total,) = found["totals"]
    assert (total["queries"], total["pages"], total["most_probable"], total["mmae"]) == (12, 33, 3, 0)
    assert [(line["length"], line["queries"]) for line in found["errors"]] == [
        ("all", 12),
        ("1", 3),
        ("2", 9),
    ]
    assert "left out" not in [line["query"] for line in found["queries"]]
    assert line_of(cast, "new")["expected"] == total["expected"] == pytest.approx(3, abs=0.1)


def test_a_querys_total_starts_from_its_own_labels():
    cast = study_of(USUAL | {"gap": "111?11", "short": "111"})
    assert [line_of(cast, "rose")[name] for name in ("found", "expected", "low", "high")] == [3, 3, 3, 3]
    gap = line_of(cast, "gap")
    assert (gap["judged"], gap["found"]) == (5, 5)
    assert 5 <= gap["low"] < gap["expected"] < 6
    assert line_of(cast, "short")["expected"] > 3
    short = line_of(cast, "short", listed_only=True)
    assert (short["depth"], short["expected"], short["high"]) == (3, 3, 3)


def test_the_places_after_a_lists_end_are_not_taken_for_irrelevant_results():
    cast = study_of(dict.fromkeys(USUAL, "111111") | {"short": "???"})
    assert line_of(cast, "short", listed_only=True)["expected"] == pytest.approx(3, abs=0.1)


def test_a_disputed_result_is_open_until_judging_is_finished():
    cast = study_of(USUAL | {"argued": "111000"})
    cast.grade("argued", {"a5": 1}, judge="second")
    assert (line_of(cast, "argued")["judged"], tables(cast)["totals"][0]["pages"]) == (5, 32)
    change_study(cast.study, by=None, finished=True)
    assert (line_of(cast, "argued")["judged"], tables(cast)["totals"][0]["pages"]) == (6, 33)


def test_each_engine_has_its_own_chain_or_is_told_what_it_lacks():
    cast = study_of(dict.fromkeys(USUAL, "000011"), "b", study_of(USUAL))
    study_of({"rose": "111111"}, "c", cast)
    findings = find(cast.study, Options(pages=4, page_size=2))
    assert [line["most_probable"] for line in tables(cast)["pages"]] == [2, 1, 0, 0, 0, 2]
    assert "(c has 1)" in findings.caveats[0]
    assert "below rank 6 of a, 6 of b" in findings.caveats[1]
    assert "20 of 20 lists end above rank 8" in findings.caveats[2]
    with pytest.raises(Refusal, match=r"needs 10 queries .* of 20 in a row \(a has 0; b has 0.*top 60"):
        find(cast.study, Options())


def test_the_page_and_the_command_show_the_same_estimate():
    cast = study_of(USUAL)
    rose, researcher = cast.study.queries.get(text="rose"), cast.researcher()
    assert "There is not enough data" in researcher.page("analyses/how-many").text
    page = researcher.page(f"analyses/how-many?pages=3&page_size=2&query={rose.id}").text
    assert "expect 3 relevant images in the top 6 of a" in page
    assert "Observed and forecast: rose" in page
    chart = find(cast.study, Options(pages=4, page_size=2, query=rose.id)).charts[0].figure()
    assert {trace["name"]: trace["y"] for trace in chart["data"]}["a, observed"] == [2, 1, 0, None]
    printed = CliRunner().invoke(how_many, ["study", "--pages=3", "--page-size=2", "--format=json"])
    assert json.loads(printed.stdout) == tables(cast)["totals"]


def test_an_empty_study_says_what_is_needed():
    with pytest.raises(Refusal, match="there is no list yet"):
        find(Cast().study, Options())
