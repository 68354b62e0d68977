"""Files as people really save them give what a clean one gives, or a refusal that names the row."""

import pytest

from engines.refusal import Refusal
from judging.files import encodings
from tests.judging.files.bench import Bench, row_counts

pytestmark = pytest.mark.django_db

RESULTS = "query,engine,rank,document\nrose,a,1,d1\nrose,a,2,d2\nrose,a,3,d3\n"
LISTED = [("rose", "a", "1", "d1"), ("rose", "a", "2", "d2"), ("rose", "a", "3", "d3")]
GRADED = [("d1", "Ann", "1"), ("d1", "Bo", "0"), ("d2", "Ann", "0")]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1254", ["şeker", "dağ", "ağaç", "ışık", "İzmir"]),
        ("cp1252", ["Größe", "Ärzte", "Þór", "Guðrún", "“rose” – €5"]),
        ("cp1252", ["Müller", "Straße", "ÖL", "œuf", "garçon", "l’été", "à", "Noël"]),
        ("utf-16-le", ["猫🐈", "rose"]),
        ("utf-16-be", ["dağ"]),
    ],
)
def test_one_short_word_in_each_encoding(bench, encoding, words):
    bench.take(*(f"query\n{word}\n".encode(encoding) for word in words))
    assert bench.cells("queries", "query") == [(word,) for word in words]


def test_a_doubtful_encoding_is_mentioned_and_can_be_named(bench):
    data = "query\nþorn\n".encode("cp1252")
    assert "If “şorn” should read “þorn”" in bench.take(data).notes[0]
    assert bench.take(data, encoding="cp1252").notes == []
    assert bench.cells("queries", "query") == [("şorn",), ("þorn",)]


def test_the_encoding_is_told_from_late_letters_and_holds_to_the_end(bench, monkeypatch):
    monkeypatch.setattr(encodings, "SAMPLE", 64)
    monkeypatch.setattr(encodings, "PIECE", 51)
    plain = "rose\n" * 100
    bench.take(f"query\n{plain}Müller\n".encode("cp1252"), ("query\n" + "猫🐈\n" * 100).encode())
    assert bench.cells("queries", "query") == [("rose",), ("Müller",), ("猫🐈",)]
    with pytest.raises(Refusal, match="line 103: This is not utf-8 text"):
        bench.take(f"query\nGröße\n{plain}".encode() + "Müller\n".encode("cp1252"))


@pytest.mark.parametrize(
    "saved",
    [
        "sep=;\n" + RESULTS.replace(",", ";"),
        RESULTS + "Total,,6,\n\nChecked on Monday by the second author\n",
        RESULTS + "Source: our crawl, second pass\n",
        "Suchanfrage;Suchmaschine;Rang;Dokument\nrose;a;1,0;d1\nrose;a;2,0;d2\nrose;a;3,0;d3\nSumme;;6;\n",
        "query;engine;score;document\nrose;a;-0,5;d3\nrose;a;10;d1\nrose;a;9,25;d2\n",
        "query,engine,score,document\nrose,a,1e-3,d3\nrose,a,.5,d1\nrose,a,0.50,d2\n",
        "query,engine,rank,score,document\nrose,a,1,0.1,d1\nrose,a,2,0.2,d2\nrose,a,3,0.3,d3\n",
    ],
    ids=range(7),
)
def test_results(bench, saved):
    bench.take(saved)
    assert bench.cells("results", "query,engine,rank,document") == LISTED
    assert bench.cells("queries", "query") == [("rose",)]


@pytest.mark.parametrize(
    "saved",
    [
        "query,document,Ann,Bo\nrose,d1,1,0\nrose,d2,0,\n",
        "query;document;Grade (Ann);Bo_grade;Majority;comment\nrose;d1;ja;nein;1;dark\nrose;d2;0,0;;0;\n",
        "query,document,Ann,Bo\nrose,d1,Relevant,no\nrose,d2,FALSE,\nTotal,,1,0\n",
        "query,document,judge,score\nrose,d1,Ann,1\nrose,d1,Bo,0\nrose,d2,Ann,0\n",
        "query,engine,rank,document,grade Ann,grade Bo\nrose,a,1,d1,1,0\nrose,a,2,d2,0,\n",
    ],
    ids=range(5),
)
def test_judgements(bench, saved):
    bench.take(saved)
    assert bench.cells("judgements", "document,judge,grade") == GRADED


def test_a_column_that_is_not_taken_for_a_judge_is_named(bench):
    outcome = bench.take("query,document,Ann,Max,Majority\nrose,d1,1,0,1\n")
    assert bench.cells("judgements", "judge") == [("Ann",), ("Max",)]
    assert "nothing was read from “Majority”" in outcome.notes[1]


def test_columns_that_may_be_grades_are_pointed_out_and_can_be_mapped(bench):
    table = "query,engine,rank,document,Ann,Bo\nrose,a,1,d1,1,0\nrose,a,2,d2,0,\n"
    assert "nothing was read from “Ann”" in bench.take(table).notes[0]
    assert bench.cells("judgements", "grade") == []
    bench.take(table, columns=[("grade", "ann"), ("grade", "Bo")])
    assert bench.cells("judgements", "document,judge,grade") == GRADED


