"""Looking back at captures, whether a run made them or they were imported."""

from collections.abc import Iterable

from django.db.models import Max, QuerySet
from django.http import HttpResponse

from engines.refusal import Refusal
from judging.models import Capture, Member, Study
from judging.pictures import archive
from judging.queries import mark_unblinded


def captures_of(study: Study) -> QuerySet[Capture]:
    return Capture.objects.filter(engine__study=study).select_related("engine", "query")


def counting_ids(captures: Iterable[Capture]) -> set[int]:
    """Of these captures' engines and queries, the lists that figures use."""
    pairs = [(capture.engine_id, capture.query_id) for capture in captures]
    alike = Capture.objects.filter(
        engine__in={engine for engine, _ in pairs}, query__in={query for _, query in pairs}, error=""
    )
    return set(alike.values("engine", "query").annotate(latest=Max("id")).values_list("latest", flat=True))


def reply_download(capture: Capture, part: str, *, by: Member) -> HttpResponse:
    """`part` counts from 1. Whatever the engine sent, no browser will show or run it."""
    replies = {str(number): reply for number, reply in enumerate(capture.replies, start=1)}
    if part not in replies:
        raise Refusal("This capture has no such reply.")
    sha256, media_type = replies[part]
    try:
        body = archive().read(sha256)
    except FileNotFoundError:
        raise Refusal("This reply is missing from the archive.") from None
    mark_unblinded(by, [capture.query_id])
    # Never .html or .xml, which would run their scripts when opened from the downloads folder.
    name = f"capture-{capture.id}-reply-{part}.{'json' if media_type.endswith('json') else 'txt'}"
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(body, "application/octet-stream", headers=headers)
