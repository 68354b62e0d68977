import html
import json
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analytics.analyses import compare
from analytics.comparing.wording import p_text, signed
from analytics.measures import parse
from engines.refusal import Refusal
from evalsite.cli import evalsite
from judging.queries import change_query
from tests.cast import Cast

pytestmark = pytest.mark.django_db

OLD = [5, 7, 4, 8, 6, 5, 9, 3, 6, 7]
BETTER = [8, 9, 7, 9, 9, 6, 10, 7, 8, 7]
MIXED = [6, 5, 5, 8, 4, 7, 9, 2, 7, 6]


def study(relevant, ungraded=()):
    """Per engine and query: how many of its ten results are relevant, or None for no list."""
    cast = Cast()
    ranks = [
        (f"q{query}", engine, f"{engine}{rank}", int(rank < top))
        for engine, tops in relevant.items()
        for query, top in enumerate(tops)
        for rank in range(10 * (top is not None))
    ]
    cast.load("query,engine,document", [row[:3] for row in ranks])
    grades = [(query, name, grade) for query, _, name, grade in ranks if not {query, name} & {*ungraded}]
    cast.load("query,document,grade", grades)
    return cast


def find(cast, **options):
    return compare.find(cast.study, compare.Options.of(options))


def rows(cast, **options):
    return json.loads(json.dumps(find(cast, **options).sheets[0].data(), allow_nan=False))


def verdict(cast, **options):
    return find(cast, fail_if_worse=True, **options).sheet("gate").lines[0]["overall"]


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr("evalsite.start.start", lambda: None)
    return lambda *words: CliRunner().invoke(evalsite, ["compare", "study", *words])


def test_the_command_prints_scipys_figures_on_the_queries_that_both_have(run):
    relevant = {"old": OLD, "better": BETTER, "mixed": [*MIXED[:8], None, None]}
    study(relevant)
    found = json.loads(run("--measure", "P@10,P@5", "--format", "json").stdout)
    assert [(row["a"], row["b"], row["queries"]) for row in found[::2]] == [
        ("old", "better", 10),
        ("old", "mixed", 8),
        ("better", "mixed", 8),
    ]
    for cutoff, family in ((10, found[::2]), (5, found[1::2])):
        for row in family:
            a, b = (np.minimum(relevant[row[side]][: row["queries"]], cutoff) for side in "ab")
            exact = stats.permutation_test((a - b,), np.sum, permutation_type="samples").pvalue
            assert (row["wins"], row["ties"], row["losses"]) == (sum(a > b), sum(a == b), sum(a < b))
            assert [
                row[name] for name in ("value_a", "difference", "p_randomisation", "p_ttest")
            ] == pytest.approx(
                [a.mean() / cutoff, (a - b).mean() / cutoff, exact, stats.ttest_rel(a, b).pvalue]
            )
            assert row["ci_low"] < row["difference"] < row["ci_high"]
        corrected = multipletests([row["p_randomisation"] for row in family], method="holm")[1]
        assert [row["p_holm"] for row in family] == pytest.approx(corrected)


def test_sentences_say_what_the_table_supports():
    cast = study({"old": OLD, "better": BETTER, "mixed": MIXED})
    findings = find(cast)
    won, open_, _ = findings.sheets[0].lines
    assert (won["winner"], won["queries_needed"], open_["winner"]) == ("better", None, None)
    assert findings.sentences[0].startswith(
        "better is better than old by 20.0 points on P@10 over 10 queries"
    )
    assert ("includes zero" in findings.sentences[0]) == (won["ci_high"] >= 0)
    assert "chance could explain" in findings.sentences[1]
    assert f"about {open_['queries_needed'] - 10:,} more queries" in findings.sentences[1]


