import pytest

from engines.refusal import Refusal
from tests.judging.files.bench import Bench, row_counts

pytestmark = pytest.mark.django_db

QUERIES = "query,id,topic,hits,excluded\nrose,q1,plants,1200,\ntulip,q2,Plants ,450,vague\n"
HEAD = "query,engine,rank,document\n"
RESULTS = HEAD + "rose,a,1,d1\nrose,a,2,d2\n"
GRADES = "query,document,judge,grade\nrose,d1,Ann,1\nrose,d2,Ann,0\n"
TURKISH = "query,engine,rank,document\nİstemenin Esrarı,a,1,d1\nKoç Holding şirket logosu,a,1,d2\n"


def test_the_three_kinds_are_told_apart(bench):
    outcome = bench.take(QUERIES, RESULTS, GRADES)
    assert outcome.summary == "Imported 2 new queries, 1 ranked list, 2 results, 2 judgements."
    assert bench.cells("queries", "query,id,topic,hits,excluded") == [
        ("rose", "q1", "plants", "1200", ""),
        ("tulip", "q2", "plants", "450", "vague"),
    ]
    assert bench.figure("P@2")["value"] == 0.5


def test_the_same_files_twice_change_nothing(bench):
    bench.take(QUERIES, RESULTS, GRADES)
    bench.take(HEAD + "rose,a,1,d2\n", "query,document,judge,grade\nrose,d2,Ann,1\n")
    before = row_counts()
    assert bench.take(QUERIES, RESULTS, GRADES).summary == "Nothing new to import."
    assert row_counts() == before
    assert bench.figure("P@1")["value"] == 1


def test_options_supply_what_a_file_lacks(bench):
    bench.take("document\nd1\nd2\n", "document,grade\nq9,0\nd2,yes\n", engine="a", query="rose", judge="Bo")
    assert bench.cells("results", "query,engine,rank,document")[1] == ("rose", "a", "2", "d2")
    assert bench.cells("judgements", "query,document,judge,grade")[1] == ("rose", "d2", "Bo", "1")


def test_the_kind_can_be_given(bench):
    bench.take("query,url\nrose,https://example.org/\n", kind="queries")
    assert bench.cells("queries", "query,url") == [("rose", "https://example.org/")]


def test_results_may_carry_their_grades_and_count_from_zero(bench):
    bench.take("query,engine,rank,document,grade\nrose,a,1,d2,0\nrose,a,0,d1,1\n")
    assert [row["value"] for row in bench.report("P@1,P@2")] == [1, 0.5]


def test_a_query_can_be_named_by_its_id(bench):
    bench.take(QUERIES, HEAD + "q1,a,1,d1\n", "qid,docno,rel\nq1,d1,1\n")
    assert bench.figure("P@1")["value"] == 1
    assert bench.study.queries.count() == 2


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (HEAD + "rose,a,1,d1\n\nrose,a,1,d2\n", {}, "row 4: Rank 1 .* already in row 2"),
        (HEAD + "rose,a,1.5,d1\n", {}, "row 2: The rank “1.5”"),
        (HEAD + "rose,a,1.000,d1\n", {}, "row 2: The rank “1.000”"),
        (HEAD + "rose,a,1,\n", {}, "row 2: This result has no document"),
        (HEAD + "rose,,1,d1\n", {}, "row 2: The engine is empty"),
        (HEAD + "rose,a,101,d1\n", {}, "row 2: .*Ranks count from 1"),
        (HEAD + "Rose,a,1,d1\n", {}, "row 2: .*only by its capitals"),
        (HEAD + "rose, red,a,1,d1\n", {}, "row 2: A value has no column name"),
        (HEAD + '"rose,a,1,d1\nrose,a,2,d2\n', {}, "row 2: A quotation mark"),
        (HEAD + "rose,a,1,d1\nrose,b,1,d1\n", {"engine": "c"}, "several engines"),
        (RESULTS, {"query": "rose"}, "names its queries itself"),
        ("query,document\nrose,d1\n", {}, "row 1: There is no “engine” column"),
        ("query,document,grade\nrose,d1,2\n", {}, "row 2: The grade “2” is not on"),
        ("query,document,grade\nrose,d1,1\nrose,d1,0\n", {}, "row 3: An earlier row has another grade"),
        ("query,id\nlily,q1\n", {}, "row 2: The id “q1” already belongs"),
        ("query,hits\nlily,5\niris,6\nTotal,12\n", {}, "row 4: “Total” may be a query or a row of totals"),
        ("query,topic,Topic\nlily,a,b\n", {}, "row 1: Two columns"),
        ("name\nlily\n", {}, "no “query” column"),
        ("", {}, "is empty"),
        ("<!DOCTYPE html><p>", {}, "is a web page"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), {}, "is not a text table"),
    ],
)
def test_one_bad_file_is_named_and_stops_them_all(bench, table, options, message):
    before = row_counts()
    with pytest.raises(Refusal, match=rf"^2\.csv.*{message}"):
        bench.take("document,engine\nd1,a\n" if "query" in options else QUERIES, table, **options)
    assert row_counts() == before


