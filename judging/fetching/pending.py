"""The database as the list of pictures and pages still to get. A lease that runs out frees its work."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from operator import attrgetter
from typing import Any, ClassVar, TypeVar

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from judging import bulk
from judging.duplicates.queue import schedule
from judging.fetching.hosts import MAX_WAIT
from judging.jobs import wake_on_commit
from judging.models import Document, Result
from judging.versions import queries_holding, touch

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 3
SUSPECT_AFTER, GIVE_UP_AFTER = 2, 4  # takes by workers that did not come back
PLACEHOLDER = "The host sent an “image not available” notice instead of the picture"
HOST = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]{1,255})", re.IGNORECASE)
# Wikimedia's originals run to gigabytes, and a judge sees as much in its rendering of 960 pixels.
AMPLE_RENDERING = re.compile(r"https://\w+\.wikimedia\.org/.*[/-]960px-[^/]*$")
Kind, Status, Source = Document.Kind, Document.Status, Document.Source


def host_of(url: str) -> str:
    match = HOST.match(url)
    return match[1].lower() if match else ""


def first_attempt(image_url: str, thumbnail_url: str, sha256: str) -> tuple[str, str]:
    """The source to try first, and its host."""
    if sha256:
        return Source.UPLOAD.value, ""
    if thumbnail_url and (not image_url or AMPLE_RENDERING.match(thumbnail_url)):
        return Source.THUMBNAIL.value, host_of(thumbnail_url)
    return Source.ORIGINAL.value, host_of(image_url)


@dataclass(slots=True)
class Job:
    """One document on its way through. The fields are the document's own."""

    KIND: ClassVar[str] = Kind.IMAGE.value
    STORED: ClassVar = (
        *("id", "study_id", "image_url", "thumbnail_url", "page_url"),
        *("source", "host", "attempts", "takes", "reason", "sha256"),
    )

    id: int
    study_id: int
    image_url: str
    thumbnail_url: str
    page_url: str
    source: str
    host: str
    attempts: int
    takes: int
    reason: str
    sha256: str
    status: str = Status.PENDING.value
    width: int | None = None
    height: int | None = None
    dhash: int | None = None
    fingerprint: bytes | None = None
    group: int | None = None
    wait: float = 0

    @property
    def url(self) -> str:
        return self.thumbnail_url if self.source == Source.THUMBNAIL else self.image_url

    def fail(self, reason: str, *, retry: bool = False, retry_after: float | None = None) -> None:
        """Try again later, or fall back on the engine's thumbnail, or give up."""
        self.attempts += 1
        if retry and self.attempts < MAX_ATTEMPTS and (retry_after or 0) <= MAX_WAIT:
            self.wait = max(retry_after or 0, 3 ** (self.attempts - 1))
        elif thumbnail_url := self._next_thumbnail():
            if self.source != Source.THUMBNAIL:
                self.source, self.reason = Source.THUMBNAIL.value, reason
            self.thumbnail_url, self.host = thumbnail_url, host_of(thumbnail_url)
            self.attempts, self.sha256 = 0, ""
        else:
            both = self.source == Source.THUMBNAIL and self.reason
            self.reason = f"{self.reason.rstrip('.')}. Its thumbnail failed too: {reason}" if both else reason
            self.status, self.sha256 = Status.FAILED.value, ""

    def _next_thumbnail(self) -> str:
        """Each engine that listed the picture may have a thumbnail of its own."""
        if not self.thumbnail_url:
            return ""
        urls = [url for url in thumbnails_of(self.id) if url != self.image_url]
        if self.source == Source.THUMBNAIL:
            urls = urls[urls.index(self.thumbnail_url) + 1 :] if self.thumbnail_url in urls else []
        return urls[0] if urls else ""


AnyJob = TypeVar("AnyJob", bound=Job)


def thumbnails_of(document_id: int) -> list[str]:
    urls = Result.objects.filter(document=document_id).order_by("id").values_list("thumbnail_url", flat=True)
    return [url for url in dict.fromkeys(urls) if host_of(url) or url.startswith("data:")]


