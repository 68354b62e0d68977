from random import Random

import numpy as np
import pytest
import pytrec_eval

from analytics.by_rank import precision_curves, result_states
from analytics.labels import load_labels
from analytics.selection import Selection
from engines.refusal import Refusal
from judging.models import Capture
from judging.queries import change_query
from judging.studies import change_study, remove_engine
from judging.versions import touch_study
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def listed(cast, lists):
    rows = [(*key, name) for key, names in lists.items() for name in names or [""]]
    cast.load("query,engine,document", rows)


def pick(row, *names):
    return tuple(row[name] for name in names)


def test_unjudged_results_count_as_not_relevant_and_say_so():
    cast = Cast()
    listed(cast, {("rose", "one"): "abcd"})
    cast.grade("rose", {"a": 1, "b": 0})
    row = cast.figure("P@10")
    assert pick(row, "value", "judged", "high", "estimate") == (0.1, 0.5, 0.3, 0.2)
    assert pick(row, "provisional", "queries", "ci_low", "ci_high") == (True, 1, None, None)
    assert cast.figure("P@2")["provisional"] is False
    change_study(cast.study, by=None, finished=True)
    assert pick(cast.figure("P@10"), "provisional", "judged") == (False, 0.5)


def test_what_is_left_out_of_a_mean_is_counted_beside_it():
    cast = Cast()
    queries = ["good", "excluded", "unjudged", "empty", "failed", "missing"]
    listed(cast, {(query, "other"): "a" for query in queries})
    listed(cast, {(query, "one"): "" if query == "empty" else "a" for query in queries[:4]})
    for query in set(queries) - {"unjudged"}:
        cast.grade(query, {"a": 1})
    study = cast.study
    change_query(study.queries.get(text="excluded"), by=None, excluded="ambiguous")
    for query in ("failed", "good"):
        one = study.engines.get(name="one")
        Capture.objects.create(engine=one, query=study.queries.get(text=query), length=0, error="Blocked")
    touch_study(study.id)
    counts = ("value", "queries", "queries_excluded", "queries_missing", "queries_unjudged", "provisional")
    assert pick(cast.report("P@1")[1], *counts) == (0.5, 2, 1, 2, 1, True)
    assert pick(cast.report("P@1", missing_as_zero=True)[1], *counts) == (0.25, 4, 1, 0, 1, True)
    assert [row["queries"] for row in cast.report("P@1", common=True)] == [2, 2]
    assert [row["query"] for row in cast.report("P@1", by="engine,query") if row["engine"] == "one"] == [
        "good",
        "empty",
    ]


def test_a_query_with_any_label_is_scored_as_in_trec_eval():
    cast = Cast()
    lists = {"usual": "a", "labelled elsewhere": "a", "unlabelled": "a"}
    qrels = {"usual": {"a": 1}, "labelled elsewhere": {"z": 1}, "no list": {"a": 1}}
    listed(cast, {(query, "one"): names for query, names in lists.items()})
    cast.load("query,document,grade", [(query, *each) for query in qrels for each in qrels[query].items()])
    cast.load("query,topic", [("neither", "plants")])
    run = {query: dict.fromkeys(names, 1.0) for query, names in lists.items()}
    scores = [each["P_1"] for each in pytrec_eval.RelevanceEvaluator(qrels, {"P.1"}).evaluate(run).values()]
    fields = ("value", "queries", "judged", "queries_missing", "queries_unjudged")
    assert pick(cast.figure("P@1"), *fields) == (np.mean(scores), len(scores), 0.5, 2, 1)
    (complete,) = cast.report("P@1", missing_as_zero=True)  # trec_eval -c
    assert pick(complete, *fields) == pytest.approx((sum(scores) / len(qrels), len(qrels), 0.5, 0, 2))


def test_a_study_with_nothing_judged_has_no_value():
    cast = Cast()
    assert cast.report("P@10") == []
    listed(cast, {("rose", "one"): "ab"})
    assert pick(cast.figure("P@10"), "value", "judged", "queries", "provisional") == (None, None, 0, True)


