from collections import defaultdict
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse

from analytics import charts
from analytics.by_rank import precision_curves, result_states
from analytics.chart_notes import chart_note
from analytics.pages.view import NONE, Cell, View
from analytics.report import Row, report
from judging.access import researcher_of
from judging.capturing.coverage import mixed_lists
from judging.pages.rendering import study_page, unchanged
from judging.versions import study_stamp

MOST_EXCLUDED = 50
MOST_TABLE_ROWS = 60


def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    stamp = study_stamp(member.study)
    if response := unchanged(request, stamp):
        return response
    member.study.refresh_from_db()  # no older than the stamp
    context = figures(View(request, member.study))
    return study_page(request, member, "analytics/dashboard.html", "dashboard", stamp=stamp, **context)


def figures(view: View) -> dict[str, Any]:
    context = {**view.context(), "has_results": bool(view.selection.has_list.any())}
    if not view.selection.scored.any():
        return context
    overall, facets = report(view.selection, ["engine"], view.measures), view.charted_facets
    chosen = [row for row in overall if row.measure == view.measure.name]
    excluded = np.flatnonzero(view.selection.chosen & view.labels.excluded)[:MOST_EXCLUDED]
    return context | {
        "headline": list(zip(view.labels.engines, map(view.cell, chosen), strict=True)),
        "charts": _charts(view, overall, facets),
        "chart_note": chart_note(view.study, [row.flat() for row in overall]),
        "summary": _summary(view, overall, facets[:2]),
        "mixed_lists": mixed_lists(view.study, view.labels.engines),
        "provisional": any(row.provisional for row in overall),
        "left_out": [view.labels.queries[index] for index in excluded.tolist()],
    }


def _charts(view: View, overall: list[Row], facets: list[str]) -> list[dict[str, Any]]:
    engines, measure = view.labels.engines, view.measure

    def link(row: Row) -> str:
        return view.link(row.by, row.measure)

    def by_facet(index: int, name: str) -> dict[str, Any]:
        rows = report(view.selection, ["engine", name], [measure])
        figure = charts.bars(
            engines, rows, measure, title=measure.name, category=lambda row: row.by[name] or NONE, link=link
        )
        note = chart_note(view.study, [row.flat() for row in rows])
        return {
            "name": f"facet-{index}",
            "title": f"{measure.name} by {name}",
            "figure": figure,
            "note": note,
        }

    precisions = [row for row in overall if row.measure in {each.name for each in view.precisions}]
    by_cutoff = charts.bars(
        engines,
        precisions,
        view.precisions[0],
        title="Precision",
        category=lambda row: row.measure,
        link=link,
    )
    figures = [("cutoff", "Precision by cutoff", by_cutoff)]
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
        *(by_facet(index, name) for index, name in enumerate(facets)),
        *({"name": key, "title": title, "figure": figure} for key, title, figure in figures),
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
