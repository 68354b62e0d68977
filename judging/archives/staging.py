"""A study while it arrives: hidden, under a name of its own, with its files kept apart."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from engines.archive import Archive
from engines.refusal import Refusal
from judging.archives.tables import TABLES
from judging.files.batches import PAUSE
from judging.models import Batch, Study
from judging.pictures import archive

ABANDONED_AFTER = timedelta(minutes=5)
BEAT_SECONDS = 5
DELETED_AT_ONCE = 5000
NEVER = timezone.make_aware(datetime(9000, 1, 1))


def _passing_name() -> str:
    """No study can be given such a name, so one whose import was killed keeps none taken."""
    return f"~{secrets.token_hex(16)}"


def _folder(study: Study) -> Path:
    return archive().root / "arriving" / str(study.id)


def give_way() -> None:
    """So that SQLite's other writers get their turn."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE)


class Stage:
    def __init__(self, settings: dict[str, Any]) -> None:
        with transaction.atomic():
            self.study = Study.objects.create(slug=_passing_name(), arriving_at=timezone.now(), **settings)
            self.row = Study.with_arriving.filter(id=self.study.id, slug=self.study.slug)
            self.row.update(created_at=settings["created_at"])
            # It keeps workers off the pending documents. The sweep of table imports must leave it alone.
            self.batch = Batch.objects.create(study=self.study, touched_at=NEVER)
        self.files = Archive(_folder(self.study))
        self._beat_at = time.monotonic()

    @contextmanager
    def step(self) -> Iterator[None]:
        """A short transaction, which also shows that the import is alive."""
        with transaction.atomic():
            if not self.row.update(arriving_at=timezone.now()):
                raise Refusal("The import stalled and was cleared away. Please try again.")
            yield
        self._beat_at = time.monotonic()

    def keep_alive(self) -> None:
        if time.monotonic() - self._beat_at > BEAT_SECONDS:
            with self.step():
                pass

    def move_files_in(self) -> None:
        if not self.files.root.exists():
            return
        self.files.sync()  # before they take the place of any that other studies rely on
        for folder, _, names in os.walk(self.files.root):
            target = archive().root / os.path.relpath(folder, self.files.root)
            target.mkdir(exist_ok=True)
            for name in names:
                Path(folder, name).replace(target / name)
            self.keep_alive()
        archive().sync()
        shutil.rmtree(self.files.root)

    def reveal(self, slug: str) -> Study:
        """Call in the last step."""
        self.row.update(slug=slug, arriving_at=None)
        Batch.objects.filter(id=self.batch.id).update(ready=True, touched_at=timezone.now())
        return Study.objects.get(id=self.study.id)


def sweep_arrivals() -> None:
    discard(Study.with_arriving.filter(arriving_at__lt=timezone.now() - ABANDONED_AFTER))


def discard(studies: QuerySet[Study]) -> None:
    for study in studies.exclude(arriving_at=None):
        # The new name stops its importer, should that only have been slow.
        if not studies.filter(id=study.id, slug=study.slug).update(
            slug=_passing_name(), arriving_at=timezone.now()
        ):
            continue
        shutil.rmtree(_folder(study), ignore_errors=True)
        for table in reversed(TABLES.values()):
            if table.model and table.model not in (Study, Batch):
                _delete(
                    table.model, table.model._base_manager.filter(**{table.way_to_study: study.id}), study
                )
        Study.with_arriving.filter(id=study.id).delete()


def _delete(model: type[Model], rows: QuerySet[Any], study: Study) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        with transaction.atomic():
            Study.with_arriving.filter(id=study.id).update(arriving_at=timezone.now())
            model._base_manager.filter(pk__in=ids).only("pk").delete()
        give_way()
