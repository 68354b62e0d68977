"""Taking turns to import, and clearing away an import that never finished."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import IntegrityError, connection, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.models import Batch, Capture, Document, Engine, Judgement, Member, Query, Result, Study

ABANDONED_AFTER = timedelta(seconds=30)
CHUNK = 10_000
PAUSE = 0.03  # seconds between chunks, in which SQLite's other writers get their turn


class Overtaken(Exception):
    """Another import finished while this one was being planned."""


def latest_batch(study: Study) -> int | None:
    return study.batches.filter(ready=True).aggregate(latest=Max("id"))["latest"]


@contextmanager
def new_batch(study: Study) -> Iterator[Batch]:
    """Waits for its turn. Unless it is ready by the end, it is cleared away."""
    while True:
        sweep_abandoned()
        try:
            with transaction.atomic():
                batch = Batch.objects.create(study=study)
            break
        except IntegrityError:
            if not Study.objects.filter(id=study.id).exists():
                raise Refusal("The study was deleted during the import.") from None
            time.sleep(0.3)
    try:
        yield batch
    finally:
        discard(Batch.objects.filter(id=batch.id))


@contextmanager
def kept_alive(batch: Batch) -> Iterator[None]:
    """For long work that writes nothing."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(ABANDONED_AFTER.total_seconds() / 4):
            Batch.objects.filter(id=batch.id).update(touched_at=timezone.now())
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@contextmanager
def step(batch: Batch) -> Iterator[None]:
    """A short transaction, which also shows that the import is alive."""
    with transaction.atomic():
        if not Batch.objects.filter(id=batch.id, discarded=False).update(touched_at=timezone.now()):
            raise Refusal("The import stalled and was cleared away. Nothing changed; please try again.")
        yield
    if connection.vendor == "sqlite":
        time.sleep(PAUSE)


def sweep_abandoned() -> None:
    discard(Batch.objects.filter(touched_at__lt=timezone.now() - ABANDONED_AFTER))


def discard(batches: QuerySet[Batch]) -> None:
    for batch in batches.filter(ready=False):
        # The mark stops its importer, should that only have been slow.
        if not batches.filter(id=batch.id, ready=False).update(discarded=True, touched_at=timezone.now()):
            continue
        _delete(Judgement.with_unready.filter(batch=batch))
        _delete(Result.objects.filter(capture__batch=batch))
        for model in (Capture, Document, Query, Engine, Member):
            _delete(model.with_unready.filter(batch=batch))
        Batch.objects.filter(id=batch.id).delete()


def _delete(rows: QuerySet) -> None:
    for ids in bulk.chunks(list(rows.values_list("id", flat=True)), CHUNK // 5):
        rows.model._base_manager.filter(id__in=ids).only("id").delete()
