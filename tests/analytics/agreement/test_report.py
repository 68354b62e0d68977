"""The command and the endpoint."""

import csv
import io
import json
from random import Random

import krippendorff
import pytest

from analytics.agreement.report import Agreement
from analytics.tables.judges import statistics_sheet
from judging.members import find_member, set_counted
from tests.cast import Cast
from tests.real_data import real_data

STATISTICS = ["raw_agreement", "fleiss_kappa", "gwet_ac1", "alpha_nominal", "alpha_ordinal", "alpha_interval"]


def ask(cast, **parameters):
    return cast.researcher().script.get(f"/api/v1/studies/{cast.slug}/agreement", parameters)


def grade(cast, query, **judges):
    for judge, grades in judges.items():
        cast.grade(query, {f"d{n}": each for n, each in enumerate(grades) if each is not None}, judge)


def read(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("table", "items", "judges"), [("krippendorff2011", 11, 4), ("fleiss1971", 30, 6)])
def test_the_textbook_values_through_the_commands(installation, table, items, judges):
    folder = real_data("agreement/textbook")
    rows = [
        {"query": "all", "document": row["item"], "judge": row["judge"], "grade": row["label"]}
        for row in read(folder / table / "labels.csv")
    ]
    installation.run("create", "book", "--scale", "1,2,3,4,5")
    installation.run("import", "book", installation.write_csv("grades.csv", rows))
    found = json.loads(installation.run("agreement", "book", "--format", "json"))
    assert (found["items"], found["judges"], len(found["pairs"])) == (
        items,
        judges,
        judges * (judges - 1) / 2,
    )
    expected = {
        row["statistic"]: float(row["recomputed"])
        for row in read(folder / "expected.csv")
        if row["table"] == table and row["statistic"] != "alpha_ratio"
    }
    assert expected and {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_the_example_in_the_manual_in_every_format(installation):
    grades = {"=first": [1, 1, 1, 1, 1, 1, 0, 0, 1, 0], "second": [1, 1, 1, 1, 1, 1, 0, 0, 0, 1]}
    rows = [
        {"query": "rose", "document": f"d{number}", "judge": judge, "grade": each}
        for judge in grades
        for number, each in enumerate(grades[judge])
    ]
    installation.run("create", "study")
    installation.run("import", "study", installation.write_csv("grades.csv", rows))

    def table(*options):
        return list(
            csv.DictReader(io.StringIO(installation.run("agreement", "study", "--format=csv", *options)))
        )

    found = json.loads(installation.run("agreement", "study", "--format", "json"))
    assert [round(found[name], 3) for name in STATISTICS] == [0.8, 0.524, 0.655, 0.548, 0.548, 0.548]
    rose, overall = table("--by", "query")
    assert (rose["query"], overall["query"], float(rose["gwet_ac1"])) == ("rose", "(all)", found["gwet_ac1"])
    (pair,) = table("--only", "pairs")
    assert (pair["a"], json.loads(pair["confusion"])) == ("'=first", [[2, 1], [1, 6]])
    printed = installation.run("agreement", "study")
    assert "0.655" in printed and "80.0% of 10" in printed
    refused = installation.attempt("agreement", "study", "--by", "colour")
    assert (refused.returncode, refused.stdout) == (1, "") and "“colour”" in refused.stderr


@pytest.mark.django_db
def test_each_facet_value_has_the_figures_of_its_own_queries():
    cast, random = Cast(scale="graded"), Random(0)
    queries = [("rose", "plants", ""), ("acme", "logos", ""), ("fern", "plants", ""), ("lone", "", "")]
    cast.load("query,topic,excluded", [*queries, ("gone", "people", "ambiguous")])
    tables = {
        query: {judge: [random.choice([0, 1, 2, 3, 3]) for _ in range(15)] for judge in "abc"}
        for query in ("rose", "acme", "fern", "gone")
    }
    for query, table in tables.items():
        grade(cast, query, **table)
    grade(cast, "lone", a=[1, 0])

    def expected(*names):
        table = [[each for name in names for each in tables[name][judge]] for judge in "abc"]
        return pytest.approx(krippendorff.alpha(table, level_of_measurement="ordinal"))

    found = ask(cast, by="Topic").json()
    assert (found["items"], found["alpha_ordinal"]) == (45, expected("rose", "acme", "fern"))
    assert found["alpha_ordinal_ci_low"] < found["alpha_ordinal"] < found["alpha_ordinal_ci_high"]
    assert [(group["by"], group["items"], group["alpha_ordinal"]) for group in found["groups"]] == [
        ({"topic": "plants"}, 30, expected("rose", "fern")),
        ({"topic": "logos"}, 15, expected("acme")),
        ({"topic": ""}, 0, None),
    ]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("judges", "reason", "pair_reasons"),
    [
        ({}, "two judges", []),
        ({"a": [1, 0], "b": [None, None, 1, 0]}, "two judges", ["not graded the same item"]),
        ({"a": [1, 0], "b": ["cannot", "cannot", 1]}, "two judges", ["not graded the same item"]),
        ({"a": [1, 1], "b": [1, 1]}, "same grade", ["a and b gave one grade throughout"]),
        ({"a": [1, 1], "b": [0, 0]}, "Each judge", ["a and b gave one grade throughout"]),
        ({"a": [1], "b": [0]}, "Each judge", ["a and b gave one grade throughout"]),
    ],
)
def test_no_shared_items_or_no_variation_gives_null_and_the_reason(judges, reason, pair_reasons):
    cast = Cast()
    grade(cast, "rose", **judges)
    found = ask(cast).json()
    assert [found[name] for name in STATISTICS] == [None] * 6 and reason in found["reason"]
    for pair, why in zip(found["pairs"], pair_reasons, strict=True):
        assert (pair["raw_agreement"], pair["kappa"], pair["weighted_kappa"]) == (None, None, None)
        assert why in pair["reason"]
    for row in found["judge_quality"]:
        assert (row["others_agreement"], row["others_kappa"]) == (None, None)
        assert ("one grade throughout" if found["items"] else "none of") in row["others_reason"]


