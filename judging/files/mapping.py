"""Which of a file's columns is which of our fields."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engines.refusal import Refusal
from judging.files.columns import FACET, IGNORED, column_name, find_column
from judging.files.options import Pairs
from judging.files.read_queries import DERIVED_COLUMNS
from judging.files.tables import Table
from judging.queries import USUAL_FACETS

FIELDS = {
    "query": "Query",
    "query_id": "Query’s id",
    "description": "Description",
    "hits": "Hit count",
    "excluded": "Reason to exclude",
    "practice_query": "Practice query",
    "engine": "Engine",
    "rank": "Rank",
    "score": "Score, highest first",
    "document": "Document’s id",
    "image_url": "Image address or path",
    "page_url": "Page address",
    "thumbnail_url": "Thumbnail address",
    "title": "Title",
    "snippet": "Snippet",
    "sha256": "SHA-256 of the picture",
    "grade": "Grade",
    "judge": "Judge",
    "judge_kind": "Kind of judge",
    "counted": "Judge is counted",
    "purpose": "Purpose",
    "unblinded": "Unblinded",
    "facet": "A facet",
    "ignore": "Ignore",
}
NAMING = ("query", "query_id", "document", "image_url", "page_url", "engine", "sha256")
READ_IN = {
    "queries": ("query", "id", "description", "hits", "excluded", "practice_query"),
    "results": (*NAMING, "rank", "score", "thumbnail_url", "title", "snippet", *USUAL_FACETS),
    "judgements": (*NAMING, "grade", "judge", "judge_kind", "counted", "purpose", "unblinded"),
}


def mapped(table: Table, columns: Pairs) -> Table:
    """A column that the table lacks is passed over: it may be meant for another of the files."""
    chosen: dict[int, str] = {}
    for ours, theirs in columns:
        field = "query_id" if ours == "id" else re.sub(r"[\s-]", "_", column_name(ours))
        if field not in (*FIELDS, *USUAL_FACETS):
            raise Refusal(f"There is no field “{ours}”. The fields are {', '.join(FIELDS)}.")
        if (index := index_of(table, theirs)) is not None and chosen.setdefault(index, field) != field:
            raise Refusal(f"{table.name}: “{table.title(index)}” cannot be both {chosen[index]} and {field}.")
    header = list(table.header)
    for field in set(chosen.values()) - {"facet", "ignore"}:
        # Several grade columns are one judge's each.
        if field != "grade" and list(chosen.values()).count(field) > 1:
            raise Refusal(f"{table.name}: only one column can be the {field}. Choose again for the others.")
        # The column that the file itself calls so gives way.
        own = find_column(table.header, "id" if field == "query_id" and "id" in header else _key(field))
        if own is not None and (field != "query" or own != find_column(table.header, "query id")):
            header[own] = IGNORED
    for index, field in chosen.items():
        facet = FACET + column_name(table.title(index))
        header[index] = {"facet": facet, "ignore": IGNORED}.get(field, field)
    return replace(table, header=header)


def index_of(table: Table, theirs: str) -> int | None:
    """By its name, else by its number. `#2` is always a number."""
    names = [column_name(title) for title in table.titles]
    if re.fullmatch(r"#?[0-9]{1,6}", theirs) and (theirs[0] == "#" or theirs not in names):
        number = int(theirs.lstrip("#"))
        return number - 1 if 0 < number <= len(table.header) else None
    if names.count(column_name(theirs)) > 1:
        raise Refusal(
            f"{table.name} has several columns called “{theirs}”. Give the number of the one meant."
        )
    return names.index(column_name(theirs)) if column_name(theirs) in names else None


def _key(field: str) -> str:
    return "query id" if field == "query_id" else field


def fields_of(table: Table, kinds: Sequence[str]) -> list[str]:
    """For each of the file's own columns, the key of FIELDS that it is read as."""
    read: dict[int | None, str] = {}
    for field in (field for kind in kinds for field in READ_IN[kind]):
        shown = "facet" if field in USUAL_FACETS else "query_id" if field == "id" else field
        if field != "score" or find_column(table.header, "rank") is None:
            read.setdefault(find_column(table.header, _key(field)), shown)

    def otherwise(name: str) -> str:
        if name == "grade" and "judgements" in kinds:
            return name
        if name.startswith(FACET):
            return "ignore" if list(kinds) == ["judgements"] else "facet"
        return "facet" if "queries" in kinds and name not in ("", IGNORED, *DERIVED_COLUMNS) else "ignore"

    own = table.header[:-1] if table.query else table.header
    return [read.get(index) or otherwise(name) for index, name in enumerate(own)]
