"""The database as the list of comparing still to do."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from judging import bulk
from judging.models import Comparison, Document, Query, Result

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
            capture__query=OuterRef("query"), document__status=Document.Status.PENDING
        )
        return free.exclude(Exists(downloading))
    if stage == Stage.SIMILAR:
        return free.exclude(Exists(waiting([Stage.QUERY]).filter(query=OuterRef("query"))))
    downloading_studies = Document.objects.filter(status=Document.Status.PENDING).values("study")
    return free.exclude(study__in=waiting([Stage.QUERY]).values("study")).exclude(
        study__in=downloading_studies
    )


@dataclass
class Turn:
    """Comparisons of one study and stage, leased to this process."""

    study_id: int
    query_ids: list[int]
    row_ids: list[int]
    renewed_at: float = field(default_factory=time.monotonic)

    def lease(self, length: timedelta) -> None:
        for ids in bulk.chunks(self.row_ids, 10_000):
            Comparison.objects.filter(id__in=ids).update(leased_until=timezone.now() + length)

    def keep_alive(self) -> None:
        if time.monotonic() - self.renewed_at > LEASE.total_seconds() / 4:
            self.lease(LEASE)
            self.renewed_at = time.monotonic()

    def finish(self) -> None:
        for ids in bulk.chunks(self.row_ids, 10_000):
            Comparison.objects.filter(id__in=ids).delete()


def take(stage: Stage, study_id: int | None) -> Turn | None:
    found = list(ready(stage, study_id).order_by("id").values_list("study", "query")[:200])
    if not found:
        return None
    study_id = found[0][0]
    queries = list(dict.fromkeys(query for study, query in found if study == study_id))[
        : QUERIES_AT_ONCE[stage]
    ]
    with transaction.atomic():
        free = waiting([stage], study_id).exclude(leased_until__gt=timezone.now())
        rows = free if stage == Stage.STUDY else free.filter(query__in=queries)
        taken = dict(rows.select_for_update(skip_locked=True).values_list("id", "query"))
        turn = Turn(study_id, sorted({query for query in taken.values() if query}), list(taken))
        turn.lease(LEASE)
    return turn if taken else None
