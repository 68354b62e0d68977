"""A table of queries. For a query that the study has, a blank cell changes nothing."""

from collections.abc import Iterable

from engines.refusal import Refusal
from judging.design.popularity import POPULARITY, giving_facets
from judging.files.columns import find_column, hit_count, is_set, picker
from judging.files.plan import Plan, PlannedQuery
from judging.files.tables import RowError, Table
from judging.models import Query
from judging.text import checked_name, fold, tidy

COLUMNS = ("query", "id", "description", "hits", "excluded")
# An export adds these. A popularity that still equals the derived one was not given by anyone.
DERIVED_COLUMNS = ("derived_popularity", "captured_hits")


def read_queries(plan: Plan, table: Table) -> list[PlannedQuery]:
    pick = picker(table.header, *COLUMNS)
    known = {find_column(table.header, column) for column in COLUMNS}
    derived_columns = {name: table.header.index(name) for name in DERIVED_COLUMNS if name in table.header}
    known.update(derived_columns.values())
    facet_columns = [(index, name) for index, name in enumerate(table.header) if name and index not in known]
    if "engine" in dict(facet_columns).values():
        raise RowError(table.name, table.header_row, "A facet cannot be called “engine”.")
    seen: dict[PlannedQuery, tuple[int, dict[str, object]]] = {}
    for number, cells in table.rows():
        try:
            text, key, description, hits, excluded = pick(cells)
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
            if fold(text) in ("total", "sum") and len(seen) > 1 and fields.get("hits") == _hits_of(seen):
                raise Refusal("This row adds up the others, so it is not a query. Delete it.")
            if is_set(excluded):
                fields["excluded"] = tidy(excluded)
            first_row, first_fields = seen.setdefault(query, (number, fields))
            if fields != first_fields:
                raise Refusal(f"The query “{text}” is also in row {first_row}, described differently.")
            query.change(**fields)
        except Refusal as cause:
            raise RowError(table.name, number, cause) from None
    return list(seen)


def _hits_of(queries: Iterable[PlannedQuery]) -> int:
    return sum(query.row.hits or 0 for query in queries)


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
