from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from engines.refusal import Refusal
from judging.access import member_of, named_query, own_grid
from judging.compiled import compiled
from judging.grids.agenda import agenda_of, noun_for
from judging.grids.subjects import COPY, PICTURE_KINDS
from judging.models import RULINGS, Document, Purpose, Reference
from judging.pictures import picture_response
from judging.webpages.copies import copy_response

BACK_TO = {"judging": "study", "adjudication": "agreement", "gold": "gold"}

_stored = compiled(lambda id_: Document.with_unready.filter(id=id_).values_list("kind", "sha256"))


@ensure_csrf_cookie
def judge(request: HttpRequest, slug: str) -> HttpResponse:
    member = member_of(request, slug)
    study, purpose = member.study, request.GET.get("purpose", Purpose.JUDGING)
    if purpose != Purpose.JUDGING and not (purpose in RULINGS and member.researches):
        raise Http404
    key = request.GET.get("question", "")
    try:
        questions = agenda_of(study, purpose, key).chosen
    except Refusal:
        raise Http404 from None
    nouns = set(map(noun_for, questions))
    back = reverse(
        BACK_TO[purpose], args=[slug], query={"question": key} if key and purpose in RULINGS else {}
    )
    setup = {
        "study": slug,
        "member": member.id,
        "scale": questions[-1].scale.to_json(),
        "question": key,
        "noun": nouns.pop() if len(nouns) == 1 else "result",
        "reasons": study.reasons,
        "purpose": purpose,
        "query": named_query(member, request.GET.get("query", "")) if purpose in RULINGS else None,
        "back": back if member.researches else None,
    }
    return render(request, "judging/judge.html", {"study": study, "member": member, "setup": setup})


def picture(request: HttpRequest, key: str, position: int, size: str) -> HttpResponse:
    """Or, at the size `copy`, a page. A snippet is a document of its own, which leads to neither."""
    grid = own_grid(request, key)
    if position >= len(grid.documents):
        raise Http404
    ((kind, sha256),) = _stored(grid.documents[position])
    if kind in PICTURE_KINDS:
        return picture_response(sha256, size)
    if kind != Document.Kind.PAGE or size != COPY:
        raise Http404
    return copy_response(Document.with_unready.get(id=grid.documents[position]))


def reference(request: HttpRequest, key: str, reference_id: int, size: str) -> HttpResponse:
    references = Reference.objects.filter(query=own_grid(request, key).query_id)
    return picture_response(get_object_or_404(references, id=reference_id).sha256, size)
