"""Sending for the source pages, and the judgements, that the diagnostics need."""

from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from analytics.analyses import page_images, source_words
from analytics.pages.analyses import options_in
from judging.access import researcher_of
from judging.pages.rendering import showing_refusal
from judging.text import count


def _back(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    return redirect(reverse("analysis", args=[slug, name], query=request.GET))


@require_POST
def archive_sources(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    with showing_refusal(request):
        added = source_words.request_needed(
            member.study, cast(source_words.Options, options_in(request, source_words.Options)), by=member
        )
        messages.success(request, f"Archiving {count(added, 'more source page')}.")
    return _back(request, slug, "source-words")


@require_POST
def ask_page_images(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    with showing_refusal(request):
        added = page_images.start(
            member.study, cast(page_images.Options, options_in(request, page_images.Options)), by=member
        )
        messages.success(request, f"Judges will get the images of {count(added, 'more page')}.")
    return _back(request, slug, "page-images")
