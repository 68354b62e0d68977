"""What every page of a study shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engines.refusal import Refusal
from judging.models import Member
from judging.pages.asking import Asking


def study_page(request: HttpRequest, member: Member, template: str, tab: str, **context: Any) -> HttpResponse:
    refused = getattr(request, "refused", False)
    context = {
        "study": member.study,
        "member": member,
        "tab": tab,
        "asking": Asking(request, member.study),
        **context,
    }
    return render(request, template, context, status=400 if refused else 200)


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block and appears at the top of the page."""
    try:
        yield
    except Refusal as refusal:
        request.refused = True  # type: ignore[attr-defined]
        messages.error(request, str(refusal))


def unchanged(request: HttpRequest, stamp: str) -> HttpResponse | None:
    """A live page asks often, with the stamp of what it shows. Mostly there is nothing new."""
    return HttpResponse(status=204) if request.headers.get("Evalsite-Stamp") == stamp else None


def page_of(request: HttpRequest, rows: Any, size: int = 100) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
