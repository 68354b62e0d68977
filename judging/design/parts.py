"""A table of the parts that patterns make queries of. Unlike other tables, it has no query column."""

import csv
import io
from collections.abc import Collection
from itertools import islice

import chardet

from engines.refusal import Refusal
from judging.files.columns import column_name, known_columns
from judging.files.sources import MB, Source, check_size
from judging.files.tables import ENCODINGS, HEADER_WITHIN, RowError, Table

MAX_BYTES = 2 * MB


def read_parts(source: Source, wanted: Collection[str]) -> Table:
    """Its header is the row that names the most of the `wanted` columns."""
    name = source.name
    check_size(name, len(source.data), MAX_BYTES)
    found = chardet.detect(source.data, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
    text = source.data.decode(found["encoding"] or "utf-8", errors="replace")
    if "\0" in text or "\ufffd" in text:
        raise Refusal(f"{name} is not a text table. Save it as CSV, in UTF-8.")
    # Tabs come first: in a table of one column, a comma is part of a name.
    candidates = [
        Table(name, text, delimiter, number, list(map(column_name, cells)))
        for delimiter in "\t,;|"
        for number, cells in enumerate(_first_rows(text, delimiter), start=1)
        if "".join(cells).strip()
    ]
    if not candidates:
        raise Refusal(f"{name} is empty.")

    def fit(table: Table) -> tuple[int, ...]:
        named = sum(column in wanted for column in set(table.header))
        return named, known_columns(table.header) if named else 0, -table.header_row, len(table.header)

    table = max(candidates, key=fit)
    if repeated := [column for column in wanted if table.header.count(column) > 1]:
        raise RowError(name, table.header_row, f"Two columns are called “{repeated[0]}”.")
    return table


def _first_rows(text: str, delimiter: str) -> list[list[str]]:
    lines = io.StringIO(text[: 2**16], newline="")
    return list(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_WITHIN))
