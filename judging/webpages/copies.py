"""Showing archived pages. People get our own copy, never the bytes of the origin."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from engines.webpages.copies import POLICY, assemble
from judging.models import Document, Page
from judging.pictures import archive

HEADERS = {
    # The same origin lets the judging page scroll the copy and hear keys in it. Scripts stay forbidden.
    "Content-Security-Policy": f"sandbox allow-same-origin; {POLICY}; frame-ancestors 'self'",
    "X-Frame-Options": "SAMEORIGIN",
    # No date and no ETag: the order in which pages were fetched would give their rank away.
    "Cache-Control": "private, max-age=600",
}


def copy_response(document: Document) -> HttpResponse:
    """For a sandboxed frame of our own. The caller checks access."""
    page = get_object_or_404(Page.objects.only("body", "images"), document=document)
    files = archive()
    try:
        html = assemble(document.title, files.read(page.body).decode(), page.images, files)
    except FileNotFoundError:
        raise Http404 from None
    return HttpResponse(html, headers=HEADERS)
