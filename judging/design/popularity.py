"""Popularity from hit counts. It is kept among a query's facets, so that every report splits by it."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from judging import bulk
from judging.design.bands import Bands
from judging.design.counts import counting_engine, judged_among, newest_counts
from judging.log import log
from judging.members import lock_members
from judging.models import Member, Query, Study
from judging.studies import find_engine
from judging.text import fold
from judging.versions import touch

POPULARITY = "popularity"
STORED = ("facets", "popularity_derived", "captured_hits", "counted_by")


def given_facets(query: Query) -> dict[str, str]:
    derived = POPULARITY if query.popularity_derived else None
    return {name: value for name, value in query.facets.items() if name != derived}


def giving_facets(query: Query, facets: dict[str, str]) -> dict[str, Any]:
    """The fields that change when a researcher gives these facets, beside those that the query has."""
    derived = query.popularity_derived and POPULARITY not in facets
    return {"facets": query.facets | facets, "popularity_derived": derived}


def hit_count_of(query: Query) -> int | None:
    return query.captured_hits if query.hits is None else query.hits


def source_of(query: Query) -> str:
    """Where its popularity comes from."""
    if POPULARITY in given_facets(query):
        return "given"
    return "none" if hit_count_of(query) is None else "captured" if query.hits is None else "typed"


def _due(query: Query, bands: Bands, captured: int | None) -> str:
    """The popularity that it would have with this captured count."""
    if given := given_facets(query).get(POPULARITY):
        return given
    hits = captured if query.hits is None else query.hits
    return "" if hits is None else bands.of(query.facets.get("topic", "")).popularity(hits)


def classify(study: Study, query_ids: Collection[int], *, recount: bool = False) -> int:
    """Call inside the transaction that may have changed these queries' hit counts, topics or bands.

    A query that has been judged keeps its captured count, unless `recount`. Returns how many changed class.
    """
    rows = Query.with_unready.select_for_update(no_key=True).only("hits", *STORED).order_by("id")
    queries = [query for ids in bulk.chunks(sorted(query_ids), 5000) for query in rows.filter(id__in=ids)]
    if not queries:
        return 0
    # Read under the queries' locks: the caller's study may be older than a change of bands.
    study = Study.objects.only("bands", "counting_engine").get(id=study.id)
    bands, engine = Bands(study.bands), counting_engine(study)
    counts = newest_counts(study, engine, query_ids)
    recounted = {
        query.id
        for query in queries
        if query.id in counts or query.counted_by not in ("", engine)
        if (query.captured_hits, query.counted_by) != (counts.get(query.id), engine)
    }
    if not recount:
        recounted -= judged_among(study, recounted)
    moved: dict[Query, str] = {}
    for query in queries:
        if query.id in recounted:
            query.captured_hits, query.counted_by = counts.get(query.id), engine * (query.id in counts)
        due = _due(query, bands, query.captured_hits)
        if fold(due) != fold(query.facets.get(POPULARITY, "")):
            moved[query] = due
    if moved:
        _move(study, moved)
    _store([query for query in queries if query.id in recounted or query in moved])
    return len(moved)


def _move(study: Study, moved: dict[Query, str]) -> None:
    """A class is spelled as the study already spells it, or reports would show it twice."""
    used = (facets.get(POPULARITY, "") for facets in study.queries.values_list("facets", flat=True))
    spellings = {fold(value): value for value in set(used)}
    changes = {}
    for query, due in moved.items():
        changes[query.id] = [query.facets.pop(POPULARITY, ""), due]
        query.popularity_derived = bool(due)
        if due:
            query.facets[POPULARITY] = spellings.get(due, due)
    log(study.id, None, "popularity derived", queries=changes)


def _store(queries: list[Query]) -> None:
    rows = [
        (query.id, json.dumps(query.facets), query.popularity_derived, query.captured_hits, query.counted_by)
        for query in queries
    ]
    if rows:
        bulk.update(Query, STORED, rows, where="TRUE")
        touch(query.id for query in queries)


class Shift(NamedTuple):
    query: Query
    hits: int
    popularity: str


def waiting_shifts(study: Study) -> list[Shift]:
    """The judged queries that their newest captured count would put in another class."""
    if not (engine := counting_engine(study)):
        return []
    queries = study.queries.filter(hits=None).only("study", "text", "hits", *STORED).in_bulk()
    bands, shifts = Bands(study.bands), []
    for query_id, hits in sorted(newest_counts(study, engine, queries).items()):
        query = queries[query_id]
        if hits != query.captured_hits:
            due = _due(query, bands, hits)
            if fold(due) != fold(query.facets.get(POPULARITY, "")):
                shifts.append(Shift(query, hits, due))
    return shifts


def change_popularity(
    study: Study,
    *,
    by: Member | None,
    bands: Iterable[Sequence[Any]] = (),
    engine: str | None = None,
    recount: bool = False,
) -> int:
    """Sets the bands of the topics named, and whose counts are used: an empty name means only typed ones.

    Returns how many queries changed class.
    """
    ids = Query.with_unready.filter(study=study).values_list("id", flat=True)
    with transaction.atomic():
        lock_members(study.id)
        study.refresh_from_db()
        study.bands = Bands([*study.bands, *bands]).checked_rows()
        if engine is not None:
            if engine != (present := counting_engine(study)):
                engine = engine and find_engine(study.engines.all(), engine).name
            recount |= engine != present
            study.counting_engine = engine
        study.save(update_fields=["bands", "counting_engine"])
        log(study.id, by, "popularity changed", bands=study.bands, engine=engine, recount=recount)
        moved = classify(study, known := set(ids.all()), recount=recount)
    with transaction.atomic():
        # An import that began meanwhile may have classified its new queries by the old bands.
        return moved + classify(study, set(ids.all()) - known, recount=recount)
