"""A table as CSV, TSV, JSON Lines or XLSX, in pieces."""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any, NamedTuple

from engines.refusal import Refusal
from judging import bulk
from judging.files.tables import _cell as guarded_cell
from judging.files.tables import csv_lines

Rows = Iterable[Sequence[Any]]
ROWS_IN_A_PIECE = 500
SHEET_ROWS, CELL_LENGTH = 1_048_576, 32_767  # Excel's limits


def delimited_lines(rows: Rows, delimiter: str) -> Iterator[str]:
    for some in bulk.chunks(rows, ROWS_IN_A_PIECE):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=delimiter).writerows(some)
        yield buffer.getvalue()


def _csv(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    return map(str.encode, csv_lines(header, rows))


def _tsv(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    guarded = (list(map(guarded_cell, row)) for row in chain([header], rows))
    return map(str.encode, delimited_lines(guarded, "\t"))


def _json_lines(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for some in bulk.chunks(rows, ROWS_IN_A_PIECE):
        text = "".join(encode(dict(zip(header, row, strict=True))) + "\n" for row in some)
        for separator in "\x85\u2028\u2029":  # some readers end a line at these
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        yield text.encode()


def _xlsx(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """Written whole before its first piece is given, so that a refusal does not cut a download short."""
    import xlsxwriter

    file = tempfile.TemporaryFile()  # noqa: SIM115  closed once it has been read
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            xlsxwriter.Workbook(
                file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            ) as book,
        ):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for number, row in enumerate(chain([header], rows)):
                if number == SHEET_ROWS:
                    raise Refusal(f"A sheet holds at most {SHEET_ROWS:,} rows. Export this as CSV.")
                for column, value in enumerate(row):
                    _write_cell(sheet, number, column, value)
    except BaseException:
        file.close()
        raise
    return _pieces_of(file)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float) and abs(value) < 10**15:  # a cell keeps 15 digits
        sheet.write_number(row, column, value)
    elif len(text := str(value)) > CELL_LENGTH:
        raise Refusal(f"Row {row + 1} has a text of over {CELL_LENGTH:,} characters. Export this as CSV.")
    else:
        sheet.write_string(row, column, text)


def _pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(2**16):
            yield piece


class Writer(NamedTuple):
    media_type: str
    write: Callable[[Sequence[str], Rows], Iterator[bytes]]


WRITERS = {
    "csv": Writer("text/csv; charset=utf-8", _csv),
    "tsv": Writer("text/tab-separated-values; charset=utf-8", _tsv),
    "xlsx": Writer("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
    "jsonl": Writer("application/jsonl; charset=utf-8", _json_lines),
}
