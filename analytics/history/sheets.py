"""How an engine's rounds are laid out."""

from collections.abc import Sequence
from functools import partial
from html import escape

from django.urls import reverse

from analytics.charts import Figure, colour, plain, value_axis
from analytics.comparing.wording import signed
from analytics.contrasts import PAIRED_COLUMNS, contrast_columns
from analytics.findings import Column, Line, Sheet
from analytics.history.choosing import Timeline
from analytics.measures import Measure
from analytics.row_columns import coverage_text, mean_columns, mean_text, score_text
from analytics.wording import worded

ROUNDS_NOTE = (
    "Every round is scored on the same queries, with today’s labels. Jaccard and RBO compare each list with "
    "the one on the line above, down to the measure’s cutoff: 1 means the same. An import stores only the "
    "lists that changed, so the others are carried over."
)


def rounds_sheet(timeline: Timeline, lines: list[Line]) -> Sheet:
    slug = timeline.today.question.study.slug

    def source(line: Line) -> str:
        return (
            "run" if line["run"] else "import" + f", {line['carried']:,} carried over" * bool(line["carried"])
        )

    def source_link(line: Line) -> str:
        if line["run"]:
            return reverse("run", args=[slug, line["run"]])
        return reverse("engine-captures", args=[slug, timeline.engine.id])

    columns = [
        Column("engine"),
        Column("round", "Round", is_number=True),
        Column("captured_at", "Began (UTC)", when),
        Column("run", "From", source, source_link),
        Column("carried"),
        Column("measure", "Measure"),
        Column("value", "Value", lambda line: worded(line["ROW"]).value, is_number=True),
        *map(Column, ("judged", "high", "estimate")),
        Column("provisional", "Coverage", lambda line: coverage_text(line["ROW"])),
        Column("never_offered"),
        Column("ci_low", "95% interval", lambda line: worded(line["ROW"]).interval),
        Column("ci_high"),
        Column("queries", "Queries", is_number=True),
        Column("jaccard", "Jaccard", is_number=True),
        Column("rbo", "RBO", is_number=True),
    ]
    return Sheet("rounds", f"{timeline.engine.name} by round", columns, lines, ROUNDS_NOTE)


def when(line: Line) -> str:
    return line["captured_at"][:16].replace("T", " ")


def change_sheet(line: Line) -> Sheet:
    columns = [
        Column("engine"),
        Column("first", "Rounds", lambda line: f"{line['first']:,} and {line['last']:,}"),
        Column("last"),
        Column("measure", "Measure"),
        Column("queries", "Queries", is_number=True),
        *mean_columns("first", "First (95% interval)"),
        *mean_columns("last", "Last (95% interval)"),
        *PAIRED_COLUMNS,
        *contrast_columns("p_randomisation", "last", corrected=False),
    ]
    note = "The difference is last minus first, and p is from a paired randomisation test."
    return Sheet("change", "First against last", columns, [line], note)


def queries_sheet(timeline: Timeline, measure: Measure, lines: Sequence[Line]) -> Sheet:
    slug = timeline.today.question.study.slug

    before, _, after = reverse("capture", args=[slug, 0]).rpartition("0")

    def score(side: str) -> list[Column]:
        value, judged = f"value_{side}", f"judged_{side}"

        def link(line: Line) -> str:
            return f"{before}{line[side.upper()].id}{after}" if line[side.upper()] else ""

        show = partial(score_text, measure, value, judged)
        return [Column(value, side.capitalize(), show, link, is_number=True), Column(judged)]

    columns = [
        Column("query", "Query"),
        *score("first"),
        *score("last"),
        Column("difference", "Difference", lambda line: signed(line["difference"], measure), is_number=True),
        Column("jaccard", "Jaccard", is_number=True),
        Column("rbo", "RBO", is_number=True),
    ]
    note = "The largest changes come first. A figure opens that list, and marks you unblinded for its query."
    return Sheet("queries", f"{measure.name} by query, first and last", columns, lines, note)


def _rounds_axis(lines: list[Line]) -> dict[str, object]:
    shown = lines[:: 1 + len(lines) // 9]
    ticks = [f"{line['round']}<br>{line['captured_at'][:10]}" for line in shown]
    numbers = [line["round"] for line in shown]
    return {"title": {"text": "Round"}, "tickvals": numbers, "ticktext": ticks, "showgrid": False}


def measure_chart(timeline: Timeline, measure: Measure, lines: list[Line]) -> Figure:
    """The value with its interval; dotted above it, what open results could add."""
    engine, rows = timeline.engine, [line["ROW"] for line in lines]
    shared = {"type": "scatter", "x": [line["round"] for line in lines], "hoverinfo": "text"}
    shared["hovertext"] = [
        f"Round {line['round']}, {when(line)}<br>{escape(mean_text(line['ROW']))}" for line in lines
    ]
    whiskers = {
        "array": [row.ci_high and row.ci_high - row.value for row in rows],
        "arrayminus": [None if row.ci_low is None else row.value - row.ci_low for row in rows],
        "thickness": 1,
        "width": 3,
    }
    marker = {"size": 9, "symbol": ["circle-open" if row.provisional else "circle" for row in rows]}
    line = {"color": colour(engine), "width": 2.5}
    values = {"y": [row.value for row in rows], "error_y": whiskers, "marker": marker}
    traces = [{**shared, **values, "name": plain(engine.name), "mode": "lines+markers", "line": line}]
    if any(row.high is not None and row.high > row.value for row in rows):
        ceiling = {"y": [row.high for row in rows], "line": {**line, "width": 1.5, "dash": "dot"}}
        traces.append({**shared, **ceiling, "name": "if all that is open were relevant", "mode": "lines"})
    axes = {"xaxis": _rounds_axis(lines), "yaxis": value_axis(measure.name, measure.is_share)}
    return {"data": traces, "layout": axes}


def overlap_chart(lines: list[Line]) -> Figure:
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": [line["round"] for line in lines],
            "y": [line[name.lower()] for line in lines],
            "line": {"color": ink, "dash": dash},
            "marker": {"size": 8, "symbol": symbol},
        }
        for name, ink, dash, symbol in (
            ("Jaccard", "var(--ink)", "solid", "square"),
            ("RBO", "var(--muted)", "dash", "diamond"),
        )
    ]
    return {"data": traces, "layout": {"xaxis": _rounds_axis(lines), "yaxis": value_axis("Overlap", True)}}
