"""The database as the list of comparing still to do."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from judging import bulk
from judging.models import Batch, Comparison, Document, Query, Result

Stage = Comparison.Stage
LEASE = timedelta(seconds=15)
QUERIES_AT_ONCE = {Stage.QUERY: 20, Stage.STUDY: 1, Stage.SIMILAR: 1}


def schedule(query_ids: Iterable[int], stage: Stage = Stage.QUERY) -> None:
    """Call inside the transaction that changes which pictures these queries have."""
    for ids in bulk.chunks(query_ids, 5000):
        rows = Query.with_unready.filter(id__in=ids).values_list("study", "id")
        bulk.insert(Comparison, ["study_id", "query_id", "stage"], [(*row, stage.value) for row in rows])


def waiting(stages: Collection[Stage], study_id: int | None = None) -> QuerySet[Comparison]:
    comparisons = Comparison.objects.filter(stage__in=stages)
    return comparisons if study_id is None else comparisons.filter(study=study_id)


def ready(stage: Stage, study_id: int | None = None) -> QuerySet[Comparison]:
    """Those that nobody holds, and that wait for nothing else."""
    free = waiting([stage], study_id).exclude(leased_until__gt=timezone.now())
    if stage == Stage.QUERY:
        downloading = Result.objects.filter(
            capture__query=OuterRef("query"),
            document__status=Document.Status.PENDING,
            document__kind=Document.Kind.IMAGE,
        )
        # An import that is not ready asks for its own comparing, and may never be.
        return free.exclude(Exists(downloading.exclude(capture__batch__in=Batch.objects.filter(ready=False))))
    if stage == Stage.SIMILAR:
        return free.exclude(Exists(waiting([Stage.QUERY]).filter(query=OuterRef("query"))))
    downloading_studies = Document.objects.filter(
        status=Document.Status.PENDING, kind=Document.Kind.IMAGE
    ).values("study")
    return free.exclude(study__in=waiting([Stage.QUERY]).values("study")).exclude(
        study__in=downloading_studies
    )


@dataclass
class Turn:
    """Comparisons of one study and stage, leased to this process."""

    study_id: int
    query_ids: list[int]
    row_ids: list[int]
    takes: int  # before this one
    renewed_at: float = field(default_factory=time.monotonic)

    def lease(self, **fields: Any) -> None:
        for ids in bulk.chunks(self.row_ids, 10_000):
            Comparison.objects.filter(id__in=ids).update(leased_until=timezone.now() + LEASE, **fields)

    def keep_alive(self) -> None:
        if time.monotonic() - self.renewed_at > LEASE.total_seconds() / 4:
            self.lease()
            self.renewed_at = time.monotonic()

    def finish(self) -> None:
        for ids in bulk.chunks(self.row_ids, 10_000):
            Comparison.objects.filter(id__in=ids).delete()


def take(stage: Stage, study_id: int | None) -> Turn | None:
    found = list(ready(stage, study_id).order_by("id").values_list("study", "query", "takes")[:200])
    if not found:
        return None
    study_id, _, takes = found[0]
    queries = list(dict.fromkeys(query for study, query, _ in found if study == study_id))
    # What a worker did not come back from goes by itself, so that it can hold up no other query.
    queries = queries[: 1 if takes else QUERIES_AT_ONCE[stage]]
    with transaction.atomic():
        free = waiting([stage], study_id).exclude(leased_until__gt=timezone.now())
        rows = free if stage == Stage.STUDY else free.filter(query__in=queries)
        taken = dict(rows.select_for_update(skip_locked=True).values_list("id", "query"))
        turn = Turn(study_id, sorted({query for query in taken.values() if query}), list(taken), takes)
        turn.lease(takes=F("takes") + 1)
    return turn if taken else None