@pytest.mark.parametrize(
    ("grades", "gain", "disputed"),
    [([3], 1, False), ([0, 3, 2], 0.5, False), ([1, 3], 0.25, True), ([0, 2, 2, 3], 0.5, False)],
)
def test_the_label_is_the_median_and_the_lower_grade_in_a_dispute(grades, gain, disputed):
    cast = Cast(scale="graded")
    listed(cast, {("rose", "one"): "a"})
    for number, grade in enumerate(grades):
        cast.grade("rose", {"a": grade}, judge=f"judge {number}")
    assert pick(cast.figure("Gain@1"), "value", "provisional") == (gain, disputed)


def test_a_simulated_judge_stays_out_of_the_labels():
    cast = Cast()
    listed(cast, {("rose", "one"): "a"})
    cast.load("query,document,judge,judge_kind,grade", [("rose", "a", "dice", "simulated", 1)])
    assert cast.figure("P@1")["value"] is None


def test_removing_an_engine_keeps_its_judgements_for_its_return():
    cast = Cast()
    listed(cast, {("rose", "one"): "ab"})
    cast.grade("rose", {"a": 1, "b": 0})
    before = cast.report("P@2")
    remove_engine(cast.study.engines.get(), by=None)
    assert cast.report("P@2") == []
    listed(cast, {("rose", "one"): "ab"})
    assert cast.report("P@2") == before


def test_an_unknown_facet_is_refused():
    with pytest.raises(Refusal, match="cannot be split by “colour”"):
        Cast().report("P@1", by="colour")


@pytest.fixture
def generated():
    """A ragged, partly judged study, and each list's grades in plain Python."""
    chance, cast = Random(5), Cast(scale="0,1,2")
    topics = {f"query {number}": chance.choice("xyz") for number in range(24)}
    cast.load("query,topic", topics.items())
    names = [f"d{number}" for number in range(25)]
    lists = {
        (query, engine): chance.sample(names, chance.randint(3, 15)) for query in topics for engine in "AB"
    }
    grades = {(query, name): chance.randint(0, 2) for query in topics for name in chance.sample(names, 21)}
    listed(cast, lists)
    cast.load("query,document,grade", [(*key, grade) for key, grade in grades.items()])
    return cast, topics, {key: [grades.get((key[0], name)) for name in names] for key, names in lists.items()}


@pytest.mark.parametrize("by", ["engine,topic", "topic"])
def test_means_equal_plain_arithmetic(generated, by):
    cast, topics, lists = generated
    rows = cast.report("P@10", by=by)
    assert len(rows) == (6 if "engine" in by else 3)
    for row in rows:
        tops = [
            grades[:10]
            for (query, engine), grades in lists.items()
            if topics[query] == row["topic"] and row.get("engine", engine) == engine
        ]
        results = [grade for top in tops for grade in top]
        assert row["value"] == pytest.approx(sum(map(bool, results)) / 10 / len(tops))
        assert row["high"] == pytest.approx(sum(grade != 0 for grade in results) / 10 / len(tops))
        assert row["judged"] == pytest.approx(1 - results.count(None) / len(results))
        assert row["queries"] == list(topics.values()).count(row["topic"])
        assert row["ci_low"] < row["value"] < row["ci_high"]


def test_the_curve_and_the_coverage_chart_agree_with_the_report(generated):
    cast, _, lists = generated
    cast.grade("query 0", {f"d{number}": 1 for number in range(25)}, judge="second")
    selection = Selection(load_labels(cast.question))
    curves = precision_curves(selection)
    for rank in (1, 4, 15):
        for name in ("value", "high", "judged"):
            assert getattr(curves, name)[:, rank - 1] == pytest.approx(
                [row[name] for row in cast.report(f"P@{rank}")]
            )
    totals = [sum(len(grades) for key, grades in lists.items() if key[1] == engine) for engine in "AB"]
    assert np.sum(list(result_states(selection, None).values()), axis=0).tolist() == totals


def test_only_a_changed_query_is_read_again(generated, django_assert_max_num_queries):
    cast, _, _ = generated
    before = load_labels(cast.question)
    cast.grade("query 3", {"d1": 2}, judge="second")
    question = cast.question
    with django_assert_max_num_queries(14):
        after = load_labels(question)
    assert [old is not new for old, new in zip(before.parts, after.parts, strict=True)].count(True) == 1
