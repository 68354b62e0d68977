import csv
import io
import re

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from analytics.findings import Column, Sheet
from analytics.sheet_files import sheet_file
from analytics.sheet_files.latex import escaped
from engines.refusal import Refusal

TEXTS = [
    *("=1+1", "{=1+1}", "C++ & 100%", "<b>", "<r><t>x</t></r>", "_x000D_", "[1]", "*", "007", "1e5", "TRUE"),
    *(
        "https://example.org/a_b?c=1#d",
        "mailto:x",
        " padded ",
        "猫🐈",
        "Müller",
        "İstemenin Esrarı",
        "a\x01b\nc",
    ),
]


def sheet_of(texts):
    columns = [Column("=text", "Text"), Column("share", "Share", is_number=True), Column("n"), Column("open")]
    lines = [{"=text": text, "share": 1 / 4, "n": None, "open": True} for text in texts]
    return Sheet("a/b: c", "Title & co", columns, lines, "Read it so.", ["=Not people"])


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    data = sheet_file(sheet_of(TEXTS), "xlsx")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    header, *rows = book.get_sheet_by_index(0).to_python()
    assert header == ["=text", "share", "n", "open"]
    assert rows == [[text, 0.25, "", True] for text in TEXTS]
    assert book.get_sheet_by_index(1).to_python() == [["Title & co"], ["Read it so."], ["=Not people"]]
    table = openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]
    assert {(cell.data_type, cell.hyperlink) for cell in table["A"]} == {("s", None)}
    assert {cell.data_type for cell in table["B"][1:]} == {"n"}


def test_a_cell_too_long_for_excel_says_that_it_was_cut():
    data = sheet_file(sheet_of(["🐈" * 20_000]), "xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]["A2"].value
    assert cell.startswith("🐈🐈") and "cut" in cell[-40:] and len(cell.encode("utf-16-le")) <= 2 * 32_767


def test_csv_guards_formulas_and_keeps_the_rest():
    rows = list(csv.reader(io.StringIO(sheet_file(sheet_of(TEXTS), "csv").decode(), newline="")))
    assert [row[0] for row in rows] == ["'=text", "'=1+1", *TEXTS[1:]]
    assert rows[1][1:] == ["0.25", "", "true"]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("C++ & 100%", r"C++ \& 100\%"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[1] *", "{[}1{]} {*}"),
        ("<b>_^^41", r"\textless{}b\textgreater{}\_\textasciicircum{}\textasciicircum{}41"),
        ("a---b\n\n\x00c", "a-{}-{}-b   c"),
        ("猫🐈 Müller İstemenin Esrarı", "猫🐈 Müller İstemenin Esrarı"),
    ],
)
def test_latex_takes_nothing_for_a_command(text, written):
    assert escaped(text) == written


@pytest.mark.parametrize(("copies", "environment"), [(1, "tabular"), (3, "longtable")])
def test_latex_has_every_row_and_the_caveats(copies, environment):
    latex = sheet_file(sheet_of(TEXTS * copies), "latex").decode()
    rows = [line for line in latex.splitlines() if line.endswith(r"& 0.250 \\")]
    assert len(rows) == copies * len(TEXTS) and {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {1}
    assert rf"\begin{{{environment}}}" in latex and "=Not people" in latex and r"Title \& co" in latex


def test_another_format_is_refused():
    with pytest.raises(Refusal, match="Choose csv"):
        sheet_file(sheet_of([]), "ods")
