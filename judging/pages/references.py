from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.access import researcher_of
from judging.models import Member, Reference
from judging.pages.rendering import showing_refusal
from judging.pictures import picture_response
from judging.references import Chosen, add_references, match_files, remove_reference
from judging.text import count


def _add(request: HttpRequest, member: Member, chosen: Chosen) -> None:
    added = add_references(chosen, by=member)
    queries = count(len({reference.query_id for reference in added}), "query", "queries")
    summary = f"Added {count(len(added), 'reference picture')} to {queries}." if added else "Nothing new."
    if known := len(chosen) - len(added):
        summary += f" {count(known, 'picture was', 'pictures were')} there already."
    messages.success(request, summary)


@require_POST
def upload_many(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    with showing_refusal(request):
        _add(request, member, match_files(member.study, request.FILES.getlist("pictures")))
        return redirect("queries", slug)
    return redirect(reverse("queries", args=[slug], query={"add": "references"}))


@require_POST
def upload(request: HttpRequest, slug: str, query_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    query = get_object_or_404(member.study.queries, id=query_id)
    with showing_refusal(request):
        _add(request, member, [(query, file) for file in request.FILES.getlist("pictures")])
    return redirect("edit-query", slug, query.id)


@require_POST
def remove(request: HttpRequest, slug: str, reference_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    reference = get_object_or_404(Reference, id=reference_id, query__study=member.study)
    remove_reference(reference, by=member)
    messages.success(request, "Reference picture removed.")
    return redirect("edit-query", slug, reference.query_id)


def picture(request: HttpRequest, slug: str, reference_id: int, size: str) -> HttpResponse:
    study = researcher_of(request, slug).study
    return picture_response(get_object_or_404(Reference, id=reference_id, query__study=study).sha256, size)
