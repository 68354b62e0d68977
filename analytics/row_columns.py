"""A report's rows as the columns of a sheet, with links to the queries behind them."""

from collections.abc import Callable, Mapping
from functools import cache
from urllib.parse import urlencode

from django.urls import reverse

from analytics.findings import Column, Line
from analytics.measures import Measure
from analytics.report import Row
from analytics.selection import NONE, Selection
from analytics.wording import number, share_judged, worded
from judging.crowd import MEDIAN
from judging.models import Question

Linker = Callable[[Row], str]
MEAN_FIELDS = ("value", "ci_low", "ci_high", "judged", "estimate", "high")


def coverage_text(row: Row) -> str:
    words = worded(row)
    status = ["provisional" * row.provisional, words.coverage, words.outlook]
    return ", ".join(filter(None, status)) or "complete" * bool(row.queries)


def mean_text(row: Row) -> str:
    """The value with its interval and, where anything is open, its coverage."""
    words = worded(row)
    text = f"{words.value} ({words.interval})" if words.interval else words.value
    return ", ".join(filter(None, [text, words.coverage, words.outlook]))


def score_text(measure: Measure, value: str, judged: str, line: Line) -> str:
    """One query's score, from the line's cells of these names."""
    gaps = line[value] is not None and line[judged] < 1 and measure.needs_labels
    return number(line[value], measure) + (f", {share_judged(line[judged])}" if gaps else "")


def mean_cells(side: str, row: Row) -> Line:
    """One of a line's several means. Its key in capitals holds the row itself."""
    return {side.upper(): row} | {f"{name}_{side}": getattr(row, name) for name in MEAN_FIELDS}


def mean_columns(side: str, label: str, link: Linker | None = None) -> list[Column]:
    key = side.upper()
    shown = Column(
        f"value_{side}", label, lambda line: mean_text(line[key]), link and (lambda line: link(line[key]))
    )
    return [shown, *(Column(f"{name}_{side}") for name in MEAN_FIELDS[1:])]


def page_filters(selection: Selection) -> dict[str, str]:
    """What keeps a linked page on the same question and labels."""
    labels = selection.labels
    filters = {
        "question": labels.question.key * (labels.question.key != Question.Key.RELEVANCE),
        "consensus": labels.consensus * (labels.consensus != MEDIAN),
    }
    return {name: value for name, value in filters.items() if value}


def query_link(selection: Selection, query_id: int, measure: str) -> str:
    address = reverse("query", args=[selection.labels.question.study.slug, query_id])
    return f"{address}?{urlencode({**page_filters(selection), 'measure': measure}, safe='@')}"


def queries_link(selection: Selection, by: Mapping[str, str], measure: str) -> str:
    chosen = {
        name if name == "engine" else f"f.{name}": value or NONE
        for name, value in {**selection.facets, **by}.items()
    }
    filters = page_filters(selection) | ({"common": "on"} if selection.common else {})
    address = reverse("by-query", args=[selection.labels.question.study.slug])
    return f"{address}?{urlencode({**filters, **chosen, 'measure': measure}, safe='@')}"


def linker(selection: Selection, by: list[str]) -> Linker:
    """For the rows of `report(selection, by, …)`. A row about one query leads to that query's lists."""

    @cache
    def query_ids() -> dict[int, int]:
        groups = selection.split(by)[1].tolist()
        return {group: query.id for group, query in zip(groups, selection.labels.queries, strict=True)}

    def link(row: Row) -> str:
        if "query" in by:
            return query_link(selection, query_ids()[row.group], row.measure)
        return queries_link(selection, row.by, row.measure)

    return link
