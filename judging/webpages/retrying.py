"""Another go at pages that failed: from their addresses, or from a researcher's saved file."""

from contextlib import closing

from django.db import transaction
from django.db.models import QuerySet

from engines.refusal import Refusal
from engines.webpages.content import MAX_BYTES, File, Forward, Unviewable
from engines.webpages.reader import Reader
from judging.fetching.pending import Kind, Source, Status
from judging.files.sources import check_size
from judging.jobs import wake_on_commit
from judging.log import log
from judging.models import Document, Member, Study
from judging.pictures import archive
from judging.versions import queries_holding, touch


@transaction.atomic
def retry_pages(study: Study, *, by: Member | None) -> int:
    if retried := _restart(study.documents.all(), Source.ORIGINAL, ""):
        log(study.id, by, "pages retried", pages=retried)
    return retried


def supply_page(document: Document, data: bytes, *, by: Member | None) -> None:
    check_size("The file", len(data), MAX_BYTES)
    with closing(Reader()) as reader:  # to say at once if it is of no use
        try:
            content = reader.read(File(data, document.page_url))
        except Unviewable as reason:
            raise Refusal(f"{reason}. Save the page again once it has loaded, as a single file.") from None
    if isinstance(content, Forward):
        raise Refusal(f"This file only sends its reader on to {content.url[:200]}. Save that page instead.")
    files = archive()
    sha256 = files.add(data)
    files.sync()
    with transaction.atomic():
        if not _restart(Document.objects.filter(id=document.id), Source.UPLOAD, sha256):
            raise Refusal(
                "Only a page that failed can be uploaded: one that judges may have seen is never replaced."
            )
        log(document.study_id, by, "page uploaded", document=document.id, sha256=sha256)


def _restart(documents: QuerySet[Document], source: str, sha256: str) -> int:
    failed = documents.filter(kind=Kind.PAGE, status=Status.FAILED)
    touch(queries_holding(list(failed.values_list("id", flat=True))))
    wake_on_commit("archive_pages")
    return failed.update(
        status=Status.PENDING, reason="", attempts=0, takes=0, due_at=None, source=source, sha256=sha256
    )
