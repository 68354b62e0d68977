"""Delimited text as people really save it, and as spreadsheets safely open it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from engines.refusal import Refusal
from judging.files.columns import FACET, IGNORED, column_name, is_query_column, known_columns, names_documents
from judging.files.encodings import decoded as decoded
from judging.files.encodings import doubts, encoding_of
from judging.files.options import Options

UNSAID = Options()
DELIMITERS = ",;\t|"
TOP = 2**16  # characters, within which the header is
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
    titles: Sequence[str] = ()  # the header as the file spells it
    notes: Sequence[str] = ()  # on how it was read
    cut_short: bool = False  # only its first rows are here, for a preview

    @classmethod
    def of_rows(
        cls, name: str, rows: Sequence[Sequence[str]] | Callable[[], Iterable[Sequence[str]]]
    ) -> "Table":
        """A grid of cells, such as a sheet, from its first row on. Its header is looked for."""

        def grid() -> Numbered:
            return enumerate(rows() if callable(rows) else rows, start=1)

        table = cls(name, grid, 0, [])
        return likeliest(_headed(table, grid())) or table

    @classmethod
    def of_records(
        cls, name: str, header: Sequence[str], rows: Callable[[], Numbered], *, kind: str = ""
    ) -> "Table":
        """Rows below a known header, numbered from 1 as refusals should name them. `rows` is called often."""
        return cls(name, rows, 0, _names(header), kind, titles=list(header))

    def title(self, index: int) -> str:
        return (self.titles[index] if index < len(self.titles) else "") or f"column {index + 1}"

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds something, with its number as a spreadsheet shows it."""
        own_header = self.header[:-1] if self.query else self.header
        width = len(own_header)
        unnamed = [index for index, name in enumerate(own_header) if not name and index]
        names = _names(self.titles) if self.header_row and width > 1 else []
        for number, row in self.grid():
            cells = list(map(str.strip, row))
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
            if names and cells[1].casefold() == names[1] and _names(cells) == names:
                continue  # files joined end to end repeat their header
            yield number, [*cells[:width], self.query] if self.query else cells


def _delimited(
    name: str, lines: Callable[[], Iterable[str]], delimiter: str, *, strict: bool = True
) -> Numbered:
    number = 0
    try:
        reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
        for number, row in enumerate(reader, start=1):
            yield number, row
    except csv.Error as error:
        cause = f"A quotation mark is out of place or never closed, or a cell is too long ({error})."
        raise RowError(name, number + 1, cause) from None


def _headed(table: Table, top: Numbered) -> Iterator[Table]:
    for number, cells in islice(top, HEADER_WITHIN):
        if "".join(cells).strip():
            titles = [_unguarded(cell.lstrip("\ufeff").strip()) for cell in cells]
            yield replace(table, header_row=number, header=_names(cells), titles=titles)


def _recognised(table: Table, options: Options) -> tuple[bool, int]:
    """Whether its header names the query's column, and how many columns in all."""
    names = _names(table.titles)
    given = {column_name(theirs) for _, theirs in options.columns if not theirs.lstrip("#").isdigit()}
    matched = len(given.intersection(names))
    return any(map(is_query_column, names)) or matched > 0, known_columns(names) + matched


def has_header(table: Table, options: Options) -> bool:
    """One known word is not enough: “relevant” may as well be a grade."""
    named, known = _recognised(table, options)
    return named or known > 1 or (bool(table.header) and not table.header_row)


def likeliest(candidates: Iterable[Table], options: Options = UNSAID) -> Table | None:
    """A title can read “Queries” too, so the header is the row that names the most, or else the widest."""

    def fit(each: Table) -> tuple[int, ...]:
        if has_header(each, options) or (options.query and names_documents(each.header)):
            return 1, *_recognised(each, options), -each.header_row, len(each.header)
        return 0, sum(map(bool, each.header)), -each.header_row

    row, tables = options.header_row, list(candidates)
    if row and tables and all(each.header_row != row for each in tables):
        raise RowError(
            tables[0].name, row, f"The header must be a filled row within the first {HEADER_WITHIN}."
        )
    best = max((each for each in tables if not row or each.header_row == row), key=fit, default=None)
    if best is None or row != 0:
        return best
    width = max(len(each.header) for each in tables if each.delimiter == best.delimiter)
    return replace(best, header_row=0, header=[IGNORED] * width, titles=[])


def with_header(table: Table, options: Options) -> Table:
    """A sheet's header is looked for again, if there is more to go by."""
    if not table.header_row:
        return replace(table, titles=table.titles or table.header)
    if options.header_row is None and not options.columns and not options.query:
        return table
    return likeliest(_headed(table, table.grid()), options) or table


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _names(cells: Sequence[str]) -> list[str]:
    return [column_name(_unguarded(cell)) for cell in cells]


def possible_tables(name: str, text: str, delimiters: str = DELIMITERS) -> Iterator[Table]:
    """One for each delimiter and each row that could be the header."""
    return _possible(name, partial(_lines, text.encode(), "utf-8"), text[:TOP], delimiters)


def _lines(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def _possible(name: str, lines: Callable[[], Iterable[str]], top: str, delimiters: str) -> Iterator[Table]:
    for delimiter in delimiters:
        table = Table(name, partial(_delimited, name, lines, delimiter), 0, [], delimiter=delimiter)
        first_lines = partial(io.StringIO, top, newline="")
        yield from _headed(table, _delimited(name, first_lines, delimiter, strict=False))


def read_table(name: str, data: bytes, *, query: str = "") -> Table:
    return checked(delimited_table(name, data, Options(query=query)), query=query)


def delimited_table(name: str, data: bytes, options: Options) -> Table:
    if not data or data.isspace():
        raise Refusal(f"{name} is empty.")
    encoding = encoding_of(name, data, options.encoding)
    lines = partial(_lines, data, encoding)
    text = lines().read(TOP)
    for other, pattern in OTHER_FORMATS.items():
        if pattern.match(text):
            raise Refusal(f"{name} is {other} that cannot be read as a table. Save it as CSV.")
    table = likeliest(_possible(name, lines, text, DELIMITERS), options)
    if table is None:
        raise Refusal(f"{name} is empty.")
    return replace(table, notes=[] if options.encoding else doubts(name, data, encoding))


def checked(table: Table, *, query: str = "") -> Table:
    name = table.name
    if not any(map(is_query_column, table.header)) and not (query and names_documents(table.header)):
        raise Refusal(
            f"{name} has no “query” column. Name the columns in its first row, "
            "or say which is which (--column query=NAME)."
        )
    if query:
        if any(map(is_query_column, table.header)):
            raise Refusal(f"{name} names its queries itself, so do not also name one (“{query}”).")
        table = replace(table, header=[*table.header, "query"], query=query)
    counts = Counter(column for column in table.header if column not in ("", IGNORED, "grade"))
    if repeated := [column.removeprefix(FACET) for column, times in counts.items() if times > 1]:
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
