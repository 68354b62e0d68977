from collections import defaultdict

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.measures import parse
from tests.analytics.measures.ranked import from_labels
from tests.real_data import real_data

CUTOFFS = (1, 3, 10, 30, 1000)
AT_CUTOFF = {"P": "P", "R": "recall", "nDCG": "ndcg_cut", "AP": "map_cut", "Success": "success"}
THEIR_NAMES = {
    "AP": "map",
    "RR": "recip_rank",
    "nDCG": "ndcg",
    "Bpref": "bpref",
    "SetP": "set_P",
    "SetR": "set_recall",
    "SetF": "set_F",
} | {f"{ours}@{k}": f"{theirs}_{k}" for ours, theirs in AT_CUTOFF.items() for k in CUTOFFS}


def as_lists(rankings, qrels, relevant_from=1):
    return from_labels(
        [[qrels[query].get(document, -1) for document in ranking] for query, ranking in rankings.items()],
        [qrels[query].values() for query in rankings],
        grades=tuple(sorted({0}.union(*(labels.values() for labels in qrels.values())))),
        relevant_from=relevant_from,
    )


def assert_equal_to_trec_eval(rankings, qrels, relevant_from):
    # trec_eval is not defined on an empty list or a query without one real label; both score 0 here.
    run = {
        query: {document: -float(rank) for rank, document in enumerate(ranking)}
        for query, ranking in rankings.items()
        if ranking and max(qrels[query].values(), default=-1) >= 0
    }
    judged = {query: qrels[query] for query in run}
    theirs = pytrec_eval.RelevanceEvaluator(judged, set(THEIR_NAMES.values()), relevant_from).evaluate(run)
    lists = as_lists(rankings, qrels, relevant_from)
    for name, their_name in THEIR_NAMES.items():
        expected = [theirs[query][their_name] if query in run else 0 for query in rankings]
        assert parse(name).score(lists) == pytest.approx(expected, abs=1e-9, rel=0), name


@pytest.mark.parametrize(
    ("grades", "relevant_from"),
    [((0, 1), 1), ((0, 1, 2, 3), 1), ((0, 1, 2, 3), 2), ((-2, -1, 0, 1, 2), 1), ((0, 2, 5, 100), 5)],
)
def test_generated_runs(grades, relevant_from):
    random = np.random.default_rng(1)

    def documents():
        return [f"d{number}" for number in random.permutation(150)[: random.choice([0, 1, 4, 10, 60, 140])]]

    rankings, qrels = {}, {}
    for query in map(str, range(200)):
        rankings[query], pooled = documents(), documents()
        labels = random.choice(grades, len(pooled), p=random.dirichlet([0.5] * len(grades)))
        qrels[query] = dict(zip(pooled, labels.tolist(), strict=True))
    assert_equal_to_trec_eval(rankings, qrels, relevant_from)


DOCUMENTS = st.sampled_from("abcdefghijkl")
QUERIES = st.tuples(st.lists(DOCUMENTS, unique=True), st.dictionaries(DOCUMENTS, st.integers(-2, 3)))


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(QUERIES, max_size=4), st.integers(1, 3))
def test_any_small_run(queries, relevant_from):
    rankings = {str(number): ranking for number, (ranking, _) in enumerate(queries)}
    qrels = {str(number): labels for number, (_, labels) in enumerate(queries)}
    assert_equal_to_trec_eval(rankings, qrels, relevant_from)


def rows(path):
    return [line.split() for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("qrels_file", "output", "relevant_from"),
    [("qrels.test", "out.test.aq", 1), ("qrels.rel_level", "out.test.aql", 2)],
)
def test_published_outputs(qrels_file, output, relevant_from):
    folder = real_data("trec/trec_eval")
    qrels, scored = defaultdict(dict), defaultdict(list)
    for query, _, document, grade in rows(folder / qrels_file):
        qrels[query][document] = int(grade)
    for query, _, document, _, score, *_ in rows(folder / "results.test"):
        scored[query].append((float(score), document))
    rankings = {query: [pair[1] for pair in sorted(pairs, reverse=True)] for query, pairs in scored.items()}
    published = {(measure, query): value for measure, query, value in rows(folder / output)}

    lists = as_lists(rankings, qrels, relevant_from)
    names = THEIR_NAMES | {"RBP(p=0.9)": "rbp"}  # which pytrec_eval lacks
    printed = {ours: theirs for ours, theirs in names.items() if (theirs, "all") in published}
    assert len(printed) > 20
    for ours, theirs in printed.items():
        scores = [f"{score:.4f}" for score in parse(ours).score(lists)]
        assert scores == [published[theirs, query] for query in rankings], ours
