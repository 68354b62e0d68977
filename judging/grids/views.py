from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from judging.access import member_of, named_query, own_grid
from judging.compiled import compiled
from judging.models import RULINGS, Document, Purpose, Reference
from judging.pictures import picture_response
from judging.studies import find_question

BACK_TO = {"judging": "study", "adjudication": "agreement", "gold": "gold"}

_sha256 = compiled(lambda id_: Document.with_unready.filter(id=id_).values_list("sha256", flat=True))


@ensure_csrf_cookie
def judge(request: HttpRequest, slug: str) -> HttpResponse:
    member = member_of(request, slug)
    study, purpose = member.study, request.GET.get("purpose", Purpose.JUDGING)
    if purpose != Purpose.JUDGING and not (purpose in RULINGS and member.researches):
        raise Http404
    setup = {
        "study": slug,
        "member": member.id,
        "scale": find_question(study).scale.to_json(),
        "reasons": study.reasons,
        "purpose": purpose,
        "query": named_query(member, request.GET.get("query", "")) if purpose in RULINGS else None,
        "back": reverse(BACK_TO[purpose], args=[slug]) if member.researches else None,
    }
    return render(request, "judging/judge.html", {"study": study, "member": member, "setup": setup})


def picture(request: HttpRequest, key: str, position: int, size: str) -> HttpResponse:
    grid = own_grid(request, key)
    if position >= len(grid.documents):
        raise Http404
    return picture_response(_sha256(grid.documents[position])[0], size)


def reference(request: HttpRequest, key: str, reference_id: int, size: str) -> HttpResponse:
    references = Reference.objects.filter(query=own_grid(request, key).query_id)
    return picture_response(get_object_or_404(references, id=reference_id).sha256, size)
