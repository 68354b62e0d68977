from typing import Any

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from judging.access import researcher_of
from judging.design.screen import screen_question
from judging.fetching import pending
from judging.fetching.status import fetch_status
from judging.fetching.supply import supply_picture
from judging.files.sources import MAX_PICTURE_BYTES
from judging.models import Capture, Document, Study
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged
from judging.pages.uploads import import_uploads
from judging.pictures import flaggable_thumbnail, picture_response
from judging.remarks import flagged_among
from judging.studies import remove_engine
from judging.text import count
from judging.versions import study_stamp


def _totals(study: Study) -> dict[int, Any]:
    """By engine, over the lists that count: each included query's newest that did not fail."""
    good = Capture.objects.filter(engine__study=study, error="", query__excluded="").order_by()
    newest = good.values("engine", "query").annotate(newest=Max("id")).values("newest")
    by_engine = Capture.objects.filter(id__in=newest).values("engine").order_by()
    totals = by_engine.annotate(queries=Count("id"), depth=Max("length"), latest=Max("captured_at"))
    return {row["engine"]: row for row in totals}


def results(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            return import_uploads(request, member) or redirect("results", slug)
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    engines, totals = list(study.engines.all()), _totals(study)
    images = study.documents.filter(kind=Document.Kind.IMAGE)
    newest = images.filter(status=Document.Status.OK).order_by("-id").values_list("group", "id")[:60]
    return study_page(
        request,
        member,
        "judging/results.html",
        "results",
        section="lists",
        stamp=stamp,
        of_images=study.kind == Study.Kind.IMAGES,
        engines=[(engine, totals.get(engine.id)) for engine in engines],
        compared=any(engine.id in totals and not engine.screens for engine in engines),
        screening=any(engine.screens for engine in engines),
        screened=screen_question(study) is not None,
        query_count=study.queries.filter(excluded="").count(),
        excluded=study.queries.exclude(excluded="").count(),
        pages=fetch_status(study, Document.Kind.PAGE),
        status=fetch_status(study),
        # In the order of their hashes, so that a researcher who will judge learns nothing of rank.
        arrived=[document_id for _, document_id in sorted(dict(newest).items())][:24],
        page=page_of(request, images.filter(status=Document.Status.FAILED).order_by("id"), 25),
    )


@require_POST
def retry(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    retried = pending.restart(member.study.documents.all())
    messages.success(request, f"Trying {count(retried, 'image')} again.")
    return redirect("results", slug)


def supply(request: HttpRequest, slug: str, document_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    document = get_object_or_404(member.study.documents, id=document_id)
    if request.method == "POST":
        with showing_refusal(request):
            upload = request.FILES.get("picture")
            supply_picture(document, upload.read(MAX_PICTURE_BYTES + 1) if upload else b"", by=member)
            messages.success(request, "The picture is in the archive, and will be judged like the rest.")
            return redirect("results", slug)
    return study_page(request, member, "judging/supply_picture.html", "results", document=document)


def remove(request: HttpRequest, slug: str, engine_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    engine = get_object_or_404(member.study.engines, id=engine_id)
    if request.method != "POST":
        return study_page(request, member, "judging/remove_engine.html", "results", engine=engine)
    remove_engine(engine, by=member)
    messages.success(request, f"Removed {engine.name}. All judgements are kept.")
    return redirect("results", slug)


def picture(request: HttpRequest, slug: str, document_id: int, size: str) -> HttpResponse:
    study = researcher_of(request, slug).study
    document = get_object_or_404(study.documents.only("sha256", "study"), id=document_id, width__isnull=False)
    if size == "thumbnail":
        return flaggable_thumbnail(document.sha256, flagged=bool(flagged_among([document.id])))
    return picture_response(document.sha256, size)