def test_fewer_irrelevant_results_win():
    cast = study({"old": OLD, "better": BETTER})
    (row,) = rows(cast, measure="Irrelevant@10")
    assert (row["difference"], row["wins"], row["losses"], row["winner"]) == (2, 0, 9, "better")
    assert verdict(cast, measure="Irrelevant@10") == "not worse"
    assert verdict(cast, measure="Irrelevant@10", candidate="old") == "worse"
    assert find(cast, measure="Irrelevant@10").sheet("queries").lines[-1]["query"] == "q7"


def test_provisional_figures_show_both_coverages_and_no_winner():
    cast = study({"old": OLD, "better": BETTER}, ungraded=["old9"])
    (row,) = rows(cast)
    assert row["p_holm"] < 0.05
    assert (row["provisional"], row["judged_a"], row["judged_b"]) == (True, 0.9, 1)
    assert (row["winner"], row["queries_needed"], row["verdict"]) == (None, None, "undecided")
    assert "old 90% judged, better 100% judged" in find(cast).sentences[0]
    assert rows(cast, measure="P@5")[0]["provisional"] is False
    type(cast.study).objects.update(finished=True)
    assert rows(cast)[0]["winner"] == "better"
    assert "old 90% judged" in find(cast).sentences[0]


def test_a_query_that_is_not_judged_is_left_out_and_holds_the_winner_back():
    cast = study({"old": OLD, "better": BETTER}, ungraded=["q0"])
    (row,) = rows(cast)
    assert (row["queries"], row["queries_unjudged"], row["winner"]) == (9, 1, None)
    change_query(cast.study.queries.get(text="q0"), excluded="ambiguous", by=None)
    assert rows(cast)[0]["winner"] == "better"


def test_degenerate_pairs_give_null_or_the_limit():
    cast = study({"a": [5, 5, 5], "apart": [None] * 3 + [2], "one": [9], "same": [5] * 3, "less": [4] * 3})
    names = ("queries", "difference", "p_randomisation", "p_ttest", "p_holm")
    found = rows(cast, candidate="a")
    assert [[row[name] for name in names] for row in found] == [
        [0, None, None, None, None],
        [1, -0.4, 1, None, 1],
        [3, 0, 1, 1, 1],
        [3, 0.1, 0.25, 0, 0.75],
    ]
    assert [row["verdict"] for row in found] == ["undecided"] * 4
    page = cast.researcher().page("analyses/compare")
    assert "cannot be compared" in page.text and not re.search(r"\b(NaN|nan|None)\b", page.text)


def test_the_gate_has_an_exit_code_for_each_verdict(run):
    study({"old": OLD, "better": BETTER, "mixed": MIXED, "same": OLD, "one more": [6, *OLD[1:]]})

    def code(*words):
        return run("--fail-if-worse", *words).exit_code

    assert [code("--baseline", "old", "--candidate", name) for name in ("better", "same", "one more")] == [
        0
    ] * 3
    assert code("--candidate", "OLD", "--baseline", "better") == 3
    assert code("--candidate", "old", "--baseline", "better", "--margin", "0.22") == 4
    assert code("--candidate", "old", "--baseline", "better", "--margin", "0.5") == 0
    assert code("--candidate", "mixed", "--baseline", "old") == 4
    assert code("--candidate", "mixed", "--baseline", "old", "--margin", "0.3") == 0
    assert (code("--baseline", "old"), code("--baseline", "better")) == (4, 3)
    assert (
        code("--engine", "better", "--engine", "old"),
        code("--engine", "better", "--engine", "same"),
    ) == (0, 3)
    assert (code(), code("--candidate", ""), run("--baseline", "better").exit_code) == (1, 2, 0)


def test_of_two_engines_the_later_is_the_candidate(run):
    cast = study({"live": BETTER, "next": OLD})
    result = run("--fail-if-worse", "--format", "json")
    (row,) = json.loads(result.stdout)
    assert (result.exit_code, row["candidate"], row["verdict"]) == (3, "next", "worse")
    assert "Candidate next against baseline live on P@10: worse" in result.stderr
    reply = cast.researcher().script.get("/api/v1/studies/study/analyses/compare", {"fail_if_worse": "true"})
    tables = reply.json()["tables"]
    assert (tables["pairs"]["rows"], tables["gate"]["rows"][0]["overall"]) == ([row], "worse")