@pytest.mark.parametrize(
    ("below", "kept"),
    [
        ("Total,,11\n", []),
        ("Note: counted in May,,\n", []),
        ("\nThe counts are those of the first page.\n", []),
        ("\ntulip\n", ["tulip"]),
        ("Total,companies,11\n", ["Total"]),
        ("Total,,\ntulip,plants,1\n", ["Total", "tulip"]),
    ],
)
def test_below_the_queries(bench, below, kept):
    outcome = bench.take("query,topic,hits\nlily,plants,5\niris,plants,6\n" + below)
    assert [text for (text,) in bench.cells("queries", "query")] == ["lily", "iris", *kept]
    assert any("left out as a total or a note" in note for note in outcome.notes) == (not kept)


CAPTIONS = [f"A {animal} runs on the beach." for animal in ("dog", "horse", "child")]


@pytest.mark.parametrize(
    ("texts", "saved"),
    [
        (CAPTIONS, "query\n{}\n{}\n\n{}\n"),
        (["rose", *CAPTIONS], "query\r\r\n" + "{}\r\r\n" * 4),
        (["rose", "source: code", "mean"], "query\n\n{}\n\n{}\n\n{}\n"),
        (["rose", "Total: Recall"], "query\n{}\n{}\n"),
    ],
)
def test_last_queries_that_only_resemble_a_footer(bench, texts, saved):
    assert bench.take(saved.format(*texts)).notes == []
    assert bench.cells("queries", "query") == [(text,) for text in texts]


def test_an_empty_list_that_only_resembles_a_footer(bench):
    bench.take(RESULTS + "Source: code,a,,\n")
    assert bench.cells("results", "query,engine,rank,document") == [*LISTED, ("Source: code", "a", "", "")]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("query;engine;score;document\nq;a;0.5;d1\nq;a;1,234;d2\n", {}, "row 3: Scores have both points"),
        ("query,engine,score,document\nq,a,high,d1\n", {}, "row 2: The score “high”"),
        (RESULTS + "Total,,6,\nrose,a,4,d4\n", {}, "row 5: The engine is empty"),
        ("query,document,Ann,Bo\nq,d1,1,0\nq,d2,0,x\n", {}, "row 3: The grade “x”"),
        ("query,qid,engine,document,title\nq,1,a,d1,\n,1,a,d2,Note: x\n", {}, "row 3: The query is empty"),
        ("query,qid,document,grade\nq,1,d1,1\n,1,mean,0\n", {}, "row 3: The query is empty"),
        ("query,document,grade,Grade\nq,d1,1,0\n", {}, "name the same judge"),
        (RESULTS, {"columns": [("rank", "place")]}, "no column “place”.*has: query, engine"),
        (RESULTS, {"columns": [("place", "rank")]}, "no field “place”"),
        (RESULTS, {"columns": [("title", "1"), ("title", "2")]}, "only one column can be the title"),
        (RESULTS, {"header_row": 9}, "row 9: The header must be"),
        (RESULTS, {"encoding": "zip"}, "not an encoding"),
        ("rose,d1\nlily,d2\n", {"columns": [("query", "1")]}, "Say which row holds the names"),
    ],
)
def test_what_is_ambiguous_is_refused(bench, table, options, message):
    before = row_counts()
    with pytest.raises(Refusal, match=message):
        bench.take(table, **options)
    assert row_counts() == before


def test_a_mapped_column_takes_the_place_of_the_files_own(bench):
    table = "Old run\nSuche,rank,Platz,Bild\nrose,9,2,d2\nrose,8,1,d1\nrose,7,3,d3\n"
    bench.take(table, engine="a", columns=[("query", "suche"), ("rank", "Platz"), ("document", "4")])
    assert bench.cells("results", "query,engine,rank,document") == LISTED


def test_columns_become_facets_or_are_ignored(bench):
    bench.take("query,narrative,owner\nrose,long,Ann\n", columns=[("facet", "narrative"), ("ignore", "3")])
    assert bench.study.queries.values_list("description", "facets").get() == ("", {"narrative": "long"})


def test_the_files_own_grades_can_be_shifted():
    bench = Bench(scale="graded")
    meanings = [("1", "0"), ("4", "Relevant"), ("?", "cannot")]
    bench.take("query,document,grade\nq,a,1.0\nq,b,4\nq,c,?\n", grades=meanings)
    assert bench.cells("judgements", "grade") == [("0",), ("3",), ("cannot",)]


def test_what_is_exported_comes_back_unchanged(bench):
    texts = ["=1+1", "'=1+1", "-5", "@a", "C++ & 100%", "<b>", 'a "b"; c', "猫🐈", "İstemenin Esrarı"]
    texts += ["Total", "Note: read me"]
    bench.load("query,id,description,hits,excluded", [(text, "", "", "", "") for text in texts])
    bench.load("query,engine,document,title", [(text, "+e", text, text) for text in texts])
    bench.load("query,engine,document", [("Total", "none", "")])
    bench.load("query,document,judge,grade", [(text, text, text, 1) for text in texts])
    bench.study.queries.filter(text="<b>").update(practice=True)
    other, kinds = Bench("other"), ("queries", "results", "judgements")
    other.take(*map(bench.text, kinds))
    assert list(map(other.text, kinds)) == list(map(bench.text, kinds))
    assert list(other.study.queries.order_by("id").values_list("text", flat=True)) == texts
    assert other.study.queries.get(practice=True).text == "<b>"
