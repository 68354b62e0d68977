"""How images beside documents are laid out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from analytics.charts import Figure
from analytics.contrasts import PAIRED_COLUMNS, contrast_columns
from analytics.findings import Column, LazyLines, Line, Sheet
from analytics.matching import Side
from analytics.mean_charts import mean_bars
from analytics.measures import Measure, parse
from analytics.report import Row, Table, query_coverage, query_scores
from analytics.row_columns import mean_columns, query_link, score_text
from judging.models import Engine

NOTE = (
    "A line uses only the queries that both of its engines have, judged and not excluded on either side. "
    "The difference is images minus documents. p is from a paired randomisation test, and Holm’s correction "
    "covers all the lines."
)


def _to_queries(row: Row) -> str:
    """A study's own page of queries would also show those that the other side lacks."""
    return "#table-queries"


def pairs_sheet(lines: list[Line]) -> Sheet:
    def queries(line: Line) -> str:
        left_out = line["queries_left_out"]
        return f"{line['queries']:,}" + f", {left_out:,} left out" * bool(left_out)

    columns = [
        Column("image_engine", "Image engine"),
        Column("document_engine", "Document engine"),
        Column("measure", "Measure"),
        Column("queries", "Queries", queries),
        *map(Column, ("queries_left_out", "unmatched_images", "unmatched_documents")),
        *mean_columns("images", "Images (95% interval)", _to_queries),
        *mean_columns("documents", "Documents (95% interval)", _to_queries),
        *PAIRED_COLUMNS,
        *contrast_columns("p_randomisation", "images"),
    ]
    return Sheet("pairs", "Images against documents", columns, lines, NOTE)


def queries_sheet(images: Side, documents: Side, measure: Measure) -> Sheet:
    """A line per query that has a score on both sides, with a column per engine."""
    columns, on_both = [Column("query", "Query")], np.ones(len(images.indexes), dtype=bool)
    table: dict[str, Table] = {}
    for kind, side in (("images", images), ("documents", documents)):
        labels, link = side.selection.labels, _lists_link(side, measure)
        scores = query_scores(side.selection, measure)[side.indexes]
        judged = np.where(np.isnan(scores), np.nan, query_coverage(side.selection, measure)[side.indexes])
        on_both &= ~np.isnan(scores).all(axis=1)
        for index, engine in enumerate(labels.engines):
            value, share = f"{kind}: {engine.name}", f"judged {kind}: {engine.name}"
            table |= {value: scores[:, index], share: judged[:, index]}
            show = partial(score_text, measure, value, share)
            columns += [Column(value, f"{engine.name}, {kind}", show, link, is_number=True), Column(share)]
    cells = np.column_stack(list(table.values()))
    numbers = np.flatnonzero(on_both).tolist()

    def line(at: int) -> Line:
        figures = [None if cell != cell else cell for cell in cells[numbers[at]].tolist()]
        return dict(
            zip(table, figures, strict=True), query=images.query(numbers[at]).text, NUMBER=numbers[at]
        )

    lines = LazyLines(len(numbers), line)
    return Sheet("queries", f"{measure.name} by query", columns, lines, "A figure opens that query’s lists.")


def _lists_link(side: Side, measure: Measure) -> Callable[[Line], str]:
    link = cache(lambda number: query_link(side.selection, side.query(number).id, measure.name))
    return lambda line: link(line["NUMBER"])


def chart(lines: list[Line]) -> Figure:
    """Two bars for each pair of engines, since each pair has its own queries."""
    kinds = [Engine(id=0, name="Images", colour=0), Engine(id=1, name="Documents", colour=1)]
    names = [" and ".join(dict.fromkeys([line["image_engine"], line["document_engine"]])) for line in lines]
    rows = [
        replace(line[kind.name.upper()], group=number, by={"engine": kind.name})
        for kind in kinds
        for number, line in enumerate(lines)
    ]
    measure = parse(rows[0].measure)
    return mean_bars(
        kinds,
        rows,
        measure,
        title=measure.name,
        category=lambda row: names[row.group],
        link=_to_queries,
        across="Image engine and document engine",
    )
