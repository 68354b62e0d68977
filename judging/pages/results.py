from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from judging.access import researcher_of
from judging.fetching import pending
from judging.fetching.status import fetch_status
from judging.fetching.supply import supply_picture
from judging.files.sources import MAX_PICTURE_BYTES
from judging.models import Capture, Document
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged
from judging.pages.uploads import import_uploads
from judging.pictures import flaggable_thumbnail, picture_response
from judging.remarks import flagged_among
from judging.studies import remove_engine
from judging.text import count
from judging.versions import study_stamp


def results(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            return import_uploads(request, member) or redirect("results", slug)
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    captures = Capture.objects.filter(engine__study=study).values("engine").order_by()
    totals = captures.annotate(
        queries=Count("query", distinct=True, filter=Q(error="")),
        depth=Max("length"),
        latest=Max("captured_at"),
    )
    by_engine = {row["engine"]: row for row in totals}
    images = study.documents.filter(kind=Document.Kind.IMAGE)
    newest = images.filter(status=Document.Status.OK).order_by("-id").values_list("group", "id")[:60]
    return study_page(
        request,
        member,
        "judging/results.html",
        "results",
        section="lists",
        stamp=stamp,
        engines=[(engine, by_engine.get(engine.id)) for engine in study.engines.all()],
        query_count=study.queries.count(),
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