@pytest.mark.django_db
def test_where_one_judge_alone_varies_the_textbook_values_come_with_a_caveat():
    cast = Cast()
    grade(cast, "rose", a=[1] * 100, b=[0] + [1] * 99)
    found = ask(cast).json()
    assert (found["alpha_nominal"], found["reason"]) == (pytest.approx(0), None)
    assert found["gwet_ac1"] == pytest.approx((0.99 - 0.00995) / (1 - 0.00995))
    assert "Only one judge" in found["caveat"] and found["caveat"] in cast.researcher().page("agreement").text
    row = found["judge_quality"][1]
    assert (row["others_agreement"], row["others_kappa"]) == (0.99, None)
    assert row["others_reason"].startswith("The others gave one grade")
    grade(cast, "rose", a=[0])
    assert ask(cast).json()["caveat"] is None


@pytest.mark.django_db
def test_unblinded_votes_on_shared_items_are_counted_in_a_note():
    cast = Cast()
    rows = [("rose", f"d{n}", judge, n % 2, judge == "b") for n in range(20) for judge in "ab"]
    cast.load("query,document,judge,grade,unblinded", [*rows, ("rose", "lone", "b", 1, True)])
    found = ask(cast).json()
    assert (found["votes_unblinded"], found["alpha_nominal"]) == (20, 1)
    assert "20 unblinded votes" in found["notes"][0]
    assert found["notes"][0] in cast.researcher().page("agreement").text


@pytest.mark.django_db
def test_pairs_and_judges_can_be_joined_and_keep_their_kind():
    cast = Cast()
    rows = [("rose", "d", "a", 1, "person", True), ("rose", "d", "m", 1, "model", True)]
    cast.load("query,document,judge,grade,judge_kind,counted", rows)
    found = ask(cast).json()
    (pair,) = found["pairs"]
    sides = [(pair[side], pair[f"{side}_kind"]) for side in "ab"]
    assert sides == [(row["judge"], row["kind"]) for row in found["judge_quality"]]
    assert sides == [("a", "person"), ("m", "model")]


@pytest.mark.django_db
def test_a_facet_named_like_a_figure_gets_a_column_of_its_own():
    cast = Cast()
    cast.load("query,items,facet_items", [("rose", "few", "other")])
    grade(cast, "rose", a=[1, 0], b=[1, 0])
    row = statistics_sheet(Agreement.of(cast.question, "items,facet_items")).data()[0]
    assert (row["facet_facet_items"], row["facet_items"], row["items"]) == ("few", "other", 2)


@pytest.mark.django_db
def test_a_pair_names_the_judge_who_gave_one_grade_throughout():
    cast = Cast()
    grade(cast, "rose", varied=[1, 0, 1, 1], constant=[1, 1, 1, 1, 0])
    (pair,) = ask(cast).json()["pairs"]
    assert (pair["raw_agreement"], pair["kappa"], pair["confusion"]) == (0.75, None, [[0, 1], [0, 3]])
    assert pair["reason"].startswith("constant gave one grade")


@pytest.mark.django_db
def test_a_judge_who_is_left_out_leaves_the_statistics_and_keeps_their_row():
    cast = Cast()
    grade(cast, "rose", a=[1, 0, 1, 0], b=[1, 0, 1, 0], contrary=[0, 1, 0, 0])
    assert ask(cast).json()["fleiss_kappa"] < 0
    set_counted(find_member(cast.study, "contrary"), False, by=None)
    found = ask(cast).json()
    assert (found["fleiss_kappa"], found["judges"], len(found["pairs"])) == (1, 2, 1)
    assert [(row["judge"], row["counted"], row["others_agreement"]) for row in found["judge_quality"]] == [
        ("a", True, 1),
        ("b", True, 1),
        ("contrary", False, 0.25),
    ]


@pytest.mark.django_db
def test_a_crowd_lists_only_the_pairs_that_share_items():
    cast = Cast()
    cast.load("query,document,judge,grade", [("rose", f"d{n // 2}", f"j{n}", n % 2) for n in range(60)])
    assert [(pair["a"], pair["b"]) for pair in ask(cast).json()["pairs"]] == [
        (f"j{n}", f"j{n + 1}") for n in range(0, 60, 2)
    ]


@pytest.mark.django_db
@pytest.mark.parametrize("parameters", [{"by": "engine"}, {"by": "colour"}, {"question": "snippet"}])
def test_the_endpoint_names_what_it_refuses(parameters):
    reply = ask(Cast(), **parameters)
    assert reply.status_code == 400 and next(iter(parameters.values())) in reply.json()["detail"]


@pytest.mark.django_db
def test_a_judge_may_not_ask():
    assert Cast().judge("curious").script.get("/api/v1/studies/study/agreement").status_code == 404
