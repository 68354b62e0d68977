from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from judging.access import researcher_of
from judging.design.bands import Band, Bands, typed_row
from judging.design.cells import topics_of
from judging.design.counts import counting_engine
from judging.design.popularity import change_popularity, source_of, waiting_shifts
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.text import count, fold

ENGINE = "engine:"  # before a name, which may be empty; without it the study has made no choice
SHOWN = 50


def _typed_rows(posted: QueryDict) -> list[list[str]]:
    return [list(row) for row in zip(*map(posted.getlist, ("topic", *Band._fields)), strict=False)]


def _change(posted: QueryDict) -> dict[str, Any]:
    if "recount" in posted:
        return {"recount": True}
    choice = posted.get("engine", "")
    return {
        "engine": choice.removeprefix(ENGINE) if choice else None,
        "bands": [typed_row(topic, limits) for topic, *limits in _typed_rows(posted)],
    }


def popularity(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            moved = change_popularity(study, by=member, **_change(request.POST))
            messages.success(request, f"Saved. {count(moved, 'query', 'queries')} changed popularity.")
            return redirect(request.get_full_path())
        study.refresh_from_db()
    queries, bands = list(study.queries.defer("description")), Bands(study.bands)
    rows = {fold(topic): [topic, None, None, None] for topic in topics_of(study, queries)} | bands.own
    usual = rows.pop("")
    page = page_of(request, list(rows.values()))
    engine, shifts = counting_engine(study), waiting_shifts(study)
    engines = list(study.engines.values_list("name", flat=True))
    return study_page(
        request,
        member,
        "judging/design/popularity.html",
        "queries",
        section="popularity",
        page=page,
        bands=_typed_rows(request.POST) or [usual, *page],
        usual=bands.of(""),
        engine=engine,
        engines=engines,
        removed=bool(engine) and engine not in engines,
        sources=dict(Counter(map(source_of, queries))),
        shifts=shifts[:SHOWN],
        shift_count=len(shifts),
    )
