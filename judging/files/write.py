"""Writing a checked plan: in short transactions that keep judges saving, then made visible in one."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from django.db import IntegrityError, models
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.design.popularity import classify
from judging.duplicates.queue import schedule
from judging.fetching.pending import first_attempt, host_of
from judging.files.batches import CHUNK, Overtaken, latest_batch, new_batch, step
from judging.files.drafts import NO_PICTURE, Draft
from judging.files.plan import Plan
from judging.jobs import wake_on_commit
from judging.log import log
from judging.models import Batch, Capture, Document, Engine, Judgement, Member, Query, Result
from judging.pictures import archive
from judging.versions import queries_holding, touch

DOCUMENT_COLUMNS = ["image_url", "thumbnail_url", "page_url", "sha256", "status", "reason", "source", "host"]
DOCUMENT_COLUMNS += ["kind", "title", "text"]


def write_plan(plan: Plan, *, planned_after: int | None, by: Member | None) -> None:
    with new_batch(plan.study) as batch:
        if latest_batch(plan.study) != planned_after:
            raise Overtaken
        write_into(batch, plan, by=by)


def write_into(batch: Batch, plan: Plan, *, by: Member | None) -> None:
    changed_drafts = [draft for draft in plan.drafts.by_name.values() if draft.id and draft.changed]
    known_pictures = {
        draft
        for draft in plan.drafts.by_name.values()
        if draft.id and draft.status != NO_PICTURE and draft.kind == Document.Kind.IMAGE
    }
    changed_queries = [query for query in plan.queries if query.row.pk and query.changes]
    new_queries = [query for query in plan.queries if not query.row.pk]
    try:
        _archive_files(plan, batch)
        _write_names(plan, batch)
        _write_documents(plan, batch)
        _write_lists(plan, batch)
        _write_answers(plan, batch)
        touched = queries_holding([draft.id for draft in changed_drafts if draft.id])
        touched.update(planned.query.row.pk for planned in plan.lists)
        touched.update(query.row.pk for query in {*changed_queries, *(vote.query for vote in plan.answers)})
        # Pictures that arrive ask for this themselves; those that the study already had do not.
        to_compare = {
            planned.query.row.pk
            for planned in plan.lists
            if any(entry.draft in known_pictures for entry in planned.entries)
        }
        with step(batch):
            touch(touched)
            rows = [(draft.id, *_document_values(draft)) for draft in changed_drafts]
            bulk.update(Document, DOCUMENT_COLUMNS, rows, where="status NOT IN ('ok', 'retired')")
            schedule(to_compare)
            for query in changed_queries:
                Query.objects.filter(id=query.row.pk).update(**query.changes)
            Batch.objects.filter(id=batch.id).update(ready=True, files=plan.files)
            classify(plan.study, touched.union(query.row.pk for query in new_queries))
            changes = {query.row.pk: query.changes for query in changed_queries}
            # A run stores every second. Its start and end are logged, and each capture names it.
            if not any(planned.run_id for planned in plan.lists):
                log(plan.study.id, by, "imported", batch=batch.id, files=plan.files, changed_queries=changes)
            if plan.lists or changed_drafts:
                wake_on_commit("fetch")
            if any(plan.lists_pages(planned.engine) for planned in plan.lists):
                wake_on_commit("archive_pages")
    except IntegrityError:
        raise Refusal("The study was edited during the import. Nothing changed; please try again.") from None


def _archive_files(plan: Plan, batch: Batch) -> None:
    store, beat = archive(), time.monotonic()
    drafts = [draft for draft in plan.drafts.by_name.values() if draft.read_picture]
    for draft in drafts:
        if draft.read_picture and store.add(draft.read_picture()) != draft.sha256:
            raise Refusal(f"“{draft.image_url}” changed during the import. Nothing was imported.")
        if time.monotonic() - beat > 2:
            with step(batch):
                beat = time.monotonic()
            store.sync()
    replies = [store.add(reply.body) for planned in plan.lists for reply in planned.replies]
    if drafts or replies:
        store.sync()


def _write_names(plan: Plan, batch: Batch) -> None:
    judges = {vote.judge for vote in plan.answers}
    named: list[tuple[Any, Iterable[Any]]] = [
        (Query, [query.row for query in plan.queries]),
        (Engine, plan.engines.values()),
        (Member, [member for key, member in plan.members.items() if key in judges]),
    ]
    for model, rows in named:
        for new in bulk.chunks((row for row in rows if row.pk is None), CHUNK // 5):
            for row in new:
                row.batch = batch
            with step(batch):
                model.objects.bulk_create(new)


def _document_values(draft: Draft) -> tuple[Any, ...]:
    source, host = first_attempt(draft.image_url, draft.thumbnail_url, draft.sha256)
    if draft.kind == Document.Kind.PAGE:
        host = host_of(draft.page_url)
    return (
        *(draft.image_url, draft.thumbnail_url, draft.page_url, draft.sha256),
        *(draft.status, draft.reason, source, host, draft.kind, draft.title, draft.text),
    )


def _write_documents(plan: Plan, batch: Batch) -> None:
    # Pictures are fetched in id order, so this lets the first queries be judged while the rest download.
    by_query = sorted(plan.lists, key=lambda planned: planned.query.position)
    drafts = dict.fromkeys(entry.draft for planned in by_query for entry in planned.entries)
    drafts.update(dict.fromkeys(draft for planned in by_query for draft in planned.snippets))
    drafts.update(dict.fromkeys(vote.draft for vote in plan.answers))
    for new in bulk.chunks((draft for draft in drafts if draft.id is None), CHUNK):
        rows = [(batch.study_id, batch.id, draft.name, *_document_values(draft)) for draft in new]
        with step(batch):
            columns = ["study_id", "batch_id", "name", *DOCUMENT_COLUMNS]
            for name, document_id in bulk.insert(Document, columns, rows, "RETURNING name, id"):
                plan.drafts.by_name[name].id = document_id


def _write_lists(plan: Plan, batch: Batch) -> None:
    now = timezone.now()
    captures = [
        Capture(
            batch=batch,
            engine=planned.engine,
            query=planned.query.row,
            length=max(planned.entries[-1].rank, planned.last_rank) if planned.entries else 0,
            digest=planned.digest,
            error=planned.error,
            captured_at=planned.captured_at or now,
            settings=planned.settings,
            hits=planned.hits,
            replies=[[hashlib.sha256(reply.body).hexdigest(), reply.media_type] for reply in planned.replies],
            warnings=planned.warnings,
            run_id=planned.run_id,
        )
        for planned in plan.lists
    ]
    for some in bulk.chunks(captures, CHUNK // 5):
        with step(batch):
            Capture.objects.bulk_create(some)
    rows = (
        (capture.id, entry.rank, entry.draft.id, *entry.described, snippet.id if snippet else None)
        for capture, planned in zip(captures, plan.lists, strict=True)
        for entry, snippet in zip_longest(planned.entries, planned.snippets)
    )
    columns = ["capture_id", "rank", "document_id", "page_url", "thumbnail_url", "title", "snippet"]
    _insert(batch, Result, [*columns, "snippet_document_id"], rows)


def _write_answers(plan: Plan, batch: Batch) -> None:
    shared = (batch.id, plan.question.id, bulk.db_time(timezone.now()))
    rows = (
        (*shared, vote.query.row.id, vote.draft.id, plan.members[vote.judge].id, vote.purpose, *answer)
        for vote, answer in plan.answers.items()
    )
    columns = ["batch_id", "question_id", "judged_at", "query_id", "document_id", "member_id", "purpose"]
    _insert(batch, Judgement, [*columns, "answer", "unblinded"], rows)


def _insert(
    batch: Batch, model: type[models.Model], columns: list[str], rows: Iterable[Sequence[Any]]
) -> None:
    for some in bulk.chunks(rows, CHUNK):
        with step(batch):
            bulk.insert(model, columns, some)
