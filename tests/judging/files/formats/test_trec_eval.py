"""Files in, report out, against trec_eval. And the other way round."""

import csv
import shutil
import subprocess
from random import Random

import pytest
import pytrec_eval

from judging.files.exports import export_file
from tests.cast import picture
from tests.judging.files.bench import Bench
from tests.real_data import real_data

pytestmark = pytest.mark.django_db

WHOLE = {"AP": "map", "RR": "recip_rank", "nDCG": "ndcg", "Bpref": "bpref"}
WHOLE |= {"SetP": "set_P", "SetR": "set_recall", "SetF": "set_F"}
AT_CUTOFF = {"P": "P", "R": "recall", "nDCG": "ndcg_cut", "AP": "map_cut"}
CUTOFFS = (5, 10, 15, 20, 30, 100, 200, 500, 1000)
NAMES = WHOLE | {f"{ours}@{k}": f"{theirs}_{k}" for ours, theirs in AT_CUTOFF.items() for k in CUTOFFS}
NAMES |= {f"Success@{k}": f"success_{k}" for k in (1, 5, 10)}


def scale_of(grades, level):
    return f"{','.join(map(str, grades))}, relevant from {level}"


def printed(text):
    return {(measure, topic): value for measure, topic, value in map(str.split, text.splitlines())}


def top(run, depth):
    """trec_eval's -M, done on an exported run."""
    return "".join(line for line in run.splitlines(keepends=True) if int(line.split()[3]) <= depth)


def check_published(bench, path, **selection):
    published = printed(path.read_text())
    names = NAMES | {"RBP(p=0.9)": "rbp"}
    names = {ours: theirs for ours, theirs in names.items() if (theirs, "all") in published}
    rows = [
        row for by in ("engine", "engine,query") for row in bench.report(",".join(names), by, **selection)
    ]
    ours = {(names[row["measure"]], row.get("query", "all")): f"{row['value']:.4f}" for row in rows}
    expected = {key: value for key, value in published.items() if key[0] in names.values()}
    assert len(expected) >= 12
    assert {key: ours.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("qrels", "scale", "outputs"),
    [
        ("qrels.test", "binary", ["out.test", "out.test.a", "out.test.aq"]),
        ("qrels.test.with-comments", "binary", ["out.test"]),
        ("qrels.rel_level", scale_of(range(5), 2), ["out.test.aql"]),
    ],
)
def test_published_outputs(qrels, scale, outputs):
    folder, bench = real_data("trec/trec_eval"), Bench(scale=scale)
    bench.take_paths(folder / "results.test", folder / qrels)
    for output in outputs:
        check_published(bench, folder / output)


def test_published_outputs_of_a_run_that_lacks_a_topic(bench):
    folder = real_data("trec/trec_eval")
    bench.take_paths(folder / "results.trunc", folder / "qrels.test")
    check_published(bench, folder / "out.test.aqc", missing_as_zero=True)
    bench.take(top(bench.text("run", "STANDARD"), 100))
    check_published(bench, folder / "out.test.aqcM", missing_as_zero=True)


def test_all_published_values_of_touche(bench):
    folder = real_data("trec/touche22-image")
    published = list(csv.DictReader((folder / "published_p10.csv").read_text().splitlines()))
    for row in published:
        bench.take_paths(folder / "runs" / f"{row['run']}.run", engine=row["run"])
    assert len(published) == 13
    # All three grade the same pictures, so each takes the place of the one before.
    for aspect in ("ontopic", "argumentative", "onstance"):
        bench.take_paths(folder / f"qrels.{aspect}.txt")
        ours = {row["engine"]: f"{row['value']:.3f}" for row in bench.report("P@10")}
        assert ours == {row["run"]: f"{float(row[aspect]):.3f}" for row in published}


def check_against_pytrec_eval(bench, engine, qrels, run, level):
    evaluator = pytrec_eval.RelevanceEvaluator(
        pytrec_eval.parse_qrel(qrels.splitlines()), set(NAMES.values()), level
    )
    theirs = evaluator.evaluate(pytrec_eval.parse_run(run.splitlines())).values()
    rows = [row for row in bench.report(",".join(NAMES)) if row["engine"] == engine]
    assert {row["queries"] for row in rows} == {len(theirs)}
    means = {ours: sum(topic[name] for topic in theirs) / len(theirs) for ours, name in NAMES.items()}
    assert {row["measure"]: row["value"] for row in rows} == pytest.approx(means, abs=1e-9, rel=0)


