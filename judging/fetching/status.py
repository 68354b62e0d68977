from dataclasses import dataclass

from django.db.models import Count

from judging.models import Document, Study


@dataclass(frozen=True)
class FetchStatus:
    ok: int
    pending: int
    failed: int
    from_thumbnail: int

    @property
    def total(self) -> int:
        return self.ok + self.pending + self.failed

    @property
    def settled(self) -> int:
        return self.ok + self.failed


def fetch_status(study: Study, kind: str = Document.Kind.IMAGE) -> FetchStatus:
    rows = (
        study.documents.filter(kind=kind)
        .values_list("status", "source")
        .annotate(number=Count("id"))
        .order_by()
    )

    def number(status: str, source: str = "") -> int:
        return sum(row[2] for row in rows if row[0] == status and source in ("", row[1]))

    ok, pending, failed = Document.Status.OK, Document.Status.PENDING, Document.Status.FAILED
    return FetchStatus(number(ok), number(pending), number(failed), number(ok, Document.Source.THUMBNAIL))
