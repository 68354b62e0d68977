import html
from random import Random

import pytest
import pytrec_eval

from analytics.labels import load_labels
from analytics.measures import parse
from analytics.selection import Selection
from analytics.winners import winners_by_judge
from engines.refusal import Refusal
from judging.members import set_counted
from judging.queries import change_query
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def study(queries=12, engines="AB", **settings):
    """Engine A lists A0 to A9, and so on."""
    cast = Cast(**settings)
    rows = [
        (f"q{n}", engine, f"{engine}{rank}")
        for n in range(queries)
        for engine in engines
        for rank in range(10)
    ]
    cast.load("query,engine,document", rows)
    return cast


def judge(cast, name, queries=range(12), ranks=range(10), **relevant):
    """`A=8` finds the first eight of A's results relevant."""
    rows = [
        (f"q{n}", f"{engine}{rank}", name, int(rank < top))
        for n in queries
        for engine, top in relevant.items()
        for rank in ranks
    ]
    cast.load("query,document,judge,grade", rows)


def winners(cast, measure="P@10", **selection):
    found = winners_by_judge(Selection(load_labels(cast.question), **selection), parse(measure))
    return found, {each.judge.name: each for each in found.judges}


def said(cast, **query):
    page = cast.researcher().page("agreement/winners", query_params=query)
    assert page.status_code == 200
    return page.text


def test_a_judge_who_prefers_the_other_engine_reverses_the_order():
    cast = study()
    judge(cast, "first", A=8, B=4)
    judge(cast, "second", A=8, B=5)
    judge(cast, "<b>odd", A=3, B=9)
    found, by = winners(cast)
    assert (found.depends_on_judge, found.consensus.leader.name) == (True, "A")
    assert [each.finding for each in found.judges] == ["reversed", "same", "same"]
    odd = by["<b>odd"]
    assert (odd.own.scores, odd.consensus.scores) == (pytest.approx([0.3, 0.9]), pytest.approx([0.8, 0.5]))
    gap = odd.own.pairs[0].difference
    assert gap.low < gap.mean == -0.6 < gap.high < 0
    assert (odd.own.leader.name, odd.own.queries, odd.tau) == ("B", 12, None)
    assert winners(cast, "Irrelevant@10")[0].consensus.leader.name == "A"
    text = said(cast)
    assert "depends on the judge." in text and "A wins on P@10" in text
    assert html.escape("<b>odd") in text and "<b>odd" not in text
    set_counted(odd.judge, False, by=None)
    assert list(winners(cast)[1]) == ["first", "second"]
    assert "does not depend on the judge." in said(cast)


def test_judges_of_different_queries_are_not_taken_to_disagree():
    cast = study(16)
    for name in "12":
        judge(cast, f"early {name}", range(8), A=9, B=2)
        judge(cast, f"late {name}", range(8, 16), A=2, B=9)
    found, by = winners(cast)
    assert (by["early 1"].own.leader.name, by["late 1"].own.leader.name) == ("A", "B")
    assert (found.depends_on_judge, found.consensus.leader) == (False, None)
    assert "no engine is clearly ahead" in said(cast)


def test_what_a_judge_did_not_grade_is_not_irrelevant():
    cast = study()
    for name in ("first", "second"):
        judge(cast, name, A=10, B=2)
    judge(cast, "part", ranks=[0, 2, 4, 6], A=10, B=2)
    part = winners(cast)[1]["part"]
    assert part.own.scores == part.consensus.scores == [1, 0.25]
    assert part.own.judged == [0.4, 0.4]
    assert "40% judged" in said(cast)
    assert winners(cast, "AP")[1]["part"].finding == "nothing"


def test_a_negative_grade_is_unjudged_as_on_the_dashboard():
    cast = study(scale="-1,0,1")
    for name in ("first", "second"):
        judge(cast, name, A=8, B=4)
        rows = [(f"q{n}", f"B{rank}", name, -1) for n in range(12) for rank in range(4, 10)]
        cast.load("query,document,judge,grade", rows)
    found, by = winners(cast)
    assert found.consensus.judged == by["first"].own.judged == pytest.approx([1, 0.4])
    assert [row["judged"] for row in cast.report("P@10")] == pytest.approx([1, 0.4])
    assert (by["first"].finding, by["first"].own.leader) == ("uneven", None)