def test_sogou_and_baidu():
    folder, bench = real_data("trec/sogou-baidu-image"), Bench(scale="0,1,2,3")
    bench.take_paths(*folder.glob("runs/*.run"), folder / "qrels.txt")
    bench.take_paths(folder / "topics.csv", columns=[("id", "topic")])
    assert (bench.study.queries.count(), bench.study.queries.get(key="2").text) == (102, "乔任梁")
    qrels = (folder / "qrels.txt").read_text()
    for engine in ("baidu", "sogou"):
        check_against_pytrec_eval(bench, engine, qrels, (folder / f"runs/{engine}.run").read_text(), 1)


@pytest.mark.parametrize(("grades", "level"), [((0, 1), 1), ((0, 1, 2, 3), 2)])
def test_generated_run_files(grades, level):
    random, run, qrels = Random(level), [], []
    ids = [f"{start}{number}" for start in ("d", "D", "é", "猫", "🐈", "ｚ") for number in range(12)]
    for topic in range(40):
        documents = random.sample(ids, random.choice([1, 3, 12, 50]))
        scores = [random.choice([-1, 0, 1, 1 + 1e-9, 16777217, 16777216, random.random()]) for _ in documents]
        run += [f"{topic} Q0 {name} 1 {score} sys\n" for name, score in zip(documents, scores, strict=True)]
        if topic % 9:
            labels = {name: random.choice([-2, -1, *grades]) for name in random.sample(ids, 30)}
            qrels += [f"{topic} 0 {name} {grade}\n" for name, grade in labels.items()]
    random.shuffle(run)
    bench = Bench(scale=scale_of(grades, level))
    bench.take("".join(run), "".join(qrels))
    check_against_pytrec_eval(bench, "sys", "".join(qrels), "".join(run), level)


def generated_study(seed, grades, level):
    """With short, empty and missing lists, gaps, repeats, duplicates, disputes and unjudged queries."""
    random, bench = Random(seed), Bench(f"study-{seed}", scale_of(grades, level))
    names = ["a b", "a%20b", "%gap2", "one.jpg", "copy.jpg", *"cdefghij"]
    pictures = dict.fromkeys(["one.jpg", "copy.jpg"], picture(1))
    results, answers = [], []
    for query in (f"# query {number}" for number in range(40)):
        for engine in random.sample(["x", "y z"], random.choice([0, 1, 2, 2, 2])):
            length = random.choice([0, 1, 4, 14])
            for rank in range(1, length + 1):
                name = random.choice(names)
                if rank != 2 or random.random() < 0.5:
                    results.append((query, engine, rank, name, name if name in pictures else ""))
            results += [(query, engine, "", "", "")] * (not length)
        for name in random.sample(names, random.choice([0, 1, 5, 13])):
            answers += [(query, name, judge, random.choice([*grades, "cannot"])) for judge in ("Ann", "Bo")]
    bench.load("query,engine,rank,document,image_url", results, pictures)
    bench.rank({("pictures", "x"): list(pictures)}, pictures)
    bench.load("query,document,judge,grade", answers)
    bench.take("query,excluded\n# query 1,vague\n")
    return bench


@pytest.mark.parametrize(("seed", "grades", "level"), [(1, (0, 1), 1), (2, (-1, 0, 1, 2, 3), 2)])
def test_exported_files_give_our_values(seed, grades, level, tmp_path):
    bench = generated_study(seed, grades, level)
    command = export_file(bench.question, "qrels").advice.splitlines()[0].partition(": ")[2].split()
    assert [word for word in command if word.startswith("-l")] == ["-l2"] * (level == 2)
    for engine in ("x", "y z"):
        qrels, run = bench.text("qrels"), bench.text("run", engine)
        check_against_pytrec_eval(bench, engine, qrels, run, level)
        if shutil.which("trec_eval"):
            (tmp_path / "QRELS").write_text(qrels)
            (tmp_path / "RUN").write_text(run)
            theirs = printed(subprocess.check_output(command, cwd=tmp_path, text=True))
            for row in bench.report(",".join(NAMES)):
                if row["engine"] == engine:
                    assert row["value"] == pytest.approx(
                        float(theirs[NAMES[row["measure"]], "all"]), abs=5.1e-5
                    )
