from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect

from judging.access import researcher_of
from judging.archives.writing import archive_pieces


def download_archive(request: HttpRequest, slug: str) -> HttpResponseBase:
    member = researcher_of(request, slug)
    return StreamingHttpResponse(archive_pieces(member.study, anonymous=False))


def import_page(request: HttpRequest) -> HttpResponseBase:
    return redirect("studies")
