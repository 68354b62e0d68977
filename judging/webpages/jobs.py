"""A page on its way into the archive, and the record of what became of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from django.db import transaction

from engines.webpages.images import ArchivedImage
from judging import bulk
from judging.fetching import pending
from judging.fetching.pending import Job, Kind, Status
from judging.models import Document, Page


@dataclass(slots=True)
class PageJob(Job):
    KIND: ClassVar[str] = Kind.PAGE.value

    forwards: list[str] = field(default_factory=list)  # where meta refreshes have led
    claimed_under: str = ""  # the host
    title: str = ""
    page: Page | None = None  # once it is read
    images: list[ArchivedImage] = field(default_factory=list)
    awaited: int = 0  # of its images

    def __post_init__(self) -> None:
        self.claimed_under = self.host

    @property
    def url(self) -> str:
        return self.forwards[-1] if self.forwards else self.page_url

    def _next_thumbnail(self) -> str:
        return ""  # no picture can stand in for a page


@transaction.atomic
def record(jobs: Sequence[PageJob]) -> None:
    pending.touch_settled(jobs)
    # Another worker may have taken one over and finished first. Judges may have seen that copy, so it stays.
    open_documents = Document.with_unready.filter(id__in=[job.id for job in jobs], status=Status.PENDING)
    ours = set(open_documents.order_by("id").select_for_update(no_key=True).values_list("id", flat=True))
    archived = [job for job in jobs if job.id in ours and job.status == Status.OK]
    Page.objects.bulk_create([job.page for job in archived if job.page])
    bulk.update(Document, ["title"], [(job.id, job.title) for job in archived], where="status = 'pending'")
    pending.save([job for job in jobs if job.id in ours])
