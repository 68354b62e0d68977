import gzip
from random import Random

import pytest

from engines.refusal import Refusal
from tests.judging.files.bench import Bench, row_counts, zipped

pytestmark = pytest.mark.django_db

RUN = "1 Q0 b 9 0.5 sys\n1 Q0 ü 2 0.5 sys\n1 Q0 a 1 2e0 sys\n2 Q0 c#1 1 -1 sys\n"
LISTS = [("1", "sys", "a"), ("1", "sys", "ü"), ("1", "sys", "b"), ("2", "sys", "c#1")]


def listed(bench):
    return bench.cells("results", "query,engine,document")


@pytest.mark.parametrize(
    "saved",
    [
        RUN,
        f"# a comment\n\n{RUN}  # another\n",
        RUN.replace(" ", " \t").replace("\n", "\r\n").encode("utf-8-sig"),
        RUN.replace("\n", "\r"),
        RUN.replace("\n", " and a remark\n").replace("Q0", "0"),
        RUN.encode("utf-16"),
        gzip.compress(RUN.encode()),
    ],
    ids=["plain", "comments", "windows", "mac", "more words", "utf-16", "gzip"],
)
def test_a_run_goes_by_score_and_then_by_descending_id(bench, saved):
    bench.take(saved)
    assert listed(bench) == LISTS


def test_scores_tie_in_single_precision(bench):
    outcome = bench.take("1 Q0 a 1 1.00000002 s\n1 Q0 b 2 1.00000001 s\n1 Q0 c 3 1e99 s\n1 Q0 d 4 inf s\n")
    assert [row[2] for row in listed(bench)] == ["d", "c", "b", "a"]
    assert "taken as ties" in outcome.notes[0]


def test_each_tag_is_an_engine_unless_one_is_named(bench):
    bench.take(RUN, engine="named")
    two = "1 Q0 a 1 1 x\n1 Q0 a 1 1 y\n"
    with pytest.raises(Refusal, match="several engines"):
        bench.take(two, engine="other")
    bench.take(two)
    assert [engine.name for engine in bench.study.engines.all()] == ["named", "x", "y"]


def test_a_topic_is_an_id_else_a_text_else_new(bench):
    bench.take("query,id\nrose,7\n7,seven\ntulip,8\n")
    bench.take("7 0 a 1\ntulip 0 b 1\n9 0 c 0\n")
    assert bench.cells("labels", "query,document") == [("rose", "a"), ("tulip", "b"), ("9", "c")]
    bench.take("query,id\ndaisy,9\n")
    assert bench.cells("labels", "query")[-1] == ("daisy",)


def test_a_topic_column_is_pointed_out(bench):
    assert "--column id=topic" in bench.take("topic,query\n1,rose\n2,tulip\n", RUN).notes[0]


def test_foreign_ids_are_only_ids_and_go_out_as_they_came(bench, tmp_path):
    (tmp_path / "there.jpg").write_bytes(b"x")
    ids = ["there.jpg", "http://pictures.invalid/a%20b.jpg", "100%", "caf%C3%A9", "a%2520b"]
    run = "".join(f"50% Q0 {name} {rank} {6 - rank} top10%\n" for rank, name in enumerate(ids, start=1))
    (tmp_path / "run").write_text(run)
    bench.take_paths(tmp_path / "run")
    assert listed(bench) == [("50%", "top10%", name) for name in ids]
    assert set(bench.study.documents.values_list("status", "image_url")) == {("none", "")}
    assert bench.text("run") == run


def test_our_escapes_and_aliases_come_back_as_what_they_were(bench):
    names = ["a b", "a%20b", "%gap2", "%nothing", "x%x2", "a b", "p\u00a0q", "#1"]
    rows = [("#red car", "my engine", rank + (rank > 2), name) for rank, name in enumerate(names, start=1)]
    rows += [("none", "my engine", "", ""), ("a%20b", "my engine", 1, "u%20v"), ("x%q", "my engine", 1, "u")]
    bench.load("query,engine,rank,document", rows)
    bench.grade("#red car", dict.fromkeys(names, 1))
    run, qrels = bench.text("run"), bench.text("qrels")
    assert {len(line.split()) for line in run.splitlines()} == {6}
    assert "\n#" not in f"\n{run}{qrels}"
    copy = Bench("copy")
    copy.take(run, qrels)
    assert (copy.text("results"), copy.text("labels")) == (bench.text("results"), bench.text("labels"))


def test_a_text_that_is_another_querys_id(bench):
    queries = "query,id\njaguar,car\ncar,\n"
    bench.take(queries, "query,query_id,document,grade\njaguar,car,a,1\ncar,,b,0\n")
    copy = Bench("copy")
    with pytest.raises(Refusal, match="Import the queries first"):
        copy.take(bench.text("qrels"))
    copy.take(queries, bench.text("qrels"))
    assert copy.text("labels") == bench.text("labels")


