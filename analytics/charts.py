"""Plotly figures as plain data. The page fills in colours that are written as `var(--name)`."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np

from analytics.by_rank import Curves
from analytics.measures import Measure
from analytics.report import Row
from analytics.wording import share_judged, worded
from judging.models import Engine

Figure = dict[str, Any]
PALETTE_SIZE = 10
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def plain(text: str) -> str:
    """Plotly reads tags in its labels."""
    return escape(text, quote=False)


def colour(engine: Engine) -> str:
    return f"var(--engine-{engine.colour % PALETTE_SIZE})"


def value_axis(title: str, is_share: bool) -> dict[str, Any]:
    scale = {"range": [0, 1.03], "tickformat": ".0%"} if is_share else {"rangemode": "tozero"}
    return {"title": {"text": title, "standoff": 14}, **scale}


def _categories(names: Sequence[str]) -> dict[str, Any]:
    # By position, so that a name such as "2015" is not taken for a number.
    ticks = [plain(name if len(name) <= 28 else f"{name[:27]}…") for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": ticks, "showgrid": False, "zeroline": False}


def _hover(engine: Engine, category: str, row: Row) -> str:
    words = worded(row)
    lines = [
        f"<b>{plain(engine.name)}</b>, {plain(category)}",
        f"{row.measure} {words.value} over {words.queries}",
        words.interval and f"95% interval {words.interval}",
        words.coverage,
        words.outlook,
    ]
    return "<br>".join(filter(None, lines))


def bars(
    engines: Sequence[Engine],
    rows: Sequence[Row],
    measure: Measure,
    *,
    title: str,
    category: Callable[[Row], str],
    link: Callable[[Row], str],
) -> Figure:
    """A bar per engine and category with its 95% interval; hatched above it, what open results could add."""
    traces: list[dict[str, Any]] = []
    names: list[str] = []
    for engine in engines:
        own = [row for row in rows if row.by["engine"] == engine.name]
        names = [category(row) for row in own]
        shared = {
            "type": "bar",
            "x": list(range(len(own))),
            "name": plain(engine.name),
            "offsetgroup": str(engine.id),
            "legendgroup": str(engine.id),
            "customdata": [link(row) for row in own],
            "hovertext": [_hover(engine, name, row) for name, row in zip(names, own, strict=True)],
            "hoverinfo": "text",
        }
        values = [row.value for row in own]
        gaps = [_difference(row.high, row.value) for row in own]
        if any(gaps):
            pattern = {"shape": "/", "size": 5, "fgcolor": colour(engine), "bgcolor": "var(--surface)"}
            marker = {"color": colour(engine), "pattern": pattern}
            traces.append({**shared, "y": gaps, "base": values, "marker": marker, "showlegend": False})
        whiskers = {
            "array": [_difference(row.ci_high, row.value) for row in own],
            "arrayminus": [_difference(row.value, row.ci_low) for row in own],
            "color": "var(--ink)",
            "thickness": 1,
            "width": 3,
        }
        traces.append({**shared, "y": values, "marker": {"color": colour(engine)}, "error_y": whiskers})
    axes = {"xaxis": _categories(names), "yaxis": value_axis(title, measure.is_share)}
    return {"data": traces, "layout": {"barmode": "group", "bargap": 0.25, "bargroupgap": 0.06, **axes}}


def _difference(upper: float | None, lower: float | None) -> float | None:
    return None if upper is None or lower is None else upper - lower


def curve(engines: Sequence[Engine], curves: Curves, link: Callable[[Engine], str]) -> Figure:
    """Precision down the ranks; shaded above it, what open results could add. `{x}` in a link is the rank."""
    traces = []
    for engine, value, high, judged in zip(engines, curves.value, curves.high, curves.judged, strict=True):
        if not len(value) or np.isnan(value).any():
            continue
        shared = {"type": "scatter", "mode": "lines", "x0": 1, "dx": 1, "legendgroup": str(engine.id)}
        hover = [
            f"<b>{plain(engine.name)}</b> P@{rank} {low:.1%}"
            + (f"<br>{share_judged(share)}, at most {top:.1%}" if top > low else "")
            for rank, (low, top, share) in enumerate(zip(value, high, judged, strict=True), start=1)
        ]
        line = {"color": colour(engine), "width": 2.5, "dash": DASHES[engine.colour % len(DASHES)]}
        named = {"name": plain(engine.name), "hovertext": hover, "hoverinfo": "text", "meta": link(engine)}
        traces.append({**shared, **named, "y": value.tolist(), "line": line})
        if (high > value).any():
            band = {"fill": "tonexty", "fillcolor": f"{colour(engine)}26", "line": {"width": 0}}
            traces.append({**shared, **band, "y": high.tolist(), "showlegend": False, "hoverinfo": "skip"})
    axes = {"xaxis": {"title": {"text": "Rank k"}, "showgrid": False}, "yaxis": value_axis("P@k", True)}
    return {"data": traces, "layout": axes}


def coverage_bars(
    engines: Sequence[Engine], states: dict[str, list[int]], link: Callable[[Engine], str]
) -> Figure:
    looks = [("var(--muted)", ""), ("var(--warn-soft)", "/"), ("var(--line)", ""), ("var(--bad)", "x")]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": state,
            "x": counts,
            "y": list(range(len(engines))),
            "marker": {"color": fill, "pattern": {"shape": shape, "size": 6, "fillmode": "overlay"}},
            "customdata": [link(engine) for engine in engines],
            "hovertext": [f"{state}: {number:,}" for number in counts],
            "hoverinfo": "text",
        }
        for (state, counts), (fill, shape) in zip(states.items(), looks, strict=True)
        if any(counts)
    ]
    names = {**_categories([engine.name for engine in engines]), "autorange": "reversed"}
    axes = {"xaxis": {"title": {"text": "Results"}}, "yaxis": names}
    return {"data": traces, "layout": {"barmode": "stack", "bargap": 0.45, **axes}}
