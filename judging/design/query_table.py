"""A study's queries as a table that imports again, with derived popularities still derived."""

from collections.abc import Iterator
from typing import Any

from judging.design.popularity import POPULARITY
from judging.files.read_queries import COLUMNS, DERIVED_COLUMNS, PRACTICE
from judging.models import Query, Study
from judging.queries import facet_names


def query_table(study: Study) -> tuple[list[str], Iterator[list[Any]]]:
    queries = list(study.queries.all())
    facets = facet_names([query.facets for query in queries])
    any_derived = any(query.popularity_derived or query.captured_hits is not None for query in queries)
    any_practice = any(query.practice for query in queries)

    def row(query: Query) -> list[Any]:
        cells = [query.text, query.key, query.description, query.hits, query.excluded]
        cells += map(query.facets.get, facets)
        cells += [query.practice] * any_practice
        derived = query.facets.get(POPULARITY) if query.popularity_derived else None
        return [*cells, derived, query.captured_hits] if any_derived else cells

    header = [*COLUMNS, *facets, *[PRACTICE] * any_practice, *DERIVED_COLUMNS * any_derived]
    return header, map(row, queries)
