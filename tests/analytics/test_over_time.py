import json
from random import Random

import numpy as np
import pytest
from scipy import stats

from analytics.history import reading
from analytics.history.reading import Kept
from analytics.history.rounds import rounds_of
from engines.listing import SearchFailed
from engines.refusal import Refusal
from judging.capturing.runs import retry_run
from judging.queries import change_query
from judging.studies import change_study
from tests.analytics.analysing import command, find, pick
from tests.analytics.test_repeats import rbo_by_definition
from tests.cast import Cast, picture
from tests.judging.capturing.conftest import lab  # noqa: F401

pytestmark = pytest.mark.django_db

DAY = 86_400


def listed(cast, lists, engine="one"):
    cast.load(
        "query,engine,document", [(query, engine, name) for query, names in lists.items() for name in names]
    )


def rounds(cast, **options):
    return find("over-time", cast, **options).sheets[0].data()


@pytest.fixture
def generated():
    """Three rounds of nine queries, and a grade for every document."""
    chance, cast = Random(2), Cast()
    names, queries = [f"d{n}" for n in range(16)], [f"q{n}" for n in range(9)]
    history = [{query: chance.sample(names, chance.randint(4, 12)) for query in queries} for _ in range(3)]
    listed(cast, history[1], "another")
    for lists in history:
        listed(cast, lists)
    grades = {(query, name): chance.randint(0, 1) for query in queries for name in names}
    cast.load("query,document,grade", [(*key, grade) for key, grade in grades.items()])
    return cast, history, grades


def test_rounds_equal_plain_arithmetic_and_scipy(generated, monkeypatch):
    cast, history, grades = generated
    tops = [
        [sum(grades[query, name] for name in names[:8]) for query, names in each.items()] for each in history
    ]
    lines = json.loads(
        command(monkeypatch, "over-time", "study", "--measure", "P@8", "--format", "json").stdout
    )
    assert [line["value"] for line in lines] == pytest.approx(np.mean(tops, axis=1) / 8)
    assert pick(lines[0], "engine", "round", "jaccard", "judged") == ("one", 1, None, 1)
    for line, before, now in zip(lines[1:], history, history[1:], strict=False):
        pairs = [(before[query][:8], now[query][:8]) for query in now]
        assert line["jaccard"] == pytest.approx(np.mean([len({*a} & {*b}) / len({*a, *b}) for a, b in pairs]))
        assert line["rbo"] == pytest.approx(np.mean([rbo_by_definition(a, b) for a, b in pairs]))
    (change,) = find("over-time", cast, measure="P@8").sheet("change").data()
    differences = np.subtract(tops[2], tops[0])
    exact = stats.permutation_test((differences,), np.mean, permutation_type="samples").pvalue
    assert pick(change, "difference", "p_randomisation") == pytest.approx((differences.mean() / 8, exact))
    for consensus in ("median", "dawid-skene"):
        today = find("measures", cast, measure="nDCG@5", consensus=consensus).sheets[0].data()[1]
        latest = rounds(cast, measure="nDCG@5", consensus=consensus, first=2)[-1]
        assert pick(latest, "value", "ci_low", "ci_high") == pick(today, "value", "ci_low", "ci_high")


def test_old_lists_are_read_in_bulk_and_again_only_where_a_query_changed(
    generated, django_assert_max_num_queries
):
    cast, history, grades = generated
    with django_assert_max_num_queries(40) as asked:
        before = rounds(cast, measure="P@1")[0]["value"]
    assert sum('"snippet_document_id"' in query["sql"] for query in asked) == 1
    reading._remembered.clear()
    with django_assert_max_num_queries(20) as asked:
        rounds(cast)
    assert not any("judging_result" in query["sql"] for query in asked)
    top = history[0]["q3"][0]
    (
        cast.grade("q3", {top: 1 - grades["q3", top]}, judge="second"),
        cast.grade("q3", {top: 1 - grades["q3", top]}),
    )
    assert rounds(cast, measure="P@1")[0]["value"] == pytest.approx(before + (1 - 2 * grades["q3", top]) / 9)


def test_what_judges_were_never_offered_bars_a_verdict_even_when_judging_is_finished():
    cast, queries = Cast(), [f"q{n}" for n in range(8)]
    listed(cast, dict.fromkeys(queries, "ab"))
    listed(cast, dict.fromkeys(queries, "ac"))
    cast.load("query,document,grade", [(query, name, 1) for query in queries for name in "ac"])
    change_study(cast.study, by=None, finished=True)
    page = cast.researcher().page("analyses/over-time", data={"measure": "P@2"})
    found = page.context["findings"]
    assert [
        pick(line, "value", "judged", "high", "never_offered", "provisional")
        for line in found.sheets[0].lines
    ] == [
        (0.5, 0.5, 1, 8, True),
        (1, 1, 1, 0, False),
    ]
    assert (
        "50.0% (50% judged)" in page.text
        and "no verdict" in page.text
        and "8 results with no label" in page.text
    )
    cast.load("query,document,grade", [(query, "b", 0) for query in queries])
    assert find("over-time", cast, measure="P@2").sheet("change").lines[0]["verdict"] == "higher"