def test_a_negative_grade_is_unjudged(bench):
    qrels = "1 0 a 1\n1 4.5 b -1\n1 Q0 c -2\n"
    bench.take(qrels)
    assert bench.labels() == {"a": 1}
    own = Bench("own", "-1,0,1")
    own.take(qrels)
    assert own.labels() == {"a": 1, "b": -1}


def test_other_grades_name_the_scale_that_they_need(bench):
    with pytest.raises(Refusal, match=r"row 2: The grade “4” .* --scale 0,2,4,"):
        bench.take("1 0 a 0\n1 0 b 4\n1 0 c -1\n1 0 d 2\n")
    bench.take("1 0 b 4\n1 0 c -2\n", grades=[("4", "1"), ("-2", "0")])
    assert bench.labels() == {"b": 1, "c": 0}


def test_a_studys_own_qrels_settle_no_dispute(bench):
    bench.grade("q", {"a": 1}, "Ann")
    bench.grade("q", {"a": 0}, "Bo")
    bench.take(bench.text("qrels"))
    assert bench.cells("labels", "disputed") == [("true",)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RUN + "1 Q0 a 7 0.1 sys\n", "row 5: Topic 1 already lists “a” in row 3"),
        (RUN + "1 Q0 z 7 NaN sys\n", "row 5: The score “NaN”"),
        (RUN + "1 Q0 z 7 0,5 sys\n", "row 5: The score “0,5”"),
        (RUN + "1 Q0 z 7\n", "row 5: A run has"),
        (RUN + "1 Q0 picture 2 7 0.1 sys\n", "row 5: A run has"),
        ("1 0 a 1\n1 0 b c 1\n", "row 2: Qrels have"),
        ("1 0 a 1\n1 0 b 0.5\n", "row 2: The grade “0.5”"),
        ("1 0 a 1\n1 0 b 3\n", "row 2: The grade “3” is not on this study's scale"),
        ("1 0 a 1\n1 1 a 0\n", "row 2: An earlier row has another grade"),
        (gzip.compress(RUN.encode())[:-9], "damaged or incomplete"),
        (gzip.compress(b"\n" * 9_000_000), "over 200 times its size"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(bench, content, message):
    before = row_counts()
    with pytest.raises(Refusal, match=message):
        bench.take(RUN.replace("sys", "good"), content)
    assert row_counts() == before


def test_a_title_is_not_qrels_and_a_table_may_be_gzipped(bench):
    bench.take("Round 2 of 3\nquery\nrose\n", gzip.compress(b"query\ntulip\n"))
    assert bench.cells("queries", "query") == [("rose",), ("tulip",)]


def test_a_zip_of_trec_files(bench, tmp_path):
    (tmp_path / "all.zip").write_bytes(
        zipped({"a.run.gz": gzip.compress(RUN.encode()), "a.qrels": "1 0 a 1\n"})
    )
    bench.take_paths(tmp_path / "all.zip")
    assert (listed(bench), bench.labels()) == (LISTS, {"a": 1})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_beside_a_table_in_a_zip_are_told_by_content_or_named(bench, tmp_path, encoding):
    pair = '{"query_text": "lily", "doc_id": "z", "judgements": [{"rating": 0}]}'
    files = {"qrels.txt": "1 0 a 1\n", "runs/input.sys": RUN, "more.txt": "query\tid\r\ntulip\t2\r\n"}
    files |= {"book.json": f'{{"query_doc_pairs": [{pair}]}}', "topics.csv": "query,id\nrose,1\n"}
    files |= {"README.txt": "Columns:\nquery, id\n", "about.json": '[{"file": "a.jpg"}]', "a.jpg": ""}
    (tmp_path / "all.zip").write_bytes(zipped({name: text.encode(encoding) for name, text in files.items()}))
    notes = bench.take_paths(tmp_path / "all.zip").notes
    assert sorted(row[0] for row in listed(bench)) == ["rose", "rose", "rose", "tulip"]
    assert set(bench.cells("labels", "query,document,grade")) == {("rose", "a", "1"), ("lily", "z", "0")}
    assert sum("2 files that did not look like a table (README.txt, about.json)" in n for n in notes) == 1


def test_in_a_study_of_documents_an_address_is_its_page():
    bench, address = Bench(kind="documents"), "http://pages.invalid/a"
    bench.take(f"1 Q0 {address} 1 2 s\n1 Q0 FT-1 2 1 s\n")
    pages = bench.study.documents.values_list("name", "page_url", "status")
    assert set(pages) == {(address, address, "pending"), ("FT-1", "", "none")}


def test_the_order_of_lines_does_not_matter(bench):
    lines = RUN.splitlines(keepends=True)
    bench.take("".join(Random(3).sample(lines, len(lines))))
    assert sorted(listed(bench), key=lambda row: row[0]) == LISTS
