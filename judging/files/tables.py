"""Delimited text as people really save it, and as spreadsheets safely open it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import chardet

from engines.refusal import Refusal
from judging.files.columns import column_name, is_query_column, known_columns, names_documents

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1254"]
HEADER_WITHIN = 30  # rows: a title and notes may come first
# A spreadsheet would run such a cell. An apostrophe stops that, and is taken off again on import.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
OTHER_FORMATS = {
    "JSON": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
    "a web page or XML": re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE),
    "a TREC run or qrels file": re.compile(r"\s*[^\s,;]+[ \t]+(?:Q0|0)[ \t]+\S+[ \t]+-?[0-9]+(?:\s|$)"),
}

csv.field_size_limit(2**24)  # room for data: URLs


class RowError(Refusal):
    def __init__(self, file_name: str, row: int, cause: object) -> None:
        super().__init__(f"{file_name}, row {row}: {cause}")


Numbered = Iterable[tuple[int, Sequence[str]]]


@dataclass(frozen=True)
class Table:
    name: str
    grid: Callable[[], Numbered]  # every row with its number, afresh at each call
    header_row: int  # 0 if the header is not one of the rows
    header: list[str]
    kind: str = ""  # queries, results or judgements, where the format leaves no doubt
    delimiter: str = ""  # of delimited text only
    query: str = ""  # for a file without a query column: it becomes the last one

    @classmethod
    def of_rows(
        cls, name: str, rows: Sequence[Sequence[str]] | Callable[[], Iterable[Sequence[str]]]
    ) -> "Table":
        """A grid of cells, such as a sheet, from its first row on. Its header is looked for."""

        def grid() -> Numbered:
            return enumerate(rows() if callable(rows) else rows, start=1)

        return likeliest(_headed(cls(name, grid, 0, []))) or cls(name, grid, 0, [])

    @classmethod
    def of_records(
        cls, name: str, header: Sequence[str], rows: Callable[[], Numbered], *, kind: str = ""
    ) -> "Table":
        """Rows below a known header, numbered from 1 as refusals should name them. `rows` is called often."""
        return cls(name, rows, 0, _names(header), kind)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds something, with its number as a spreadsheet shows it."""
        own_header = self.header[:-1] if self.query else self.header
        width = len(own_header)
        unnamed = [index for index, name in enumerate(own_header) if not name and index]
        for number, row in self.grid():
            cells = [cell.strip() for cell in row]
            if number <= self.header_row or not any(cells):
                continue
            if len(cells) != width or unnamed:
                cells += [""] * (width - len(cells))
                if any(cells[width:]) or any(cells[index] for index in unnamed):
                    advice = f" Put quotes around text that holds “{self.delimiter}”." * bool(self.delimiter)
                    raise RowError(self.name, number, f"A value has no column name.{advice}")
            if cells[0] == "```" and not any(cells[1:]):
                continue  # the end of a table that was pasted from Markdown
            if self.delimiter and "'" in "".join(cells):
                cells = list(map(_unguarded, cells))
            if width > 1 and cells[1].lower() == own_header[1] and _names(cells) == own_header:
                continue  # files joined end to end repeat their header
            yield number, [*cells[:width], self.query] if self.query else cells


def _delimited(name: str, text: str, delimiter: str, *, strict: bool = True) -> Numbered:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text))
    number = 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        for number, row in enumerate(reader, start=1):
            yield number, row
    except csv.Error as error:
        cause = f"A quotation mark is out of place or never closed, or a cell is too long ({error})."
        raise RowError(name, number + 1, cause) from None


def _headed(table: Table, top: Numbered | None = None) -> Iterator[Table]:
    for number, cells in islice(top or table.grid(), HEADER_WITHIN):
        if "".join(cells).strip():
            yield replace(table, header_row=number, header=_names(cells))


def likeliest(candidates: Iterable[Table]) -> Table | None:
    """A title can read “Queries” too, so the header is the row that names the most."""

    def fit(each: Table) -> tuple[int, ...]:
        named = any(map(is_query_column, each.header))
        return named, known_columns(each.header), -each.header_row, len(each.header)

    return max(candidates, key=fit, default=None)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _names(cells: Sequence[str]) -> list[str]:
    return [column_name(_unguarded(cell)) for cell in cells]


def decoded(name: str, data: bytes) -> str:
    try:
        found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal(f"{name} is not a text table. Save it as CSV, in UTF-8.")
    return text


def possible_tables(name: str, text: str, delimiters: str = ",;\t|") -> Iterator[Table]:
    """One for each delimiter and each row that could be the header."""
    for delimiter in delimiters:
        table = Table(name, partial(_delimited, name, text, delimiter), 0, [], delimiter=delimiter)
        yield from _headed(table, _delimited(name, text[: 2**16], delimiter, strict=False))


def read_table(name: str, data: bytes, *, query: str = "") -> Table:
    if not data.strip():
        raise Refusal(f"{name} is empty.")
    if data.startswith(b"\x1f\x8b"):
        raise Refusal(f"{name} is gzipped. Unpack it, and import the CSV file.")
    text = decoded(name, data)
    for other, pattern in OTHER_FORMATS.items():
        if pattern.match(text):
            raise Refusal(f"{name} is {other}, which cannot be imported. Save it as CSV.")
    table = likeliest(possible_tables(name, text))
    if table is None:
        raise Refusal(f"{name} is empty.")
    return checked(table, query=query)


def checked(table: Table, *, query: str = "") -> Table:
    name = table.name
    if not any(map(is_query_column, table.header)) and not (query and names_documents(table.header)):
        raise Refusal(f"{name} has no “query” column. Its first row should name the columns.")
    if query:
        if any(map(is_query_column, table.header)):
            raise Refusal(f"{name} names its queries itself, so do not also name one (“{query}”).")
        table = replace(table, header=[*table.header, "query"], query=query)
    if repeated := [column for column in table.header if column and table.header.count(column) > 1]:
        raise RowError(name, table.header_row, f"Two columns are called “{repeated[0]}”.")
    return table


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """CSV text in pieces, so that an export of any size streams."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_cell, header))
    for row in rows:
        writer.writerow(map(_cell, row))
        if buffer.tell() > 2**16:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return str(value).lower() if isinstance(value, bool) else value