def test_identical_lists_pass_however_few():
    cast = Cast()
    lists = {"old": "xy", "new": "xy", "swapped": "yx"}
    cast.load("query,engine,document", [("q", engine, name) for engine in lists for name in lists[engine]])
    cast.grade("q", {"x": 1, "y": 0})
    assert [verdict(cast, baseline="old", candidate=name) for name in ("new", "swapped")] == [
        "not worse",
        "undecided",
    ]


def test_a_candidate_that_lacks_lists_does_not_pass_on_the_rest():
    cast = study({"old": OLD, "new": [*BETTER[:8], None, None]})
    assert (verdict(cast), verdict(cast, common=True)) == ("undecided", "not worse")
    assert (rows(cast)[0]["queries_missing"], rows(cast, missing="zero")[0]["queries"]) == (2, 10)


def test_bad_options_are_refused_with_the_cause():
    cast = study({"old": OLD[:2], "new": BETTER[:2]})
    for options, cause in (
        ({"candidate": "nwe"}, "no engine “nwe”. This study has: old, new"),
        ({"candidate": "old", "baseline": "old"}, "two different engines"),
        ({"engine": ["old"]}, "two different engines"),
        ({"margin": 2}, "two points as 0.02"),
        ({"margin": "nan"}, "margin"),
        ({"margin": -0.1}, "margin"),
        ({"row": 2}, "no row 2"),
        ({"measure": "P@0"}, "cutoff"),
    ):
        with pytest.raises(Refusal, match=cause):
            find(cast, **options)
    with pytest.raises(Refusal, match="needs two engines"):
        find(Cast("empty"))


def test_a_pair_opens_its_sorted_queries_which_open_the_ranked_lists():
    cast = study({"old": OLD, "<b>猫": BETTER, "mixed": MIXED})
    researcher = cast.researcher()
    page = researcher.page("analyses/compare", query_params={"measure": "P@10,RR"}).text
    assert "<b>猫" not in page
    (link,) = re.findall(r'href="([^"]*row=5)#table-queries"', page)
    opened = html.unescape(researcher.browser.get(html.unescape(link)).text)
    assert "<b>猫 − mixed on P@10, by query" in opened
    findings = find(cast, row=3)
    lines = findings.sheet("queries").lines
    assert [10 * line["difference"] for line in lines] == pytest.approx(
        sorted(np.subtract(BETTER, MIXED))[::-1]
    )
    bars = findings.charts[-1].figure()["data"][0]
    assert bars["y"][0] == 50 and "<b>" not in bars["name"]
    assert researcher.browser.get(bars["customdata"][0]).context["query"].text == lines[0]["query"]
    assert cast.judge("judge").page("analyses/compare").status_code in (403, 404)


def test_rounding_never_turns_a_figure_into_another_finding():
    assert (p_text(0.04996), p_text(0.05), p_text(0.0004)) == ("0.049", "0.050", "< 0.001")
    assert [signed(value, parse("AP")) for value in (-0.00002, -0.0, 0.2)] == ["−0.002", "0.0", "+20.0"]


def test_the_command_loads_neither_scipy_nor_the_sites_urls(run, monkeypatch):
    study({"old": OLD * 3, "new": BETTER * 3})
    for name in [name for name in sys.modules if name.startswith("scipy")]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(compare, "reverse", None)
    result = run()
    assert (result.exit_code, "new is better than old" in result.stdout) == (0, True)


def test_a_gate_on_incomplete_grades_decides_once_judging_is_declared_finished(run):
    study({"old": OLD, "better": BETTER}, ungraded=["old9"])
    codes = []
    for words in ([], ["--undo"]):
        CliRunner().invoke(evalsite, ["finish", "study", *words])
        codes.append(run("--fail-if-worse").exit_code)
    assert codes == [0, 4]
