from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from analytics import charts
from analytics.by_rank import precision_curves, result_states
from analytics.pages.view import NONE, Cell, View
from analytics.report import FIELDS, Row, report
from judging.access import researcher_of
from judging.capturing.coverage import mixed_lists
from judging.files.tables import csv_lines
from judging.pages.rendering import study_page, unchanged
from judging.versions import study_stamp

MOST_CHARTS = 4
MOST_TABLE_ROWS = 60


def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    stamp = study_stamp(member.study)
    if response := unchanged(request, stamp):
        return response
    member.study.refresh_from_db()  # no older than the stamp
    view = View(request, member.study)
    context = view.context()
    if view.selection.scored.any():
        overall = report(view.selection, ["engine"], view.measures)
        chosen = [row for row in overall if row.measure == view.measure.name]
        facets = _facets(view)
        context |= {
            "headline": list(zip(view.labels.engines, map(view.cell, chosen), strict=True)),
            "charts": _charts(view, overall, facets),
            "summary": _summary(view, overall, facets[:2]),
            "mixed_lists": mixed_lists(view.study, view.labels.engines),
            "provisional": any(row.provisional for row in overall),
            "left_out": [
                query
                for query, wanted in zip(view.labels.queries, view.selection.chosen, strict=True)
                if wanted and query.excluded
            ][:50],
        }
    has_results = bool(view.selection.has_list.any())
    return study_page(
        request,
        member,
        "analytics/dashboard.html",
        "dashboard",
        stamp=stamp,
        has_results=has_results,
        **context,
    )


def _facets(view: View) -> list[str]:
    return [name for name in view.facet_choices() if name not in (*FIELDS, "query")][:MOST_CHARTS]


def _charts(view: View, overall: list[Row], facets: list[str]) -> list[dict[str, Any]]:
    engines, measure = view.labels.engines, view.measure

    def link(row: Row) -> str:
        return view.link(row.by, row.measure)

    def by_facet(name: str) -> charts.Figure:
        rows = report(view.selection, ["engine", name], [measure])
        return charts.bars(
            engines, rows, measure, title=measure.name, category=lambda row: row.by[name] or NONE, link=link
        )

    figures = [
        (f"facet-{index}", f"{measure.name} by {name}", by_facet(name)) for index, name in enumerate(facets)
    ]
    precisions = [row for row in overall if row.measure in {each.name for each in view.precisions}]
    by_cutoff = charts.bars(
        engines,
        precisions,
        view.precisions[0],
        title="Precision",
        category=lambda row: row.measure,
        link=link,
    )
    figures.append(("cutoff", "Precision by cutoff", by_cutoff))
    if not view.study.only_measures:
        curves = precision_curves(view.selection)
        by_rank = charts.curve(engines, curves, lambda engine: view.link({"engine": engine.name}, "P@{x}"))
        depth = view.precisions[-1].cutoff
        states = result_states(view.selection, depth)
        covered = charts.coverage_bars(
            engines, states, lambda engine: view.link({"engine": engine.name}, f"P@{depth}")
        )
        figures += [
            ("rank", "Precision by rank", by_rank),
            ("coverage", f"Coverage of the top {depth}", covered),
        ]
    return [
        {"id": f"chart-{key}", "data_id": f"figure-{key}", "title": title, "figure": figure}
        for key, title, figure in figures
    ]


def _summary(view: View, overall: list[Row], facets: list[str]) -> dict[str, Any]:
    while len(view.selection.split(facets)[0]) > MOST_TABLE_ROWS:
        facets = facets[:-1]
    lines: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for row in report(view.selection, ["engine", *facets], view.measures) if facets else []:
        lines[tuple(row.by[name] or NONE for name in facets)].append(view.cell(row))
    firsts = list(dict.fromkeys(names[0] for names in lines))
    return {
        "facets": facets,
        "engines": view.labels.engines,
        "measures": view.measures,
        "lines": sorted(lines.items(), key=lambda line: firsts.index(line[0][0])),
        "overall": [view.cell(row) for row in overall],
    }


def download(request: HttpRequest, slug: str) -> HttpResponse:
    view = View(request, researcher_of(request, slug).study)
    if getattr(request, "refused", False):
        return redirect("dashboard", slug)  # a file could not say that it holds other figures than were asked
    name = "-".join(
        filter(None, [slug, view.filters.get("question"), "figures", view.filters.get("consensus")])
    )
    by = ["engine", *_facets(view)[:2]]
    rows = (row.flat().values() for row in report(view.selection, by, view.measures))
    return HttpResponse(
        csv_lines([*by, *FIELDS], map(list, rows)),
        "text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv") or ""},
    )