@pytest.mark.parametrize(("measure", "queries"), [("P@10", 12), ("AP", 11)])
def test_one_judges_negative_grade_leaves_both_sides_of_their_comparison(measure, queries):
    cast = study(scale="-1,0,1")
    for name in ("first", "second", "third"):
        judge(cast, name, A=8, B=4)
    cast.grade("q0", {"A0": -1})
    first = winners(cast, measure)[1]["first"]
    assert (first.own.queries, first.own.scores) == (queries, first.consensus.scores)


@pytest.mark.parametrize("purpose", ["gold", "adjudication"])
@pytest.mark.parametrize(("ruler", "finding", "depends"), [("solo", "alone", None), ("chief", "same", False)])
def test_a_ruling_is_a_second_opinion_only_from_somebody_else(purpose, ruler, finding, depends):
    cast = study()
    judge(cast, "solo", A=8, B=4)
    rows = [(f"q{n}", f"{engine}0", ruler, 1, purpose) for n in range(12) for engine in "AB"]
    cast.load("query,document,judge,grade,purpose", rows)
    found, by = winners(cast)
    assert (by["solo"].finding, found.depends_on_judge) == (finding, depends)


@pytest.mark.parametrize(("queries", "findings"), [(9, {"too few"}), (10, {"reversed", "same"})])
def test_queries_are_too_few_where_no_corrected_test_could_pass(queries, findings):
    """Five judges and three pairs make 15 tests: 15 / 2**8 is over 0.05, and 15 / 2**9 under."""
    cast = study(queries, engines="ABC")
    for name in "abcd":
        judge(cast, name, range(queries), A=10, B=0, C=5)
    judge(cast, "odd", range(queries), A=0, B=10, C=5)
    found, _ = winners(cast)
    assert ({each.finding for each in found.judges}, found.fewest_queries) == (findings, 10)
    assert ("cannot tell" in said(cast)) == (queries == 9)


def test_a_lone_judge_cannot_agree_with_themselves():
    cast = study()
    judge(cast, "first", range(6), A=8, B=4)
    judge(cast, "second", range(6, 12), A=7, B=4)
    found, by = winners(cast)
    assert (found.depends_on_judge, by["first"].finding, by["first"].consensus) == (None, "alone", None)
    assert by["second"].own.scores == pytest.approx([0.7, 0.4])
    assert "cannot tell" in said(cast)


def test_a_sample_of_overlap_is_not_watered_down_by_the_rest():
    cast = study()
    judge(cast, "main", A=0, B=10)
    for name in ("first", "second"):
        judge(cast, name, ranks=[0, 1], A=10, B=0)
    main = winners(cast)[1]["main"]
    assert (main.finding, main.consensus.scores, main.own.judged) == ("reversed", [1, 0], [0.2, 0.2])


def test_thin_or_lopsided_grades_name_no_winner():
    cast = study()
    for name in ("first", "second"):
        judge(cast, name, range(11), A=8, B=4)
    judge(cast, "brief", range(3), A=0, B=10)
    judge(cast, "lopsided", range(3, 11), A=0)
    judge(cast, "lopsided", range(3, 11), ranks=[0], B=10)
    found, by = winners(cast)
    assert [(by[name].finding, by[name].own.leader) for name in ("brief", "lopsided")] == [
        ("too few", None),
        ("uneven", None),
    ]
    assert (found.provisional, found.consensus.leader, found.consensus.queries) == (True, None, 11)
    text = said(cast)
    assert "no winner is named yet" in text and "2 other judges cannot be compared" in text
    change_query(cast.study.queries.get(text="q11"), by=None, excluded="vague")
    assert winners(cast)[0].consensus.leader.name == "A"


