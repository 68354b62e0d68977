import datetime
import io
import json

import openpyxl
import pytest

from engines.refusal import Refusal
from evalsite.cli import exporting
from judging.files.exports import EXPORTS, FORMATS, export_file
from judging.files.formats import read_tables
from judging.files.importing import Options
from judging.files.sources import Source
from tests.judging.files.bench import Bench, zipped
from tests.real_data import real_data

pytestmark = pytest.mark.django_db

TEXTS = ["猫🐈", "Müller", "İstemenin Esrarı", "=1+1", "C++ & 100%", "<b>", "'=x", "007", "<r>_x000D_</r>"]
PARTS = ("queries", "results", "judgements")


@pytest.fixture
def awkward(bench):
    bench.load(
        "query,description,topic,practice_query", [(t, f'{t}\t"\u2028\n{t}', t, t == "<b>") for t in TEXTS]
    )
    bench.load("query,engine,document", [(text, text, text) for text in TEXTS])
    bench.load("query,document,judge,grade", [(text, text, text, 1) for text in TEXTS])
    return bench


def exported(bench, what, **options):
    return b"".join(export_file(bench.question, what, **options).pieces)


def names(bench, *relations):
    return [
        [
            getattr(row, "text" if each == "queries" else "name")
            for row in getattr(bench.study, each).order_by("id")
        ]
        for each in relations
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_any_text_survives_every_table_format(awkward, format):
    copy = Bench("copy")
    copy.take(*(exported(awkward, what, format=format) for what in PARTS))
    assert names(copy, "queries", "engines", "documents", "members") == [TEXTS] * 4
    queries = copy.study.queries.values_list("facets", "practice")
    assert list(queries) == [({"topic": text}, text == "<b>") for text in TEXTS]
    assert [copy.text(what) for what in PARTS] == [awkward.text(what) for what in PARTS]


def test_any_text_survives_trec_and_quepid_files(awkward):
    trec, quepid = Bench("trec"), Bench("quepid")
    trec.take(*(exported(awkward, "run", engine=text) for text in TEXTS), exported(awkward, "qrels"))
    quepid.take(exported(awkward, "quepid"))
    assert names(trec, "queries", "engines", "documents") == [TEXTS] * 3
    assert trec.text("labels") == quepid.text("labels") == awkward.text("labels")


def test_an_exported_sheet_has_texts_and_numbers_and_no_formula(awkward):
    sheet = openpyxl.load_workbook(io.BytesIO(exported(awkward, "results", format="xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[5][:3]] == [("=1+1", "s"), ("=1+1", "s"), (1, "n")]


def test_a_text_too_long_for_a_cell_is_not_cut(bench):
    bench.load("query,description", [("q", "x" * 40_000)])
    with pytest.raises(Refusal, match="Row 2 has a text of over 32,767"):
        export_file(bench.question, "queries", format="xlsx")


def test_an_export_makes_no_query_for_each_list(bench, django_assert_max_num_queries):
    bench.load("query,engine,document", [(f"q{number}", "e", "d") for number in range(100)])
    question = bench.question
    for what in ("results", "run", "qrels"):
        with django_assert_max_num_queries(80):
            list(export_file(question, what).pieces)


def workbook(sheets, change=lambda book: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def test_a_workbook_as_people_make_it(bench, tmp_path):
    def change(book):
        book["Lists"].merge_cells("B4:B5")
        book["Old"].sheet_state = "hidden"

    sheets = {
        "Notes": [["Made in spring"]],
        "Lists": [[], [None, "Results"], [None, "Query", "Engine", "Rank", "Doc ID"]],
        "Queries": [
            ["query", "day", "seen", "share"],
            [1984, datetime.datetime(2020, 2, 1), True, 0.1 + 0.2],
        ],
        "Old": [["query"], ["hidden"]],
    }
    sheets["Lists"] += [[None, 1984, "e", 2.0, 123456789012], [None, None, "e", 1, "a"]]
    (tmp_path / "all.zip").write_bytes(zipped({"study.xlsx": workbook(sheets, change)}))
    notes = " ".join(bench.take_paths(tmp_path / "all.zip").notes)
    assert "“Old” is hidden" in notes and "“Notes”" in notes
    assert bench.study.queries.get().facets == {"day": "2020-02-01", "seen": "TRUE", "share": "0.3"}
    assert bench.cells("results", "query,document") == [("1984", "a"), ("1984", "123456789012")]


def test_an_open_document_sheet(bench):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("query", "Müller"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    bench.take(zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}))
    assert bench.cells("queries", "query") == [("Müller",)]


def test_a_refusal_names_the_sheet_and_its_row(bench):
    rows = [[], [], ["query", "document", "grade"], ["q", "a", 1], ["q", "b", "#N/A"]]
    with pytest.raises(Refusal, match="sheet “Grades”, row 5: The grade “#N/A”"):
        bench.take(workbook({"Grades": rows}))


@pytest.mark.parametrize("far", [(1_000_000, 16_000), (20_000, 4000)])
def test_a_workbook_that_swells_is_refused(bench, far):
    with pytest.raises(Refusal, match="a cell far from its table"):
        bench.take(workbook({"Far": [["query"]]}, lambda book: book["Far"].cell(*far, "x")))


def test_another_office_document_is_refused(bench):
    with pytest.raises(Refusal, match="is not a spreadsheet"):
        bench.take(zipped({"[Content_Types].xml": "<Types/>"}))


ROWS = [
    {"query": "q", "doc_id": 12345678901234567890, "grade": True},
    {"Grade": 0.0, "Query": "q", "doc_id": "b"},
]
LINES = "".join(f"{json.dumps(row)}\n" for row in ROWS)


@pytest.mark.parametrize(
    "saved",
    [LINES, LINES.replace("\n", "\r\n\r\n").encode("utf-16"), json.dumps(ROWS, indent=1)],
    ids=["lines", "windows", "array"],
)
def test_json_rows(bench, saved):
    bench.take(saved)
    assert bench.labels() == {"12345678901234567890": 1, "b": 0}


def test_a_broken_array_is_named(bench):
    with pytest.raises(Refusal, match="line 2: This is not valid JSON"):
        bench.take('[{"query": "a"},\n{"query": "b",}]')


def test_one_json_line_is_a_row(bench):
    bench.take('{"query": "rose"}\n')
    assert bench.cells("queries", "query") == [("rose",)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"query": "q", ', "row 3: This line is not valid JSON"),
        ("[1]", "row 3: This is not an object"),
        ('{"query": "q", "doc_id": ["a", "b"], "grade": 1}', "row 3: “doc_id” holds a list"),
        ('{"query": "\\ud800", "doc_id": "a", "grade": 1}', "row 3: A value holds a character"),
        ('{"query": "q", "Query": "r"}', "row 3: Two keys"),
    ],
)
def test_a_bad_json_line_is_named(bench, line, message):
    with pytest.raises(Refusal, match=message):
        bench.take(LINES + line)


@pytest.mark.parametrize(
    "reply", ['{"query": "q", "results": [{"url": "a"}]}', '{"query": "q", "error": "Over quota"}', "[]"]
)
def test_a_services_reply_is_no_table(reply):
    assert read_tables(Source("reply.json", reply.encode()), Options(query="q")) is None


def test_no_recorded_reply_is_a_table():
    replies = list(real_data("engines").rglob("*.json"))
    assert replies
    for path in replies:
        assert read_tables(Source(path.name, path.read_bytes()), Options(query="q")) is None, path


def test_a_failed_export_leaves_the_file_as_it_was(tmp_path):
    def pieces():
        yield b"half"
        raise Refusal("Stopped.")

    (path := tmp_path / "out.csv").write_text("before")
    with pytest.raises(Refusal):
        exporting.write_whole(pieces(), str(path))
    with pytest.raises(Refusal, match="cannot be written"):
        exporting.write_whole([b""], str(tmp_path / "absent" / "out.csv"))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


def test_the_command_offers_every_export():
    choices = {param.name: list(getattr(param.type, "choices", [])) for param in exporting.export.params}
    assert (choices["what"], choices["format"]) == ([*EXPORTS, "archive"], FORMATS)
