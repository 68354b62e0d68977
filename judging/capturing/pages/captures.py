from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judging.access import researcher_of
from judging.capturing.history import captures_of, counting_ids, reply_download
from judging.models import Capture, Engine, Member, Query
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.queries import mark_unblinded


def of_engine(request: HttpRequest, slug: str, engine_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    engine = get_object_or_404(member.study.engines, id=engine_id)
    return _history(request, member, captures_of(member.study), engine, None)


def of_query(request: HttpRequest, slug: str, engine_id: int, query_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    engine = get_object_or_404(member.study.engines, id=engine_id)
    query = get_object_or_404(member.study.queries, id=query_id)
    return _history(request, member, captures_of(member.study).filter(query=query), engine, query)


def _history(
    request: HttpRequest, member: Member, captures: QuerySet[Capture], engine: Engine, query: Query | None
) -> HttpResponse:
    page = page_of(request, captures.filter(engine=engine).order_by("-id"))
    context = {"engine": engine, "query": query, "page": page, "counting": counting_ids(page)}
    return study_page(request, member, "judging/capturing/history.html", "results", **context)


def capture(request: HttpRequest, slug: str, capture_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    found = get_object_or_404(captures_of(member.study), id=capture_id)
    results = found.results.select_related("document").defer("document__fingerprint").order_by("rank")
    if found.length:
        mark_unblinded(member, [found.query_id])
    return study_page(
        request,
        member,
        "judging/capturing/capture.html",
        "results",
        capture=found,
        settings=sorted(found.settings.items()),
        counting=counting_ids([found]),
        page=page_of(request, results),
    )


def reply(request: HttpRequest, slug: str, capture_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    found = get_object_or_404(captures_of(member.study), id=capture_id)
    with showing_refusal(request):
        return reply_download(found, request.GET.get("part", "1"), by=member)
    return redirect("capture", slug, capture_id)