def test_an_old_copy_of_a_judged_picture_has_its_label():
    cast = Cast()
    cast.rank({("rose", "one"): ["old"]}, {"old": picture("new", size=(192, 144))})
    cast.rank({("rose", "one"): ["new"]})
    cast.grade("rose", {"new": 1})
    assert [pick(line, "value", "jaccard") for line in rounds(cast, measure="P@1")] == [(1, None), (1, 1)]


def test_an_old_snippet_keeps_its_own_grade():
    cast = Cast(kind="documents")
    for text in ("", "About roses"):
        pages = [("https://a.invalid/", "Rose", text), ("https://b.invalid/", "Thorn", "Sharp")]
        cast.load("query,engine,page_url,title,snippet", [("rose", "one", *page) for page in pages])
    snippet = cast.study.documents.get(text="About roses").name
    Cast.existing("study", "snippet").grade("rose", {snippet: 2})
    lines = rounds(cast, measure="Gain@1", question="snippet")
    assert [pick(line, "value", "judged") for line in lines] == [(0, 1), (1, 1)]


def test_an_import_carries_over_the_lists_that_it_left_as_they_were():
    cast = Cast()
    listed(cast, {"rose": "ab", "lily": "ab"})
    with pytest.raises(Refusal, match="No engine has two rounds"):
        rounds(cast)
    listed(cast, {"rose": "ab", "lily": "ba"})
    cast.load(
        "query,document,grade",
        [(query, name, int(name == "a")) for query in ("rose", "lily") for name in "ab"],
    )
    lines = rounds(cast, measure="P@1", engine="ONE")
    assert [pick(line, "value", "queries", "carried") for line in lines] == [(1, 2, 0), (0.5, 2, 1)]
    for options, message in (
        ({"engine": "two"}, "has: one"),
        ({"last": 3}, "rounds 1 to 2"),
        ({"first": 2}, "later"),
    ):
        with pytest.raises(Refusal, match=message):
            rounds(cast, **options)


def test_a_failed_capture_is_no_list_and_its_retry_completes_the_round(lab):  # noqa: F811
    lab.connect("a")
    lab.capture()
    lab.script["a", "lily"] = SearchFailed("Blocked")
    run = lab.start()
    lab.capture(run)
    lab.load("query,document,grade", [(query, f"a-{query}-1", 1) for query in ("rose", "tulip", "lily")])
    found = find("over-time", lab, measure="P@1")
    assert [pick(line, "value", "queries") for line in found.sheets[0].lines] == [(1, 2), (1, 2)]
    assert "Left out of every round: 1 query without a list in one or more." in found.caveats
    assert [line["value"] for line in rounds(lab, measure="P@1", missing="zero")] == pytest.approx([1, 2 / 3])
    lab.script.clear()
    lab.capture(retry_run(run, by=None))
    assert [pick(line, "queries", "carried") for line in rounds(lab, measure="P@1")] == [(3, 0), (3, 0)]

    lab.script["a", "lily"] = lab.script["a", "rose"] = SearchFailed("Blocked")
    lab.capture()
    found = find("over-time", lab)
    assert len(found.sheets[0].lines) == 2 and "under half of the queries: round 3" in found.caveats[0]
    assert [line["queries"] for line in rounds(lab, last=3)] == [1, 1, 1]
    change_query(lab.study.queries.get(text="rose"), by=None, text="red rose")
    assert [line["queries"] for line in rounds(lab, last=2)] == [2, 2]


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ([(0, "a"), (9, "b"), (10, "a"), (10.1, "b")], ["ab", "ab"]),  # pages saved one at a time
        ([(0, "ab"), (1, "a"), (5, "b")], ["ab", "a", "b"]),
        ([(0, "ab"), (0, "ab")], ["ab", "ab"]),  # two files in one import
        ([(5, "ab"), (1, "a")], ["a", "ab"]),
    ],
)
def test_imports_fall_into_rounds(imports, expected):
    dated = [(query, day * DAY) for day, queries in imports for query in queries]
    captures = [(query, Kept(id_, 1, None, at, False, "", 1)) for id_, (query, at) in enumerate(dated)]
    assert ["".join(each.lists) for each in rounds_of(tuple(captures), frozenset())] == expected
