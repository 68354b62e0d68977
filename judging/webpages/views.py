"""The researcher's view of the page archive."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from engines.refusal import Refusal
from engines.webpages.content import MAX_BYTES
from judging.access import researcher_of
from judging.fetching.pending import Kind, Status
from judging.fetching.status import fetch_status
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged
from judging.text import count
from judging.webpages.copies import copy_response
from judging.webpages.retrying import retry_pages, supply_page
from judging.webpages.sources import request_source_pages


class SourcesForm(forms.Form):
    top = forms.IntegerField(min_value=1, max_value=1_000_000, required=False)


def web_pages(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            form = SourcesForm(request.POST)
            if not form.is_valid():
                raise Refusal("Give the number of top results as a whole number from 1, or leave it empty.")
            added = request_source_pages(study, top=form.cleaned_data["top"], by=member)
            news = f"Archiving {count(added, 'source page')}."
            messages.success(request, news if added else "All these source pages were asked for before.")
            return redirect("web-pages", slug)
    status = fetch_status(study, Kind.PAGE)
    stamp = f"{status.ok}.{status.pending}.{status.failed}"
    if response := unchanged(request, stamp):
        return response
    show_failed = status.failed and (request.GET.get("show") == "failed" or not status.ok)
    # By address, so that a researcher who will judge learns nothing of rank.
    documents = study.documents.filter(kind=Kind.PAGE, status=Status.FAILED if show_failed else Status.OK)
    rows = documents.order_by("name").values(
        "id", "title", "name", "page_url", "reason", "source", "page__images", "page__archived_at"
    )
    page = page_of(request, rows, 50)
    for row in page:
        row["archived_images"] = sum(bool(image["sha256"]) for image in row["page__images"] or ())
        row["address"] = row["name"] if row["page_url"].startswith("data:") else row["page_url"]
    return study_page(
        request,
        member,
        "judging/webpages/archive.html",
        "results",
        section="pages",
        stamp=stamp,
        status=status,
        show_failed=show_failed,
        page=page,
    )


@require_POST
def retry(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    messages.success(request, f"Trying {count(retry_pages(member.study, by=member), 'page')} again.")
    return redirect("web-pages", slug)


def supply(request: HttpRequest, slug: str, document_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    document = get_object_or_404(member.study.documents, id=document_id, kind=Kind.PAGE)
    if request.method == "POST":
        with showing_refusal(request):
            upload = request.FILES.get("file")
            supply_page(document, upload.read(MAX_BYTES + 1) if upload else b"", by=member)
            messages.success(request, "The page is being archived from your file.")
            return redirect("web-pages", slug)
    on_the_web = document.page_url.lower().startswith(("http://", "https://"))
    return study_page(
        request, member, "judging/webpages/supply.html", "results", document=document, on_the_web=on_the_web
    )


def copy(request: HttpRequest, slug: str, document_id: int) -> HttpResponse:
    study = researcher_of(request, slug).study
    return copy_response(get_object_or_404(study.documents, id=document_id))
