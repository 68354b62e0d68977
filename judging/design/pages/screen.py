from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging.access import researcher_of
from judging.design.screen import (
    NEEDED,
    Screen,
    Verdict,
    apply_screen,
    choose_deciding_engine,
    read_screen,
    start_screen,
)
from judging.models import Member, Study
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged
from judging.pool import SCREEN_DEPTH
from judging.versions import study_stamp


def _act(request: HttpRequest, member: Member) -> None:
    study, action = member.study, request.POST.get("action")
    if action == "start":
        start_screen(study, by=member)
    elif action == "choose":
        choose_deciding_engine(study, request.POST.get("engine", ""), by=member)
    elif action in ("apply", "reopen"):
        messages.success(request, apply_screen(study, by=member, reopen=action == "reopen"))


def _standing(request: HttpRequest, study: Study, found: Screen) -> dict[str, Any]:
    queries = list(study.queries.only("study", "text", "excluded"))
    verdicts = Counter(found.verdict(query.id) for query in queries)
    asked = request.GET.get("verdict", "")
    chosen = [query for query in queries if asked not in list(Verdict) or found.verdict(query.id) == asked]
    page, engines = page_of(request, chosen), list(study.engines.filter(screens=True))
    return {
        "screen": found,
        "engines": engines,
        "other_engines": any(engine.name != found.engine for engine in engines),
        "verdicts": [(verdict, verdicts[verdict]) for verdict in Verdict],
        "asked": asked,
        "query_count": len(queries),
        "unlisted": sum(not query.excluded and query.id not in found.tallies for query in queries),
        "to_judge": sum(
            tally.unjudged + tally.disputed
            for query in queries
            if not query.excluded and (tally := found.tallies.get(query.id))
        ),
        "to_exclude": sum(not query.excluded and bool(found.exclusion(query)) for query in queries),
        "to_put_back": sum(bool(query.excluded) and not found.exclusion(query) for query in queries),
        "to_reopen": sum(found.exclusion(query) != found.exclusion(query, reopen=True) for query in queries),
        "page": page,
        "rows": [(query, found.tallies.get(query.id), found.verdict(query.id)) for query in page],
    }


def screen(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            _act(request, member)
            return redirect("screen", slug)
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    found = read_screen(study)
    return study_page(
        request,
        member,
        "judging/design/screen.html",
        "queries",
        section="screen",
        stamp=stamp,
        needed=NEEDED,
        depth=SCREEN_DEPTH,
        **(_standing(request, study, found) if found else {}),
    )
