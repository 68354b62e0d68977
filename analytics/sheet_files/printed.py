"""A sheet's text, laid out for the width of paper."""

from collections.abc import Sequence
from typing import NamedTuple

from analytics.findings import Column, Line, Sheet

WIDE_FROM, CROWDED_FROM = 8, 13  # columns
SHORT_CELL, LONG_CELL, LONGEST_CELL = 10, 32, 800  # characters; a longer cell would not fit on a page


class Printed(NamedTuple):
    columns: list[Column]
    rows: list[tuple[list[str], str]]  # the cells, and a remark to go under them


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}… (cut: the CSV file has all of it)"


def printed(sheet: Sheet, lines: Sequence[Line]) -> Printed:
    """Without the columns that are empty. A wide table's wordy last column goes under its rows."""
    columns = [column for column in sheet.read_columns if not lines or any(map(column.text, lines))]
    rows = [[_cut(column.text(line)) for column in columns] for line in lines]
    longest = LONG_CELL if len(columns) < CROWDED_FROM else SHORT_CELL
    if len(columns) >= WIDE_FROM and any(len(row[-1]) > longest for row in rows):
        label = columns.pop().label
        return Printed(columns, [(row[:-1], row[-1] and f"{label}: {row[-1]}") for row in rows])
    return Printed(columns, [(row, "") for row in rows])
