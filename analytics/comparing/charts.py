"""The charts of a comparison, drawn from the lines of its tables."""

from typing import Any

import numpy as np

from analytics.charts import Figure, colour, plain
from analytics.comparing.pairs import Comparison
from analytics.comparing.scores import direction
from analytics.findings import Line, Sheet
from analytics.measures import Measure

MOST_BARS = 100  # more would be too thin to point at
LONGEST_LABEL = 30  # characters on one line
USUAL_HEIGHT = 200  # pixels between the axis and the legend


def _hover(sheet: Sheet, line: Line, names: tuple[str, ...]) -> str:
    return "<br>".join(
        plain(f"{column.label}: {column.text(line)}") for column in sheet.columns if column.name in names
    )


def _difference_axis(measure: Measure) -> dict[str, Any]:
    unit = ", points" if measure.is_share else " (lower is better)" * (direction(measure) < 0)
    return {"title": {"text": f"Difference in {measure.name}{unit}"}, "zeroline": True, "zerolinewidth": 2}


def _links(sheet: Sheet, lines: list[Line]) -> list[str]:
    link = next(column.link for column in sheet.columns if column.link)
    return [link(line) for line in lines]


def pairs_chart(sheet: Sheet, measure: Measure) -> Figure:
    """A point per pair with its interval. A winner's is filled, in its colour."""
    lines = [line for line in sheet.lines if line["measure"] == measure.name and line["queries"]]
    pairs: list[Comparison] = [line["found"] for line in lines]
    scale = 100 if measure.is_share else 1
    means = [scale * line["difference"] for line in lines]
    whiskers = {
        key: [
            line[limit] if line[limit] is None else scale * abs(line[limit] - line["difference"])
            for line in lines
        ]
        for key, limit in (("array", "ci_high"), ("arrayminus", "ci_low"))
    }
    shown = ("a", "b", "queries", "difference", "ci_low", "p_holm", "winner", "provisional")
    traces = []
    for winner in dict.fromkeys(pair.winner for pair in pairs):
        rows = [row for row, pair in enumerate(pairs) if pair.winner == winner]
        look = {"color": colour(winner)} if winner else {"color": "var(--ink)", "symbol": "circle-open"}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{plain(winner.name)} wins" if winner else "No winner",
                "x": [means[row] for row in rows],
                "y": rows,
                "marker": {"size": 11, **look},
                "error_x": {key: [reach[row] for row in rows] for key, reach in whiskers.items()}
                | {"color": "var(--muted)", "thickness": 1.5, "width": 4},
                "customdata": _links(sheet, [lines[row] for row in rows]),
                "hovertext": [_hover(sheet, lines[row], shown) for row in rows],
                "hoverinfo": "text",
            }
        )
    long_names = any(len(line["a"] + line["b"]) > LONGEST_LABEL for line in lines)
    between, row_height = ("<br>", 40) if long_names else (" ", 20)
    names = {
        "tickvals": list(range(len(lines))),
        "ticktext": [
            f"{plain(line['a'])}{between}− {plain(line['b'])}" + " (provisional)" * line["provisional"]
            for line in lines
        ],
        "range": [len(lines) - 0.5, -0.5],
        "zeroline": False,
    }
    values = _difference_axis(measure) | {"rangemode": "tozero"}
    height = row_height * len(lines)
    tall = {"height": height + 100} if height > USUAL_HEIGHT else {}
    return {"data": traces, "layout": {"xaxis": values, "yaxis": names, **tall}}


def queries_chart(sheet: Sheet, found: Comparison) -> Figure:
    """A bar per query, in the colour of the engine that did better. Of many, evenly spaced ones."""
    places = np.linspace(0, found.queries - 1, min(found.queries, MOST_BARS)).round().astype(int).tolist()
    scale, better = 100 if found.measure.is_share else 1, direction(found.measure)
    (a, b), traces = found.engines, []
    tie = {"type": "scatter", "mode": "markers", "marker": {"color": "var(--muted)", "size": 6}}
    for sign, name, look in (
        (1, f"{a.name} ahead", {"type": "bar", "marker": {"color": colour(a)}}),
        (0, "Tie", tie),
        (-1, f"{b.name} ahead", {"type": "bar", "marker": {"color": colour(b)}}),
    ):
        own = [place for place in places if np.sign(better * sheet.lines[place]["difference"]) == sign]
        lines = [sheet.lines[place] for place in own]
        if not lines:
            continue
        shown = ("query", "value_a", "value_b", "difference", "provisional")
        traces.append(
            {
                **look,
                **({"width": 0.8 * found.queries / len(places)} if sign else {}),
                "name": plain(name) + " so far" * found.provisional,
                "x": [place + 1 for place in own],
                "y": [scale * line["difference"] for line in lines],
                "customdata": _links(sheet, lines),
                "hovertext": [_hover(sheet, line, shown) for line in lines],
                "hoverinfo": "text",
            }
        )
    sample = f" ({MOST_BARS} of {found.queries:,}, evenly spaced)" * (found.queries > MOST_BARS)
    order = {"title": {"text": f"Queries, sorted{sample}"}, "showgrid": False, "zeroline": False}
    axes = {"xaxis": order | {"showticklabels": False}, "yaxis": _difference_axis(found.measure)}
    return {"data": traces, "layout": {"barmode": "overlay", **axes}}
