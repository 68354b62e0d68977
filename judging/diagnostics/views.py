"""Choosing the targets of known-item queries. No page here shows a rank or an engine."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.diagnostics import targets
from judging.files.sources import MAX_PICTURE_BYTES
from judging.models import Document, Member, Query, Target
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.pictures import picture_response
from judging.pool import read_pool
from judging.studies import find_question

RESULTS_PER_PAGE = 120


def all_targets(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    page = page_of(request, member.study.queries.select_related("target"), 50)
    return study_page(request, member, "judging/diagnostics/targets.html", "dashboard", page=page)


def one_target(request: HttpRequest, slug: str, query_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    query = get_object_or_404(study.queries, id=query_id)
    if request.method == "POST":
        with showing_refusal(request):
            messages.success(request, _change(request, query, member))
            return redirect("targets", slug)
    items = read_pool(find_question(study), query.id).items
    target = Target.objects.filter(query=query).first()
    # In the order of their hashes, so that a researcher who will judge learns nothing of rank.
    shown = [items[group].shown for group in sorted(items) if items[group].shown_pixels]
    return study_page(
        request,
        member,
        "judging/diagnostics/target.html",
        "dashboard",
        query=query,
        target=target,
        page_url=request.POST.get("page_url", target.page_url if target else ""),
        references=query.references.all(),
        page=page_of(request, shown, RESULTS_PER_PAGE),
    )


def _change(request: HttpRequest, query: Query, member: Member) -> str:
    if "remove" in request.POST:
        targets.remove_target(query, by=member)
        return f"“{query.text}” has no target now."
    page_url = request.POST.get("page_url", "")
    kind, _, number = request.POST.get("choice", "").partition("-")
    chosen = int(number) if number.isdecimal() and len(number) < 19 else 0
    if upload := request.FILES.get("picture"):
        targets.set_target(query, upload.read(MAX_PICTURE_BYTES + 1), page_url=page_url, by=member)
    elif kind == "reference" and (reference := query.references.filter(id=chosen).first()):
        targets.target_from_archive(query, reference.sha256, page_url=page_url, by=member)
    elif kind == "result" and (document := Document.objects.filter(study=member.study, id=chosen).first()):
        # The form comes filled in with the present target's page, which is not this picture's.
        left_over = Target.objects.filter(query=query, page_url=page_url).exclude(sha256=document.sha256)
        targets.target_from_result(query, document, page_url="" if left_over else page_url, by=member)
    elif kind:
        raise Refusal("That picture is no longer there. Choose another.")
    else:
        targets.change_target_page(query, page_url, by=member)
    return f"The target of “{query.text}” is saved."


def picture(request: HttpRequest, slug: str, query_id: int, size: str) -> HttpResponse:
    study = researcher_of(request, slug).study
    target = Target.objects.filter(query=query_id, query__study=study).first()
    if target is None:
        raise Http404
    response = picture_response(target.sha256, size)
    response["Cache-Control"] = "private, no-cache"  # another picture can take its place
    return response
