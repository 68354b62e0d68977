import csv
import io
import json
from random import Random

import pytest
import pytrec_eval

from analytics.consensus import labelled_by
from analytics.labels import load_labels
from analytics.report import parse_measures, report
from analytics.selection import Selection
from engines.refusal import Refusal
from judging import crowd
from judging.fetching.run import fetch_all
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.members import set_counted
from judging.queries import change_query
from tests.cast import Cast, picture
from tests.real_data import real_data

DS = "dawid-skene"
MEASURES = {"P@5": "P_5", "AP": "map", "nDCG@10": "ndcg_cut_10", "Bpref": "bpref", "R@10": "recall_10"}


@pytest.fixture
def cast():
    """Simulated judges, two of them contrary, with gaps, repeats, a skipped rank, rulings and a merge."""
    cast, chance = Cast(scale="0,1,2"), Random(5)
    results, grades = [], []
    for query in map("q{}".format, range(8)):
        for engine in "AB":
            results += [
                (query, engine, rank, f"d{chance.randrange(16)}") for rank in range(1, 13) if rank != 4
            ]
        for document in map("d{}".format, range(1, 18)):
            truth = chance.randrange(3)
            for judge in chance.sample(range(7), chance.choice([1, 3, 4, 4])):
                grade = 2 - truth if judge < 2 else truth if chance.random() < 0.8 else chance.randrange(3)
                grades.append((query, document, f"judge {judge}", grade, ""))
        grades += [(query, "d0", "chief", 2, "gold"), (query, "d1", "chief", 1, "adjudication")]
    cast.load("query,engine,rank,document", results)
    cast.rank({("merged", engine): ["x", "copy"] for engine in "AB"}, {"copy": picture("x")}, fetch=False)
    grades += [("merged", "x", "chief", 1, "adjudication"), ("merged", "copy", "chief", 2, "adjudication")]
    grades += [("merged", "x", f"judge {judge}", 0, "") for judge in (2, 3)]
    cast.load("query,document,judge,grade,purpose", grades)
    fetch_all(cast.study.id)
    change_query(cast.study.queries.get(text="q0"), by=None, excluded="vague")
    set_counted(cast.study.members.get(name="judge 6"), False, by=None)
    return cast


def exported(cast, what, consensus=DS, **options):
    crowd._fits.clear()  # so that an export and a report each make their own fit
    text = "".join(export(cast.question, what, consensus=consensus, **options))
    crowd._fits.clear()
    return text


def labels_of(cast, consensus=DS):
    rows = csv.DictReader(io.StringIO(exported(cast, "labels", consensus)))
    return {(row["query"], row["document"]): (int(row["grade"]), row["disputed"] == "true") for row in rows}


def values(cast, measures, consensus=DS, by=("engine",)):
    selection = Selection(labelled_by(consensus, load_labels(cast.question)))
    return [row.value for row in report(selection, by, parse_measures(measures, cast.study))]


@pytest.mark.django_db
def test_the_report_equals_trec_eval_on_the_same_consensus(cast):
    qrels = pytrec_eval.parse_qrel(exported(cast, "qrels").splitlines())
    expected = []
    for engine in "AB":
        run = pytrec_eval.parse_run(exported(cast, "run", engine=engine).splitlines())
        topics = pytrec_eval.RelevanceEvaluator(qrels, set(MEASURES.values())).evaluate(run).values()
        expected += [sum(topic[name] for topic in topics) / len(topics) for name in MEASURES.values()]
    assert values(cast, ",".join(MEASURES)) == pytest.approx(expected, abs=1e-9)
    assert values(cast, ",".join(MEASURES), "median") != pytest.approx(expected, abs=1e-3)


@pytest.mark.django_db
def test_rulings_and_their_conflicts_stand(cast):
    labels = labels_of(cast)
    assert {labels[f"q{n}", name] for n in range(8) for name in ("d0", "d1")} == {(2, False), (1, False)}
    assert labels["merged", "x"] == labels["merged", "copy"] == (1, True)
    assert labels.keys() == labels_of(cast, "median").keys()
    merged = labelled_by(DS, load_labels(cast.question)).of_queries([8]).lists
    assert (merged.grade.tolist(), merged.disputed.tolist()) == ([1] * 4, [True] * 4)


@pytest.mark.django_db
def test_regrading_with_the_same_grades_changes_nothing(cast):
    labels = load_labels(cast.question)
    again = labels.regraded(labels.joined("item_grade"))
    assert all((again.joined(name) == labels.joined(name)).all() for name in ("grade", "pool"))


@pytest.mark.django_db
def test_votes_on_an_excluded_query_move_no_other_label(cast):
    before = values(cast, "nDCG@10"), {key: label for key, label in labels_of(cast).items() if key[0] != "q0"}
    for judge in range(5):
        cast.grade("q0", {f"more {n}": 2 * (judge == 3) for n in range(200)}, judge=f"judge {judge}")
    assert values(cast, "nDCG@10") == before[0]
    assert labels_of(cast).items() >= before[1].items()


@pytest.mark.django_db
def test_a_study_gains_nothing_from_its_own_labels(cast):
    own = Source("labels.csv", exported(cast, "labels").encode())
    assert import_files(cast.question, [[own]], Options(), by=None).summary == "Nothing new to import."


