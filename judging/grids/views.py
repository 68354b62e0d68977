from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from judging.access import member_of, own_grid
from judging.models import Document
from judging.pictures import picture_response
from judging.studies import find_question


@ensure_csrf_cookie
def judge(request: HttpRequest, slug: str) -> HttpResponse:
    member = member_of(request, slug)
    setup = {"study": slug, "member": member.id, "scale": find_question(member.study).scale.to_json()}
    return render(request, "judging/judge.html", {"study": member.study, "member": member, "setup": setup})


def picture(request: HttpRequest, key: str, position: int, size: str) -> HttpResponse:
    grid = own_grid(request, key)
    if position >= len(grid.documents):
        raise Http404
    document = Document.with_unready.filter(id=grid.documents[position])
    return picture_response(document.values_list("sha256", flat=True).get(), size)
