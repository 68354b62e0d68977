"""Totals and notes below a table's last row."""

import re
from collections.abc import Callable, Iterator

from judging.files.tables import Table

TOTAL = re.compile(
    r"(?:(?:grand |genel )?(?:totals?|toplam)|sum|summe|gesamt|insgesamt|average|mean|ortalama|mittelwert)"
    r"\s*(?:$|:|\()",
    re.IGNORECASE,
)
NOTE = re.compile(
    r"(?:notes?|nb|n\.b\.|sources?|not|kaynak|hinweis|anmerkung|quelle|stand)\s*:|\*+\s"
    r"|(?:exported|generated) (?:on|at|by|from)\b",
    re.IGNORECASE,
)


def is_labelled(cells: list[str]) -> bool:
    return any(TOTAL.match(cell) or NOTE.match(cell) for cell in cells)


def is_lone(cells: list[str], table: Table) -> bool:
    return sum(map(bool, cells)) == 1 + bool(table.query)


def above_footer(
    table: Table, is_aside: Callable[[list[str]], bool], notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """A row that `is_aside` is left out only at the end. Elsewhere it is read, or refused, like any other."""
    held: list[tuple[int, list[str]]] = []
    begun = False
    for row in table.rows():
        if begun and is_aside(row[1]):
            held.append(row)
            continue
        if held:
            yield from held
            held = []
        begun = True
        yield row
    if held:
        note_footer(table, held, notes)


def note_footer(table: Table, rows: list[tuple[int, list[str]]], notes: list[str]) -> None:
    (first, cells), last = rows[0], rows[-1][0]
    where = f"row {first}" if first == last else f"rows {first} to {last}"
    start = next(filter(None, cells))[:60]
    notes.append(f"{table.name}, {where}: left out as a total or a note below the table (“{start}”).")
