"""Bars of means whose series need not be a study's own engines."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from analytics.charts import Figure, bars, plain
from analytics.measures import Measure
from analytics.report import Row
from judging.models import Engine

ALL_ENGINES = "All engines"


def mean_bars(
    engines: Sequence[Engine] | None,
    rows: Sequence[Row],
    measure: Measure,
    *,
    title: str,
    category: Callable[[Row], str],
    link: Callable[[Row], str],
    across: str = "",
) -> Figure:
    """Without engines, the rows are means over all of them. `across` names the categories."""
    links = {}
    if engines is None:
        engines = [Engine(id=0, name=ALL_ENGINES, colour=0)]
        links = {(row.group, row.measure): link(row) for row in rows}
        rows = [replace(row, by={**row.by, "engine": ALL_ENGINES}) for row in rows]
    figure = bars(
        engines,
        rows,
        measure,
        title=title,
        category=category,
        link=lambda row: links.get((row.group, row.measure)) or link(row),
    )
    if across:
        figure["layout"]["xaxis"]["title"] = {"text": plain(across.capitalize())}
    return figure