def pending(study_id: int | None = None, kind: str = Kind.IMAGE) -> QuerySet[Document]:
    # Adding 0 keeps the planner on the small index of pending documents, off the study's large one.
    documents = Document.objects.filter(status=Status.PENDING, kind=kind)
    return documents if study_id is None else documents.alias(own=F("study") + 0).filter(own=study_id)


def due(study_id: int | None = None, kind: str = Kind.IMAGE) -> QuerySet[Document]:
    return pending(study_id, kind).filter(Q(due_at=None) | Q(due_at__lte=timezone.now()))


def claim(
    free: QuerySet[Document], job: type[AnyJob], *, limit: int, skip_hosts: Collection[str], alone: bool
) -> list[AnyJob]:
    """A document that may have brought down its worker goes by itself, to a process that is `alone`."""
    wanted = free.exclude(host__in=skip_hosts).order_by("id")
    choices = [(wanted.filter(takes__lt=SUSPECT_AFTER), limit), *([(wanted, 1)] if alone else [])]
    for documents, most in choices:
        if not documents.exists():
            continue  # without taking SQLite's write lock
        with transaction.atomic():
            rows = documents.select_for_update(skip_locked=True, no_key=True).values_list(*Job.STORED)
            jobs = [job(*row) for row in rows[:most]]
            hold([each.id for each in jobs], takes=F("takes") + 1)
        return jobs
    return []


def hold(document_ids: Collection[int], lease: timedelta = LEASE, **fields: Any) -> None:
    with transaction.atomic():
        # Whoever has one of them locked is taking it over or finishing it.
        own = Document.with_unready.filter(id__in=document_ids).select_for_update(
            skip_locked=True, no_key=True
        )
        Document.with_unready.filter(id__in=own.values("id")).update(due_at=timezone.now() + lease, **fields)


def release(document_ids: Collection[int]) -> None:
    hold(document_ids, timedelta(0), takes=0)


def record(jobs: Sequence[Job]) -> None:
    """Commit what became of these jobs. Their files must be durable already."""
    with transaction.atomic():
        schedule(touch_settled(jobs))
        save(jobs)


def touch_settled(jobs: Sequence[Job]) -> set[int]:
    """The queries that these jobs change."""
    queries = queries_holding([job.id for job in jobs if job.status != Status.PENDING])
    touch(queries)
    return queries


def save(jobs: Sequence[Job]) -> None:
    columns = ["status", "reason", "source", "host", "thumbnail_url", "attempts", "sha256"]
    columns += ["width", "height", "dhash", "fingerprint", "group"]
    values, now = attrgetter("id", *columns), timezone.now()
    rows = [
        (*values(job), 0, bulk.db_time(now + timedelta(seconds=job.wait)) if job.wait else None)
        for job in sorted(jobs, key=attrgetter("id"))
    ]
    # A document that is no longer pending may have been judged, and must keep its bytes.
    bulk.update(Document, [*columns, "takes", "due_at"], rows, where="status = 'pending'")


@transaction.atomic
def restart(documents: QuerySet[Document], *, sha256: str = "") -> int:
    """Have another go at those that failed: from their addresses, or from bytes in the archive."""
    rows = []
    failed = documents.filter(status=Status.FAILED, kind=Document.Kind.IMAGE)
    for document_id, image_url, thumbnail_url in failed.values_list("id", "image_url", "thumbnail_url"):
        thumbnail_url = thumbnail_url and next(iter(thumbnails_of(document_id)), thumbnail_url)
        if sha256 or thumbnail_url or host_of(image_url) or image_url.startswith("data:"):
            fresh = (Status.PENDING.value, "", 0, 0, None, sha256, thumbnail_url)
            rows.append((document_id, *fresh, *first_attempt(image_url, thumbnail_url, sha256)))
    touch(queries_holding([row[0] for row in rows]))
    columns = ["status", "reason", "attempts", "takes", "due_at", "sha256", "thumbnail_url", "source", "host"]
    bulk.update(Document, columns, rows, where="status = 'failed'")
    wake_on_commit("fetch")
    return len(rows)
