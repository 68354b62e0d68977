"""A report's rows as a table and charts. It does without pydantic, for the sake of the command's start."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from analytics.findings import Chart, Column, Findings, Line, Sheet
from analytics.measures import Measure
from analytics.report import FIELDS, Row, parse_measures, report
from analytics.row_columns import Linker, coverage_text, linker
from analytics.selection import NONE, Selection
from analytics.wording import caveats, worded

ROW = "ROW"  # a facet's name is never in capitals
MOST_CHARTS = 6
MOST_GROUPS = 40  # more bars than these cannot be told apart
NOTE = (
    "Each query weighs the same, and a result without a label counts as not relevant. The interval shows "
    "how far the mean might move with other queries of the same kind."
)


def measured(selection: Selection, splits: str, measure_names: str) -> Findings:
    """Both are lists with commas."""
    measures = parse_measures(measure_names, selection.labels.question.study)
    by = selection.checked_by([name for name in splits.split(",") if name.strip()])
    rows = report(selection, by, measures)
    link = linker(selection, by)
    title = f"Measures by {', '.join(by)}" if by else "Measures"
    sheet = Sheet("measures", title, _columns(by, link), [row.flat() | {ROW: row} for row in rows], NOTE)
    findings = Findings(sheets=[sheet], caveats=list(caveats(selection, measures)))
    if any(row.queries for row in rows):
        findings.charts = _charts(selection, by, rows, measures, link)
    else:
        findings.caveats.insert(
            0, "No chosen query has a judged list yet. Import or capture lists, and judge."
        )
    return findings


def _columns(by: list[str], link: Linker) -> list[Column]:
    def of_row(read: Callable[[Row], str]) -> Callable[[Line], str]:
        return lambda line: read(line[ROW])

    read = [
        Column("measure", "Measure"),
        Column("value", "Value", of_row(lambda row: worded(row).value), of_row(link), is_number=True),
        Column("provisional", "Coverage", of_row(coverage_text)),
        Column("ci_low", "95% interval", of_row(lambda row: worded(row).interval)),
        Column("queries", "Queries", is_number=True),
        Column("queries_excluded", "Left out", of_row(lambda row: worded(row).left_out)),
    ]
    named = {column.name: column for column in read}
    splits = [Column(name, name.capitalize(), partial(_group, name)) for name in by]
    return [*splits, *(named.get(name) or Column(name) for name in FIELDS)]


def _group(name: str, line: Line) -> str:
    return line[name] or NONE


def _charts(
    selection: Selection, by: list[str], rows: list[Row], measures: Sequence[Measure], link: Linker
) -> list[Chart]:
    splits = [name for name in by if name != "engine"]
    if "query" in by or len({row.group for row in rows}) > MOST_GROUPS:
        return []

    def figure(shown: Sequence[Measure]) -> dict[str, Any]:
        from analytics.mean_charts import mean_bars

        names = {measure.name for measure in shown}
        return mean_bars(
            selection.labels.engines if "engine" in by else None,
            [row for row in rows if row.measure in names],
            shown[0],
            title=shown[0].name if len(shown) == 1 else "Mean",
            category=lambda row: ", ".join(row.by[name] or NONE for name in splits) or row.measure,
            link=link,
            across=", ".join(splits),
        )

    together = [] if splits else [measure for measure in measures if measure.is_share]
    apart = [measure for measure in measures if measure not in together][:MOST_CHARTS]
    ending = f" by {', '.join(splits)}" if splits else ""
    return [
        Chart(f"measures-{number}", ", ".join(each.name for each in shown) + ending, partial(figure, shown))
        for number, shown in enumerate(filter(None, [together, *([each] for each in apart)]), start=1)
    ]
