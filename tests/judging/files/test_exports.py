import pytest
import pytrec_eval

from engines.refusal import Refusal
from judging.members import set_counted
from tests.cast import picture
from tests.judging.files.bench import Bench, row_counts

pytestmark = pytest.mark.django_db

TEXTS = ["=1+1", "C++ & 100%", "<b>", "猫🐈", "Müller", "İstemenin Esrarı", "'=x", '-a, "b"; c']
MEASURES = {"P@2": "P_2", "P@10": "P_10", "AP": "map", "RR": "recip_rank", "nDCG@10": "ndcg_cut_10"}
MEASURES |= {"Bpref": "bpref", "R@10": "recall_10", "SetP": "set_P"}


def everything(bench):
    return bench.report(",".join(MEASURES), by="engine,query")


@pytest.fixture
def awkward():
    bench = Bench(scale="-1,0,1,2")
    queries = [(text, "", text, "", text) for text in TEXTS]
    queries += [("jaguar", "car", "", "", ""), ("jaguar", "cat", "", "", ""), ("car", "", "", "", "")]
    queries += [("vague", "", "", "too vague", "")]
    bench.load("query,id,description,excluded,=facet", queries)
    named = [(text, key) for text, key, *_ in queries]
    results, grades = [], []
    for number, (text, key) in enumerate(named):
        for rank, name in zip((1, 2, 4, 5), ("x y", text, "z%", "x y"), strict=True):
            results.append((text, key, "=a b", rank, name, f"{text}\nmore"))
        results.append((text, key, "b", *(("", "", "") if number % 2 else (1, "z%", ""))))
        grades += [
            (text, key, "x y", "Ann", number % 4 - 1, ""),
            (text, key, text, "Ann", 2, ""),
            (text, key, text, "@Bo", number % 3, ""),
            (text, key, "z%", "Ann", "cannot" if number % 3 else 1, ""),
            (text, key, "unlisted", "Ann", 1, ""),
            (text, key, "x y", "Careless", -1, ""),
        ]
    grades.append(("Müller", "", "Müller", "Chief", 0, "adjudication"))
    results += [("nothing", "", "=a b", "", "", ""), ("later", "", "b", 1, "new", "")]
    results.append(("elsewhere", "", "b", 1, "new", ""))
    grades.append(("elsewhere", "", "unlisted", "Ann", 1, ""))
    bench.load("query,query_id,engine,rank,document,title", results)
    bench.load("query,query_id,document,judge,grade,purpose", grades)
    bench.load(
        "query,document,judge,grade,purpose", [("Müller", "Müller", "Chief", "cannot", "adjudication")]
    )
    set_counted(bench.study.members.get(name="Careless"), False, by=None)
    return bench


def test_exports_rebuild_the_study(awkward):
    tables = {what: awkward.text(what) for what in ("queries", "results", "judgements")}
    copy = Bench("copy", scale="-1,0,1,2")
    copy.take(*tables.values())
    assert everything(copy) == everything(awkward)
    assert {what: copy.text(what) for what in tables} == tables
    assert list(copy.study.queries.values_list("text", "facets"))[: len(TEXTS)] == [
        (text, {"=facet": text}) for text in TEXTS
    ]


def test_results_and_labels_alone_give_the_same_values(awkward):
    copy = Bench("copy", scale="-1,0,1,2")
    copy.take(awkward.text("results"), awkward.text("labels"))
    copy.take("query,excluded\nvague,too vague\n")
    assert [row["value"] for row in everything(copy)] == [row["value"] for row in everything(awkward)]


@pytest.mark.parametrize("what", ["queries", "results", "judgements", "labels"])
def test_a_study_gains_nothing_from_its_own_export(awkward, what):
    report, counts = everything(awkward), row_counts()
    assert awkward.take(awkward.text(what)).summary == "Nothing new to import."
    assert everything(awkward) == report
    assert row_counts() | {"Batch": 0, "Event": 0} == counts | {"Batch": 0, "Event": 0}


def test_a_spreadsheet_would_run_no_cell(awkward):
    assert awkward.cells("results", "query,engine,document")[1] == ("'=1+1", "'=a b", "'=1+1")


def test_exported_queries_are_queries_whatever_their_facets(bench):
    bench.take("query,image,grade\nrose,photo,school\n", kind="queries")
    copy = Bench("copy")
    copy.take(bench.text("queries"))
    assert copy.study.queries.get().facets == {"image": "photo", "grade": "school"}


def check_against_trec_eval(bench, engine):
    qrels = pytrec_eval.parse_qrel(bench.text("qrels").splitlines())
    run = pytrec_eval.parse_run(bench.text("run", engine).splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(MEASURES.values())).evaluate(run)
    rows = [row for row in bench.report(",".join(MEASURES)) if row["engine"] == engine]
    assert len(rows) == len(MEASURES)
    for row in rows:
        values = [topic[MEASURES[row["measure"]]] for topic in theirs.values()]
        assert row["queries"] == len(values)
        assert row["value"] == pytest.approx(sum(values) / len(values), abs=1e-9), row["measure"]


@pytest.mark.parametrize("engine", ["=a b", "b"])
def test_trec_eval_agrees_on_awkward_lists(awkward, engine):
    check_against_trec_eval(awkward, engine)


def test_trec_eval_agrees_on_duplicates(bench):
    lists = {("q", "a"): ["x", "copy", "y", "x"], ("q", "b"): ["y", "copy"]}
    bench.rank(lists, {"copy": picture("x")})
    bench.grade("q", {"x": 1, "y": 0})
    assert [row["value"] for row in bench.report("P@4")] == [0.75, 0.25]
    groups = dict(bench.cells("documents", "document,group"))
    assert groups["x"] == groups["copy"] != groups["y"]
    for engine in "ab":
        check_against_trec_eval(bench, engine)


def test_a_run_needs_one_known_engine(awkward):
    with pytest.raises(Refusal, match="Choose it with --engine"):
        awkward.text("run")
    with pytest.raises(Refusal, match="no engine “c”"):
        awkward.text("run", "c")
