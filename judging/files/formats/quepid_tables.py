"""Quepid's three CSV files: a case's ratings, a book's judgements, and a snapshot."""

import re
from dataclasses import replace

from judging.files.columns import column_name, known_columns
from judging.files.formats.grades import graded
from judging.files.formats.reading import LABEL_COLUMNS, File, records
from judging.files.tables import Numbered, RowError, Table, delimited_table
from judging.files.wide import OF_NO_JUDGE

HEADER = re.compile(rb'query"?[,;\t ]+"?docid\b|snapshot name', re.IGNORECASE)
RATINGS = ["query", "docid", "rating"]
SNAPSHOT = {"snapshot name": "engine", "query text": "query", "doc id": "document", "doc position": "rank"}
SNAPSHOT_FIELDS = {"title": "title", "image": "image_url", "thumb": "thumbnail_url"}
RATING = re.compile(r"(?:-?[0-9]+(?:[.,][0-9]+)?)?")


def read(file: File) -> list[Table] | None:
    if not HEADER.search(file.head) or file.head.startswith((b"<", b"{", b"[")):
        return None
    table = delimited_table(file.name, file.data, file.options)
    if any(column_name(theirs) in table.header for _, theirs in file.options.columns):
        return None  # then it is read as it was described
    if set(SNAPSHOT) <= set(table.header):
        return [_snapshot(table)]
    if file.options.kind not in ("", "judgements") or table.header[:2] != RATINGS[:2]:
        return None
    if table.header == RATINGS:
        return _ratings(file, table)
    return None if file.options.engine else _book(file, table)


def _snapshot(table: Table) -> Table:
    """Its other columns are the index's own fields, which may be called anything."""
    ours = {theirs: own for theirs, own in (SNAPSHOT | SNAPSHOT_FIELDS).items() if theirs in table.header}
    places = list(map(table.header.index, ours))

    def rows() -> Numbered:
        return ((number, [cells[place] for place in places]) for number, cells in table.rows())

    return records(table.name, "results", ours.values(), rows, notes=table.notes)


def _ratings(file: File, table: Table) -> list[Table]:
    # Quepid guards a formula with a space, so an apostrophe is part of the text.
    table = replace(table, delimiter="")
    unrated = [(number, cells[:1]) for number, cells in table.rows() if not any(cells[1:])]

    def rows() -> Numbered:
        return ((number, [*cells, ""]) for number, cells in table.rows() if any(cells[1:]))

    queries: list[Table] = [records(table.name, "queries", ["query"], lambda: unrated)] if unrated else []
    return [*queries, graded(file, ["query", *LABEL_COLUMNS], rows, table.notes)]


def _book(file: File, table: Table) -> list[Table] | None:
    columns = table.header[2:]
    if not columns or known_columns(columns) or any(map(OF_NO_JUDGE.search, columns)):
        return None
    if not all(RATING.fullmatch(cell) for _, cells in table.rows() for cell in cells[2:]):
        return None
    if twice := [name for name in columns if name and columns.count(name) > 1]:
        raise RowError(table.name, table.header_row, f"Two judges are called “{twice[0]}”.")

    def rows() -> Numbered:
        for number, (query, document, *grades) in table.rows():
            for judge, grade in zip(table.titles[2:], grades, strict=False):
                if grade:
                    yield number, [query, document, judge, grade]

    return [graded(file, ["query", "document", "judge", "grade"], rows, table.notes)]
