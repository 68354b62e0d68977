"""The endpoints that give figures, to researchers."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router

from analytics.agreement.report import Agreement
from judging.access import researcher_of
from judging.studies import find_question

router = Router(tags=["figures"])


@router.get("/studies/{slug}/agreement")
def agreement(request: HttpRequest, slug: str, by: str = "", question: str = "relevance") -> HttpResponse:
    """The object that `evalsite agreement --format json` prints."""
    study = researcher_of(request, slug).study
    return JsonResponse(Agreement.of(find_question(study, question), by).data())
