"""Rows as JSON objects: one on each line (JSON Lines), or all in one array."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from engines.refusal import Refusal
from engines.saved import read_saved
from judging.files.columns import column_name, is_query_column, known_columns, names_documents
from judging.files.formats.reading import JSON, File, cell_of, records
from judging.files.tables import Numbered, RowError, Table

Objects = Callable[[], Iterable[tuple[int, Any]]]
TWO_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
MOST_COLUMNS = 500


def read(file: File) -> list[Table] | None:
    if not file.head.startswith((b"{", b"[")):
        return None
    if file.json is None:
        lines = file.head.startswith(b"{") and TWO_LINES.match(file.text)
        return [_table(file.name, partial(_lines, file.name, file.text))] if lines else None
    objects = file.json if isinstance(file.json, list) else [file.json]
    if not objects or not _is_row(objects[0], file) or _is_reply(file):
        return None
    return [_table(file.name, partial(enumerate, objects, 1))]


def _is_row(value: Any, file: File) -> bool:
    if not isinstance(value, dict):
        return False
    header = list(map(column_name, value))
    # Alone, an object that holds others or tells of an error is some service's reply, known or not.
    if value is file.json and (
        "error" in header or any(isinstance(each, dict | list) for each in value.values())
    ):
        return False
    return any(map(is_query_column, header)) or names_documents(header)


def _is_reply(file: File) -> bool:
    if isinstance(file.json, list) and any(is_query_column(column_name(key)) for key in file.json[0]):
        return False
    try:
        return read_saved(file.data) is not None
    except Refusal:
        return True


def _lines(name: str, text: str) -> Iterator[tuple[int, Any]]:
    for number, match in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|\Z)", text), start=1):
        if line := match[0].strip().lstrip("\ufeff"):
            try:
                yield number, JSON.decode(line)
            except (json.JSONDecodeError, RecursionError) as error:
                cause = getattr(error, "msg", "Nested too deeply")
                raise RowError(name, number, f"This line is not valid JSON ({cause}).") from None


def _table(name: str, objects: Objects) -> Table:
    """Rows may differ in their keys, and in the order of those."""
    shapes: dict[tuple[str, ...], int] = {}
    for number, row in objects():
        if not isinstance(row, dict):
            raise RowError(name, number, "This is not an object with a key for each column.")
        shapes.setdefault(tuple(row), number)
    columns: dict[str, int] = {}
    places = {}
    for keys, number in shapes.items():
        try:
            names = [column_name(cell_of(key)) for key in keys]
            if len(set(names)) < len(names):
                raise Refusal("Two keys differ only by capitals or spaces.")
            places[keys] = [columns.setdefault(each, len(columns)) for each in names]
            if len(columns) > MOST_COLUMNS:
                raise Refusal(f"The rows have more than {MOST_COLUMNS} different keys.")
        except Refusal as cause:
            raise RowError(name, number, cause) from None
    header = list(columns)
    is_known = cache(lambda place: known_columns([header[place]]) > 0)

    def rows() -> Numbered:
        for number, row in objects():
            cells = [""] * len(header)
            try:
                for place, value in zip(places[tuple(row)], row.values(), strict=True):
                    if value.__class__ is str and value.isprintable():
                        cells[place] = value
                    elif isinstance(value, dict | list) and is_known(place):
                        raise Refusal(f"“{header[place]}” holds a list or an object, and not one value.")
                    else:
                        cells[place] = cell_of(value)
            except Refusal as cause:
                raise RowError(name, number, cause) from None
            yield number, cells

    return records(name, "", header, rows)
