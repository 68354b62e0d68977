import json
import subprocess
import sys

import pytest

from engines.refusal import Refusal
from tests.analytics.analysing import command, find, pick, scored
from tests.cast import Cast

pytestmark = pytest.mark.django_db

TEN_WORDS = " ".join("abcdefghij")
QUERIES = {TEN_WORDS: ("Plants", 1), "red rose": ("Plants", 4), "rose": ("Logos", 9), "a  logo": ("", 6)}


@pytest.fixture
def cast():
    cast = Cast()
    cast.load("query,topic", [(text, topic) for text, (topic, _) in QUERIES.items()])
    return scored(cast, {(text, "one"): top for text, (_, top) in QUERIES.items()}, [("rose", "one0")])


def lines(cast, **options):
    return find("measures", cast, measure="P@10", **options).sheets[0].data()


def test_length_is_in_words_and_in_numeric_order(cast):
    assert [pick(line, "length", "value", "queries") for line in lines(cast, by="Length")] == [
        ("1", 0.8, 1),
        ("2", 0.5, 2),
        ("10", 0.1, 1),
    ]
    groups = [(line["topic"].lower(), line["length"]) for line in lines(cast, by="topic,length")]
    assert groups == [("plants", "2"), ("plants", "10"), ("logos", "1"), ("", "2")]


def test_a_researchers_own_length_wins(cast):
    cast.load("query,length", [("rose", "short"), ("red rose", "long")])
    assert [line["length"] for line in lines(cast, by="length")] == ["", "long", "short"]


def test_conditions_ignore_case_and_name_what_is_known(cast):
    assert lines(cast, where=["TOPIC = pLANTS "])[0]["value"] == 0.25
    assert lines(cast, where=["topic=plants", "length=2"])[0]["value"] == 0.4
    assert lines(cast, where=["topic=(none)"]) == lines(cast, where=["topic="])
    for where, message in (
        (["colour=red"], "no facet “colour”. This study has: topic, length"),
        (["topic=cats"], r"(?i)has: plants, logos, \(none\)"),
        (["length=3"], "has: 1, 2, 10"),
        (["plants"], "a facet and its value"),
        (["length=1", "length=2"], "Choose one"),
    ):
        with pytest.raises(Refusal, match=message):
            lines(cast, where=where)


def test_the_command_prints_the_reports_rows_unchanged(cast, monkeypatch):
    asked = ["report", "study", "--by", "engine,topic", "--measure", "P@5,AP", "--format", "json"]
    assert (
        command(monkeypatch, *asked).stdout
        == json.dumps(cast.report("P@5,AP", "engine,topic"), indent=1) + "\n"
    )
    assert "provisional, 90% judged" in command(monkeypatch, "report", "study", "--where", "length=1").stdout
    overall = command(monkeypatch, "report", "study", "--by", "", "--format", "csv").stdout
    assert overall.startswith("measure,value,judged,high,estimate,provisional,ci_low,ci_high,queries,")
    Cast("empty")
    assert json.loads(command(monkeypatch, "report", "empty", "--format", "json").stdout) == []


@pytest.mark.parametrize("by", ["engine,length", "topic", "engine,query"])
def test_each_figure_links_to_its_queries(cast, by):
    researcher = cast.researcher()
    page = researcher.page("analyses/measures", data={"by": by, "measure": "P@10"})
    findings = page.context["findings"]
    sheet = findings.sheets[0]
    link = next(column.link for column in sheet.columns if column.name == "value")
    for line in sheet.lines:
        behind = researcher.browser.get(link(line)).context
        if "query" in by:
            assert behind["query"].text == line["query"]
        else:
            assert (len(behind["lines"]), behind["means"][0].value) == (
                line["queries"],
                f"{line['value']:.1%}",
            )
    for chart in findings.charts:
        bars = chart.figure()["data"][-1]
        assert (bars["y"], bars["customdata"]) == (
            [line["value"] for line in sheet.lines],
            [*map(link, sheet.lines)],
        )
    assert len(findings.charts) == ("query" not in by)


def test_the_command_loads_nothing_heavy(tmp_path):
    loading = "from evalsite.start import load_django; load_django(); import analytics.measured, sys"
    done = subprocess.run(
        [sys.executable, "-c", f"{loading}; print(*sys.modules)"],
        env={"EVALSITE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert not {"scipy", "pydantic", "analytics.charts"} & {*done.stdout.split()}
