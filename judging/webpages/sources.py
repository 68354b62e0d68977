"""The pages that image results came from. No result points at them, so they enter no pool."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Max

from engines.refusal import Refusal
from judging import bulk
from judging.fetching.pending import Kind, Status, host_of
from judging.files.batches import CHUNK
from judging.files.drafts import document_name
from judging.jobs import wake_on_commit
from judging.log import log
from judging.models import Capture, Document, Member, Page, Result, Study

SOURCE_PREFIX = "source page: "  # an image without an id may be named by its page's address too


def source_name(page_url: str) -> str:
    return document_name(SOURCE_PREFIX + page_url.partition("#")[0])


def request_source_pages(study: Study, *, top: int | None = None, by: Member | None) -> int:
    """For the current lists, to the rank `top`. Returns how many pages are new."""
    if study.kind != Study.Kind.IMAGES:
        raise Refusal("Only image results have source pages. This study's pages are archived without asking.")
    captures = Capture.objects.filter(
        engine__study=study, engine__screens=False, query__excluded="", error=""
    )
    current = captures.values("engine", "query").annotate(latest=Max("id")).values("latest")
    results = Result.objects.filter(capture__in=current).exclude(page_url="")
    if top is not None:
        results = results.filter(rank__lte=top)
    addresses = results.order_by("rank", "capture").values_list("page_url", flat=True)
    wanted = [url for url in addresses.iterator() if host_of(url)]
    if not wanted:
        raise Refusal("None of these results names the page that it came from. Add a page_url column.")
    return request_pages(study, wanted, by=by, top=top)


def request_pages(study: Study, addresses: Iterable[str], *, by: Member | None, **details: Any) -> int:
    """Returns how many are new."""
    pages = {source_name(url): url for url in addresses if host_of(url)}
    columns, added = ["study_id", "name", "kind", "page_url", "host", "status"], 0
    for some in bulk.chunks(pages.items(), CHUNK // 5):
        rows = [
            (study.id, name, Kind.PAGE.value, url, host_of(url), Status.PENDING.value) for name, url in some
        ]
        with transaction.atomic():
            if new := bulk.insert(Document, columns, rows, "ON CONFLICT DO NOTHING RETURNING id"):
                log(study.id, by, "source pages requested", **details, pages=len(new))
                wake_on_commit("archive_pages")
        added += len(new)
    return added


def is_gone(reason: str) -> bool:
    """Of a page that failed. One that blocks us, or is too slow, is still there."""
    return reason.endswith(("(404)", "(410)")) or reason.startswith("There is no host named")


def document_of_page(result: Result) -> Document | None:
    """The result itself if it is a page, else its source page if that was asked for, in any status."""
    document = result.document
    if document.kind == Kind.PAGE:
        return document
    return Document.objects.filter(study=document.study_id, name=source_name(result.page_url)).first()


def archived_page(result: Result) -> Page | None:
    document = document_of_page(result)
    return Page.objects.filter(document=document).first() if document else None