def test_a_judge_who_sees_no_gap_is_neither_noise_nor_a_reversal():
    cast = study()
    for name in ("first", "second"):
        judge(cast, name, A=8, B=4)
    judge(cast, "lenient", A=10, B=10)
    found, by = winners(cast)
    assert (found.depends_on_judge, by["lenient"].finding) == (None, "shifted")
    assert "For 1 of 3 judges a gap clearly differs" in said(cast)


def test_two_hundred_equally_noisy_judges_reverse_nothing():
    cast, chance, rows = study(60), Random(1), []
    for n in range(60):
        truth = {f"{engine}{rank}": chance.random() < 0.5 for engine in "AB" for rank in range(4)}
        for name in (number for number in range(200) if (number + n) % 4 == 0):
            rows += [
                (f"q{n}", key, f"j{name}", int(is_so ^ (chance.random() < 0.3)))
                for key, is_so in truth.items()
            ]
    cast.load("query,document,judge,grade", rows)
    found, _ = winners(cast, "P@4")
    assert len(found.judges) == 200
    assert {each.finding for each in found.judges} == {"noise", "same"}
    text = said(cast, measure="P@4")
    assert "No judge clearly reverses" in text and "1–25 of 200" in text


def test_three_engines_get_kendalls_tau_and_the_turned_pair():
    cast = study(engines="ABC")
    for name in ("first", "second"):
        judge(cast, name, A=9, B=6, C=3)
    judge(cast, "odd", A=9, B=2, C=7)
    _, by = winners(cast)
    assert (by["first"].tau, by["odd"].tau) == (1, pytest.approx(1 / 3))
    turned = by["odd"].own.pairs[by["odd"].turned]
    assert (turned.a.name, turned.b.name, by["odd"].own.leader.name) == ("B", "C", "A")
    assert "τ 0.33" in said(cast)


@pytest.mark.parametrize(("measure", "theirs"), [("AP", "map"), ("nDCG@10", "ndcg_cut_10"), ("P@5", "P_5")])
def test_a_judges_scores_are_trec_evals_on_their_own_qrels(measure, theirs):
    cast, chance = study(8, scale="0,1,2"), Random(4)
    names = [f"{engine}{rank}" for engine in "AB" for rank in range(10)]
    qrels = {
        who: {f"q{n}": {name: chance.randrange(3) for name in names} for n in range(8) if n != number}
        for number, who in enumerate(["x", "y", "z"])
    }
    rows = [
        (q, name, who, grade) for who in qrels for q in qrels[who] for name, grade in qrels[who][q].items()
    ]
    cast.load("query,document,judge,grade", rows)
    for who, each in winners(cast, measure)[1].items():
        for engine, score in zip("AB", each.own.scores, strict=True):
            run = {query: {f"{engine}{rank}": -rank for rank in range(10)} for query in qrels[who]}
            topics = pytrec_eval.RelevanceEvaluator(qrels[who], {theirs}).evaluate(run).values()
            assert score == pytest.approx(sum(topic[theirs] for topic in topics) / 7)


def test_filters_and_missing_lists_narrow_the_queries():
    cast = study()
    cast.load("query,topic", [(f"q{n}", "plants") for n in range(7)])
    cast.load("query,topic,engine,document", [("q12", "plants", "A", "A0")])
    for name in ("first", "second"):
        judge(cast, name, range(13), A=8, B=4)
    assert winners(cast)[1]["first"].own.queries == 12
    assert winners(cast, facets={"topic": "plants"})[1]["first"].own.queries == 7
    assert "use Dawid-Skene labels" in said(cast, consensus="dawid-skene")
    assert "No query matches" in said(cast, **{"f.topic": "logos"})


def test_where_there_is_nothing_to_compare_the_page_says_why():
    assert "needs a second engine" in said(Cast("empty"))
    cast = study()
    assert "No query can be scored" in said(cast)
    with pytest.raises(Refusal, match="same whatever the grades"):
        winners(cast, "Repeats@10")
    assert cast.judge("first").page("agreement/winners").status_code in (403, 404)
