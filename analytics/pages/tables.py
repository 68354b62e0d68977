"""Whole tables as files, for the pages that are not analyses. They take their page's filters."""

from collections.abc import Callable, Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.agreement.report import Agreement
from analytics.analyses import measures
from analytics.findings import Sheet
from analytics.pages.downloads import sheet_download
from analytics.pages.view import View
from analytics.pages.winners_sheet import winners_sheet
from analytics.tables import design, judges, repeats
from engines.refusal import Refusal
from judging.access import researcher_of


def _figures(view: View, by: Sequence[str], names: Sequence[str]) -> Sheet:
    options = measures.Options.model_construct(
        question=view.labels.question.key,
        where=view.conditions,
        common=view.selection.common,
        consensus=view.labels.consensus,
        by=",".join(name for name in by if "," not in name),
        measure=",".join(names),
    )
    return measures.find(view.study, options.reading(view.labels)).sheet()


def summary_sheet(view: View) -> Sheet:
    return _figures(view, ["engine", *view.charted_facets[:2]], [each.name for each in view.measures])


def _agreement(view: View, request: HttpRequest) -> Agreement:
    return Agreement(view.selection, view.agreement_facets(request.GET.get("by")))


def _statistics(view: View, request: HttpRequest) -> Sheet:
    """As on the page: split by one facet after another, and not by their combinations."""
    return judges.statistics_sheet(_agreement(view, request), crossed=False)


def _features(view: View, request: HttpRequest) -> Sheet:
    for_paper = request.path.endswith(".tex") or request.GET.get("format") == "latex"
    return design.features_sheet(view.study, for_paper=for_paper)


# Each table's page, and its sheet.
TABLES: dict[str, tuple[str, Callable[[View, HttpRequest], Sheet]]] = {
    "dashboard": ("dashboard", lambda view, _: summary_sheet(view)),
    "by-query": ("by-query", lambda view, _: _figures(view, ["engine", "query"], [view.measure.name])),
    "agreement": ("agreement", _statistics),
    "pairs": ("agreement", lambda *asked: judges.pairs_sheet(_agreement(*asked))),
    "judges": ("judge-quality", lambda *asked: judges.quality_sheet(_agreement(*asked))),
    "winners": ("winners", lambda view, _: winners_sheet(view)),
    "repeats": ("repeats", lambda view, _: repeats.repeats_sheet(view.selection)),
    "repeats-cost": ("repeats", lambda view, _: _figures(view, ["engine"], view.repeat_measures)),
    "pooling": ("repeats", lambda view, _: repeats.pooling_sheet(view.selection)),
    "overlap": ("repeats", lambda view, _: repeats.overlap_sheet(view.selection)),
    "cells": ("cells", lambda view, _: design.cells_sheet(view.study)),
    "screen": ("screen", lambda view, _: design.screen_sheet(view.study)),
    "features": ("features", _features),
}
OF_WHOLE_STUDY = {"judges", "cells", "screen", "features"}


def download(request: HttpRequest, slug: str, table: str, ending: str) -> HttpResponse:
    study = researcher_of(request, slug).study
    if table not in TABLES:
        raise Http404
    page, make = TABLES[table]
    try:
        view = View(request, study, strict=True)
        sheet = make(view, request)
        if table not in OF_WHOLE_STUDY:
            sheet = sheet.narrowed(view.conditions, common=view.selection.common)
        return sheet_download(sheet, ending, view.file_name("figures" if table == "dashboard" else table))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(page, slug)
