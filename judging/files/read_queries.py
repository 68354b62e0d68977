"""A table of queries. For a query that the study has, a blank cell changes nothing."""

import re
from itertools import pairwise

from engines.refusal import Refusal
from judging.design.popularity import POPULARITY, giving_facets
from judging.files.columns import FACET, IGNORED, find_column, hit_count, is_set, picker
from judging.files.footers import NOTE, TOTAL, is_lone, note_footer
from judging.files.plan import Plan, PlannedQuery
from judging.files.tables import RowError, Table
from judging.models import Query
from judging.text import checked_name, fold, tidy

COLUMNS = ("query", "id", "description", "hits", "excluded")
# An export adds these. A popularity that still equals the derived one was not given by anyone.
DERIVED_COLUMNS = ("derived_popularity", "captured_hits")
PRACTICE = "practice_query"
FOOTER_ROWS = 30
SENTENCE = 5  # words
COUNT_AFTER_COLON = re.compile(r":\s*(?:[0-9]|$)")


def is_exported(table: Table) -> bool:
    return tuple(table.header[: len(COLUMNS)]) == COLUMNS


def read_queries(plan: Plan, table: Table) -> list[PlannedQuery]:
    pick = picker(table.header, *COLUMNS, PRACTICE)
    known = {find_column(table.header, column) for column in (*COLUMNS, PRACTICE)}
    derived_columns = {name: table.header.index(name) for name in DERIVED_COLUMNS if name in table.header}
    known.update(derived_columns.values())
    facet_columns = [
        (index, name.removeprefix(FACET))
        for index, name in enumerate(table.header)
        if name not in ("", IGNORED) and index not in known
    ]
    check_facets(table, [name for _, name in facet_columns])
    seen: dict[PlannedQuery, tuple[int, dict[str, object]]] = {}
    for number, cells in _above_footer(plan, table):
        try:
            text, key, description, hits, excluded, practice = pick(cells)
            query = _find(plan, checked_name(text, "query", 1000), key and checked_name(key, "id", 200))
            facets = {
                name: plan.facet_value(name, cells[index]) for index, name in facet_columns if cells[index]
            }
            derived, captured = (
                cells[derived_columns[name]] if name in derived_columns else "" for name in DERIVED_COLUMNS
            )
            if derived and fold(facets.get(POPULARITY, derived)) == fold(derived):
                facets.pop(POPULARITY, None)
            if query.row.hits is None and query.row.captured_hits is None:
                hits = hits or captured  # the capture stayed behind in another study
            fields: dict[str, object] = giving_facets(query.row, facets)
            if description:
                fields["description"] = description.replace("\r\n", "\n")
            if hits and (is_set(hits) or hits.startswith("0")):
                fields["hits"] = hit_count(hits)
            if practice:
                fields["practice"] = is_set(practice)
            if is_set(excluded):
                fields["excluded"] = tidy(excluded)
            first_row, first_fields = seen.setdefault(query, (number, fields))
            if fields != first_fields:
                raise Refusal(f"The query “{text}” is also in row {first_row}, described differently.")
            query.change(**fields)
        except Refusal as cause:
            raise RowError(table.name, number, cause) from None
    return list(seen)


def check_facets(table: Table, names: list[str]) -> None:
    """These names would be read back from an export as something else."""
    for name in {"engine", *COLUMNS, *DERIVED_COLUMNS, PRACTICE}.intersection(names):
        raise RowError(table.name, table.header_row, f"A facet cannot be called “{name}”.")


def _above_footer(plan: Plan, table: Table) -> list[tuple[int, list[str]]]:
    """Any text can be a query, and “Total” is a company, so only what is plainly none is left out."""
    rows, footer = list(table.rows()), list[tuple[int, list[str]]]()
    pick = picker(table.header, "query", "hits")
    # Some programs put a blank row after every row, and then one sets nothing apart.
    numbers = [table.header_row] * bool(table.header_row) + [number for number, _ in rows]
    step = min((below - above for above, below in pairwise(numbers)), default=1)
    while len(rows) > 1 and len(footer) < FOOTER_ROWS and pick(rows[-1][1])[0] not in plan.by_text:
        (above, _), (number, cells) = rows[-2:]
        first, *rest = filter(None, cells)
        apart, lone = number > above + step, is_lone(cells, table)
        top = [cells for _, cells in rows[: min(20, len(rows) - 1)]]
        stands_out = apart or not any(is_lone(cells, table) for cells in top)
        if TOTAL.match(first) and not any(letter.isalpha() for letter in "".join(rest)):
            total = pick(cells)[1]
            adds_up = len(rows) > 2 and total and _hits(total) == sum(_hits(pick(c)[1]) for _, c in rows[:-1])
            if not (adds_up or COUNT_AFTER_COLON.search(first) or not pick(cells)[0]):
                if is_exported(table) or (lone and not stands_out):
                    break
                cause = f"“{first}” may be a query or a row of totals. Delete the row, or move it up."
                raise RowError(table.name, number, cause)
        else:
            # Captions are sentences too, and a study may search by those.
            is_sentence = apart and _is_sentence(first) and not _is_sentence(pick(top[0])[0])
            is_note = lone and stands_out and (NOTE.match(first) or is_sentence)
            if not is_note or (is_exported(table) and not apart):
                break
        footer.insert(0, rows.pop())
    if footer:
        note_footer(table, footer, plan.notes)
    return rows


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and len(text.split()) >= SENTENCE


def _hits(cell: str) -> int:
    try:
        return hit_count(cell)
    except Refusal:
        return 0


def _find(plan: Plan, text: str, key: str) -> PlannedQuery:
    if query := plan.by_key.get(key):
        if query.row.text == key != text:
            # Results that came first named this query by its id alone.
            plan.by_text[key].remove(query)
            query.change(text=text)
            plan.index(query)
        elif query.row.text != text:
            raise Refusal(f"The id “{key}” already belongs to the query “{query.row.text}”.")
        return query
    namesakes = plan.by_text.get(text, [])
    if not key and len(namesakes) > 1:
        raise Refusal(f"Several queries read “{text}”. Say which one in an id column.")
    query = next((query for query in namesakes if not key or not query.row.key), None)
    if query is None:
        return plan.add_query(Query(study=plan.study, text=text, key=key))
    query.change(key=key or query.row.key)
    plan.index(query)
    return query
