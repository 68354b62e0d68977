"""The page of any analysis. Its template adds the form for its own options."""

from typing import Any, get_origin

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse

from analytics.analyses import ANALYSES, check_access, load
from analytics.analyses.scope import Scope
from analytics.chart_notes import chart_note
from analytics.findings import Findings, Sheet
from analytics.pages.downloads import sheet_download
from analytics.pages.view import FACET, NONE, View
from engines.refusal import Refusal
from judging.access import researcher_of
from judging.pages.rendering import study_page, unchanged
from judging.queries import mark_unblinded
from judging.versions import study_stamp

LINES_PER_PAGE = 100


def options_in(request: HttpRequest, kind: type[Scope]) -> Scope:
    where = [
        f"{key.removeprefix(FACET)}={'' if value == NONE else value}"
        for key, value in request.GET.items()
        if key.startswith(FACET) and value
    ]
    lists = {
        name: list(filter(None, request.GET.getlist(name)))
        for name, field in kind.model_fields.items()
        if get_origin(field.annotation) is list and name in request.GET
    }
    options = kind.of({**request.GET.dict(), **lists, "where": where})
    check_access(request, options)
    return options


def analysis(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if name not in ANALYSES:
        raise Http404
    study, module = member.study, load(name)
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    study.refresh_from_db()  # no older than the stamp
    view = View(request, study, by_measure=False)
    context = {"name": name, "title": ANALYSES[name], "stamp": stamp, "labels": view.labels, **view.context()}
    # Options that are refused stay in the form, to be corrected.
    typed = {key: request.GET[key] for key in module.Options.model_fields if key in request.GET}
    context["options"] = module.Options.model_construct(**typed)
    try:
        context["options"] = options = options_in(request, module.Options).reading(view.labels)
        if hasattr(module, "page_context"):
            context |= module.page_context(request, member, options)
        findings: Findings = module.find(study, options)
        mark_unblinded(member, findings.unblinds)
        if ending := request.GET.get("download"):
            sheet = findings.sheet(request.GET.get("table", "")).narrowed(
                options.where, common=options.common
            )
            return sheet_download(sheet, ending, view.file_name(*dict.fromkeys([name, sheet.name])))
    except Refusal as refusal:
        context["nothing"] = str(refusal)
    else:
        context["findings"] = findings
        context["sheets"] = [_shown(request, sheet) for sheet in findings.sheets]
        context["chart_note"] = chart_note(study, findings.sheets[0].lines if findings.sheets else [])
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
