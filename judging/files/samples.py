"""The first rows of a file's tables, which stand in for them while someone chooses how to read them."""

from typing import Any

from engines.refusal import Refusal
from judging.files.tables import HEADER_WITHIN, Numbered, Table

ROWS, CHARACTERS = 2000, 2_000_000  # for all the files of one upload
LEAST_ROWS = HEADER_WITHIN + 10
FACTS = ("name", "header_row", "header", "kind", "delimiter", "titles", "notes")


def sample_of(table: Table, *, among: int) -> dict[str, Any]:
    """As JSON."""
    rows: list[tuple[int, list[str]]] = []
    characters, cut_short, refusal = 0, False, ""
    try:
        for number, cells in table.grid():
            if len(rows) >= LEAST_ROWS and (len(rows) > ROWS / among or characters > CHARACTERS / among):
                cut_short = True
                break
            rows.append((number, list(cells)))
            characters += sum(map(len, cells))
    except Refusal as cause:
        refusal = str(cause)
    facts = {fact: getattr(table, fact) for fact in FACTS}
    return {"facts": {**facts, "cut_short": cut_short}, "rows": rows, "refusal": refusal}


def table_of(sample: dict[str, Any]) -> Table:
    def grid() -> Numbered:
        yield from sample["rows"]
        if sample["refusal"]:
            raise Refusal(sample["refusal"])

    return Table(grid=grid, **sample["facts"])
