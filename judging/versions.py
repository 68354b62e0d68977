"""A write only raises its query's version; whatever was worked out from an older one is redone on read."""

import functools
import zlib
from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, Sum

from judging import bulk
from judging.compiled import compiled
from judging.models import Judgement, PerQueryCache, Query, Question, Result, Study
from judging.pool import Pool, read_pools


def touch(query_ids: Iterable[int]) -> None:
    """Call inside the transaction of the change, and before it locks any document."""
    for ids in bulk.chunks(sorted(set(query_ids)), 5000):
        table, slots = Query._meta.db_table, ",".join(["%s"] * len(ids))
        # Locks are taken in id order, so that two writers cannot deadlock. SQLite has just the one lock.
        locking = "ORDER BY id FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
        locked = f"SELECT id FROM {table} WHERE id IN ({slots}) {locking}"
        bulk.execute(f"UPDATE {table} SET version = version + 1 WHERE id IN ({locked})", ids)


def touch_study(study_id: int) -> None:
    touch(Query.objects.filter(study=study_id).values_list("id", flat=True))


def queries_listing(document_ids: Iterable[int]) -> set[int]:
    return {
        query_id
        for ids in bulk.chunks(document_ids, 5000)
        for query_id in Result.objects.filter(document__in=ids).values_list("capture__query", flat=True)
    }


def queries_holding(document_ids: Collection[int]) -> set[int]:
    """Those that list one of the documents, or have a judgement of one."""
    return queries_listing(document_ids) | {
        query_id
        for ids in bulk.chunks(document_ids, 5000)
        for query_id in Judgement.with_unready.filter(document__in=ids).values_list("query", flat=True)
    }


def study_stamp(study: Study) -> str:
    """Changes whenever any figure of the study may have."""
    totals = study.queries.aggregate(queries=Count("id"), versions=Sum("version"))
    return f"{totals['queries']}.{totals['versions'] or 0}"


@functools.cache
def _reader_of(cache: type[PerQueryCache]) -> Callable[..., list[Any]]:
    rows = cache._default_manager.values_list("query", "version", "data")
    return compiled(lambda question, ids: rows.filter(question=question, query__in=ids))


def cached(
    cache: type[PerQueryCache],
    question: Question,
    versions: dict[int, int],
    build: Callable[[Pool], bytes],
    layout: object,
) -> dict[int, bytes]:
    """What `build` gives for each query, redone only where the stored version is not the one asked for.

    The versions were read before the pools are, so an entry is never older than it claims to be. `layout`
    describes the bytes, so that those of another release, or another scale, are built again and not misread.
    """
    found, tag = {}, zlib.crc32(repr((layout, question.scale)).encode()).to_bytes(4)
    for ids in bulk.chunks(versions, 5000):
        for query_id, version, data in _reader_of(cache)(question.id, ids):
            if version == versions[query_id] and bytes(data[:4]) == tag:
                found[query_id] = bytes(data[4:])
    for ids in bulk.chunks(sorted(versions.keys() - found.keys()), 500):
        built = {pool.query_id: build(pool) for pool in read_pools(question, ids)}
        with transaction.atomic():
            bulk.insert(
                cache,
                ["question_id", "query_id", "version", "data"],
                [(question.id, query_id, versions[query_id], tag + data) for query_id, data in built.items()],
                "ON CONFLICT (question_id, query_id) "
                "DO UPDATE SET version = excluded.version, data = excluded.data",
            )
        found.update(built)
    return found