@pytest.mark.parametrize(
    "saved",
    [
        *(TURKISH.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1254")),
        TURKISH.replace(",", ";").replace(";1;", ";1,0;"),
        TURKISH.replace(",", "\t").replace("\n", "\r\n"),
        TURKISH.replace(",1,", ",1E+00,"),
        "Queries\n\n" + TURKISH + ",,,\n",
        "```csv\n" + TURKISH + "```\n",
        TURKISH.replace("query,engine,rank,document", "Search Term, Search engine ,Position,Doc ID"),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_it(bench, saved):
    bench.take(saved)
    assert bench.cells("results", "query,engine,rank,document") == [
        ("İstemenin Esrarı", "a", "1", "d1"),
        ("Koç Holding şirket logosu", "a", "1", "d2"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Müller", "cp1252"), ("İstemenin Esrarı", "cp1254"), ("Müller", "utf-8"), ("猫🐈", "utf-8")],
)
def test_one_word_is_enough_to_tell_the_encoding(bench, text, encoding):
    bench.take(f"query\n{text}\n".encode(encoding))
    assert bench.cells("queries", "query") == [(text,)]


def test_numbers_as_spreadsheets_write_them(bench):
    bench.take("query;hits;excluded\na;56.200;0.0\nb;1,23E+09;FALSE\nc;0.0;\nd;n/a;\n")
    assert bench.cells("queries", "hits,excluded") == [("56200", ""), ("1230000000", ""), ("0", ""), ("", "")]


def test_grades_in_words():
    bench = Bench(scale="graded")
    bench.take("query,document,grade\nq,a,Partly relevant\nq,b,3.0\nq,c,Cannot\nq,d,\n")
    assert bench.cells("judgements", "grade") == [("2",), ("3",), ("cannot",)]


def test_a_grade_that_a_later_file_replaces_is_mentioned(bench):
    outcome = bench.take(GRADES, "query,document,judge,grade\nrose,d1,Ann,0\n")
    assert outcome.notes == ["1 grade took the place of an earlier one by the same judge."]
    assert bench.cells("labels", "grade") == [("0",), ("0",)]


def test_judgements_that_miss_the_results_are_mentioned(bench):
    outcome = bench.take(RESULTS, "query,document,grade\nrose,D1,1\n")
    assert outcome.notes == ["No list holds 1 judged document, such as “D1”."]


def test_lists_beside_several_judges_grades_are_not_dropped_in_silence(bench):
    outcome = bench.take("query,engine,rank,document,judge,grade\nrose,a,1,d1,Ann,1\n")
    assert "read as judgements only" in outcome.notes[0]


def test_accents_match_however_they_are_composed(bench):
    bench.take(HEAD + "rose,a,1,g\u00fcl\n", "query,document,grade\nrose,gu\u0308l,1\n")
    assert bench.figure("P@1")["value"] == 1