@pytest.mark.django_db
def test_a_fit_is_reused_until_the_study_changes(cast):
    first = crowd.fit_crowd(cast.question)
    values(cast, "P@5")
    assert crowd.fit_crowd(cast.question) is first
    set_counted(cast.study.members.get(name="judge 6"), True, by=None)
    assert len(crowd.fit_crowd(cast.question).judges) == len(first.judges) + 1


@pytest.mark.django_db
def test_the_choice_follows_the_reader_from_dashboard_to_pictures(cast):
    researcher, labels = cast.researcher(), labels_of(cast)
    page = researcher.page("dashboard", query_params={"consensus": DS})
    cell = page.context["headline"][0][1]
    assert cell.words.value == f"{values(cast, 'P@10')[0]:.1%}" != f"{values(cast, 'P@10', 'median')[0]:.1%}"
    assert f'dashboard.csv?consensus={DS}"' in page.text
    download = researcher.page("dashboard.csv", query_params={"consensus": DS})
    assert DS in download["Content-Disposition"]
    rows = csv.DictReader(io.StringIO(download.text))
    assert [float(row["value"]) for row in rows] == values(cast, "P@10,P@12")
    by_query = researcher.browser.get(cell.link)
    names = dict(cast.study.documents.values_list("id", "name"))
    for query in cast.study.queries.all():
        assert f"queries/{query.id}?measure=P%4010&amp;consensus={DS}" in by_query.text
        lists = researcher.page(f"queries/{query.id}", query_params={"consensus": DS})
        for tile in (tile for column in lists.context["columns"] for tile in column["tiles"]):
            if label := labels.get((query.text, names.get(tile.document and tile.document.id))):
                assert tile.label == ("Disputed" if label[1] else f"Grade {label[0]}")
    assert all("use Dawid-Skene labels" in each.text for each in (page, by_query, lists))
    assert "use Dawid-Skene labels" not in researcher.page("dashboard").text


@pytest.mark.django_db
def test_live_ranked_lists_hear_of_votes_on_other_queries(cast):
    researcher, path = cast.researcher(), f"queries/{cast.study.queries.get(text='q1').id}?consensus={DS}"
    headers = {"Evalsite-Stamp": researcher.page(path).context["stamp"]}
    assert researcher.page(path, headers=headers).status_code == 204
    cast.grade("q2", {"d3": 1})
    assert researcher.page(path, headers=headers).status_code == 200


@pytest.mark.parametrize("what", ["labels", "qrels"])
@pytest.mark.django_db
def test_the_files_page_offers_both(cast, what):
    researcher, path = cast.researcher(), f"export/{what}?consensus={DS}"
    assert path in researcher.page("files").text
    reply = researcher.page(path)
    assert f"{what}-{DS}" in reply["Content-Disposition"]
    assert reply.getvalue().decode() == exported(cast, what) != exported(cast, what, "median")


@pytest.mark.django_db
def test_an_unknown_consensus_or_too_fine_a_scale_is_refused(cast):
    researcher = cast.researcher()
    for path in ("dashboard", "dashboard.csv", "export/labels"):
        assert "“mean” is not a consensus" in researcher.page(f"{path}?consensus=mean", follow=True).text
    fine = Cast("fine", scale=",".join(map(str, range(crowd.MOST_GRADES + 1))))
    with pytest.raises(Refusal, match="up to 21 grades"):
        export(fine.question, "labels", consensus=DS)


@pytest.mark.django_db
def test_an_empty_study_has_no_labels():
    cast = Cast()
    assert (labels_of(cast), values(cast, "P@10")) == ({}, [])


def accuracy_by_commands(installation, scale, votes, truth):
    rows = [("query", "document", "judge", "grade"), *(("all", *vote) for vote in votes)]
    (path := installation.folder / "votes.csv").write_text(
        "".join(",".join(map(str, r)) + "\n" for r in rows)
    )
    installation.run("create", "crowd", "--scale", scale)
    installation.run("import", "crowd", path)
    labels = csv.DictReader(io.StringIO(installation.run("export", "crowd", "labels", "--consensus", DS)))
    return sum(truth.get(row["document"]) == row["grade"] for row in labels) / len(truth)


@pytest.mark.parametrize(
    ("name", "scale", "bar"), [("web_search", "1,2,3,4,5", 0.82), ("bluebirds", "1,2", 0.88)]
)
def test_accuracy_on_real_crowds(installation, name, scale, bar):
    votes, truth = (
        [line.split(",") for line in real_data(f"agreement/{name}/{file}.csv").read_text().split()[1:]]
        for file in ("labels", "truth")
    )
    assert accuracy_by_commands(installation, scale, votes, dict(truth)) >= bar


def test_the_commands_side_with_careful_judges_against_a_careless_majority(installation):
    chance = Random(2)
    truth = {f"d{n}": chance.choice("01") for n in range(200)}
    votes = [(name, f"careful {n}", grade) for name, grade in truth.items() for n in range(3)]
    votes += [(name, f"careless {n}", chance.choice("01111")) for name in truth for n in range(4)]
    assert accuracy_by_commands(installation, "binary", votes, truth) == 1
    path = installation.folder / "results.csv"
    path.write_text("query,engine,document\n" + "".join(f"all,one,{name}\n" for name in truth))
    installation.run("import", "crowd", path)
    done = installation.attempt(
        "report", "crowd", "--measure", "P@200", "--consensus", DS, "--format", "json"
    )
    assert json.loads(done.stdout)[0]["value"] == list(truth.values()).count("1") / 200
    assert "Dawid-Skene labels" in done.stderr
