"""The page of any analysis. Its template adds the form for its own options."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse

from analytics.analyses import ANALYSES, load
from analytics.analyses.scope import Scope
from analytics.findings import Findings, Sheet
from analytics.pages.view import FACET, NONE, View
from engines.refusal import Refusal
from judging.access import researcher_of
from judging.pages.rendering import study_page, unchanged
from judging.versions import study_stamp

LINES_PER_PAGE = 100


def options_in(request: HttpRequest, name: str) -> Scope:
    where = [
        f"{key.removeprefix(FACET)}={'' if value == NONE else value}"
        for key, value in request.GET.items()
        if key.startswith(FACET) and value
    ]
    return load(name).Options.of({**request.GET.dict(), "where": where})


def analysis(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if name not in ANALYSES:
        raise Http404
    study, module = member.study, load(name)
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    view = View(request, study)
    context = {"name": name, "title": ANALYSES[name], "stamp": stamp, "labels": view.labels, **view.context()}
    try:
        context["options"] = options = options_in(request, name)
        if hasattr(module, "page_context"):
            context |= module.page_context(request, member, options)
        findings: Findings = module.find(study, options)
    except Refusal as refusal:
        context["nothing"] = str(refusal)
    else:
        context["findings"] = findings
        context["sheets"] = [_shown(request, sheet) for sheet in findings.sheets]
    template = f"analytics/analyses/{name.replace('-', '_')}.html"
    return study_page(request, member, template, "dashboard", section=name, **context)


def _shown(request: HttpRequest, sheet: Sheet) -> dict[str, Any]:
    number = request.GET.get("page") if request.GET.get("table") == sheet.name else 1
    page = Paginator(sheet.lines, LINES_PER_PAGE).get_page(number)
    columns = sheet.read_columns
    rows = [
        [(column, column.text(line), column.link and column.link(line)) for column in columns]
        for line in page
    ]
    return {"sheet": sheet, "page": page, "rows": rows}
