"""The values of one facet against each other, such as popular queries against less popular ones."""

import csv
from collections import Counter
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from django.http import HttpRequest
from numpy.typing import NDArray
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.comparing.wording import queries as queries_text
from analytics.contrasts import Contrast, contrast_columns, correct
from analytics.findings import Chart, Column, Findings, Sheet
from analytics.mean_charts import ALL_ENGINES, mean_bars
from analytics.measures import Measure
from analytics.report import Row, parse_measures, query_scores, report
from analytics.row_columns import linker, mean_cells, mean_columns
from analytics.selection import LENGTH, NONE, Selection
from analytics.statistics.paired_tests import draws_for
from analytics.statistics.unpaired import difference_interval, permutation_test
from analytics.wording import caveats
from engines.refusal import Refusal
from judging.models import Member, Study

USUAL_VALUES = 6
MOST_VALUES = 10
MOST_SENTENCES = 6  # per measure
NOTE = (
    "The two groups hold different queries, so p comes from dealing their queries into two groups at random. "
    "Holm’s correction covers all the lines of one measure. The intervals are not corrected, and allow for "
    "a bad query that was not drawn, so one may include 0 although p is small."
)


class Options(Scope):
    facet: str = Field("", max_length=200, description="A facet, or length. Default: popularity, if there.")
    values: str = Field(
        "", max_length=2000, description="Those to compare, with commas. Default: the six commonest."
    )
    measure: str = Field("P@10", max_length=500, description="Such as P@10,nDCG@10.")


class Compared(NamedTuple):
    engine: str | None  # None for each query's mean over the engines
    a: str
    b: str
    contrast: Contrast


def find(study: Study, options: Options) -> Findings:
    measures = parse_measures(options.measure, study)
    whole = options.selection(study)
    facet = _facet(whole, options)
    values, left_out = _values(whole, facet, options.values)
    selection = whole.of_queries([at for at, value in enumerate(whole.values_of(facet)) if value in values])
    findings, lines, link = Findings(), [], linker(selection, [facet])
    for number, measure in enumerate(measures, start=1):
        rows = report(selection, ["engine", facet], [measure])
        compared = _compare(selection, facet, values, measure, rows)
        lines += [
            {"engine": engine, "facet": facet, "a": a, "b": b, "measure": measure.name}
            | {"queries_a": contrast.a.queries, "queries_b": contrast.b.queries}
            | mean_cells("a", contrast.a)
            | mean_cells("b", contrast.b)
            | contrast.cells("p_permutation")
            for engine, a, b, contrast in compared
        ]
        findings.sentences += _sentences(facet, measure, compared)
        figure = partial(
            mean_bars,
            selection.labels.engines,
            rows,
            measure,
            title=measure.name,
            category=lambda row: row.by[facet] or NONE,
            link=link,
            across=facet,
        )
        findings.charts.append(Chart(f"facets-{number}", f"{measure.name} by {facet}", figure))
    if all(line["difference"] is None for line in lines):
        raise Refusal(f"Comparing takes judged queries of two values of {facet}. Judge some of each first.")
    columns = [
        Column("engine", "Engine", lambda line: line["engine"] or ALL_ENGINES),
        Column("facet"),
        Column("a", "A against B", lambda line: f"{line['a'] or NONE} against {line['b'] or NONE}"),
        Column("b"),
        Column("measure", "Measure"),
        Column("queries_a", "Queries", lambda line: f"{line['queries_a']:,} and {line['queries_b']:,}"),
        Column("queries_b"),
        *mean_columns("a", "A (95% interval)", link),
        *mean_columns("b", "B (95% interval)", link),
        *contrast_columns("p_permutation", "A"),
    ]
    findings.sheets = [Sheet("facets", f"Values of {facet} against each other", columns, lines, NOTE)]
    findings.caveats = [*left_out, *caveats(selection, measures)]
    return findings


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    selection = options.selection(member.study)
    return {"facet_names": selection.all_facets, "facet": _facet(selection, options)}


def _facet(selection: Selection, options: Options) -> str:
    if options.facet:
        return selection.checked_facet(options.facet)
    free = [name for name in selection.all_facets if name not in selection.facets] or [LENGTH]
    return "popularity" if "popularity" in free else free[0]


def _values(selection: Selection, facet: str, given: str) -> tuple[list[str], list[str]]:
    """Those to compare, and notes on the queries that this leaves out unasked."""
    if given:
        named = next(csv.reader([" ".join(given.split())], skipinitialspace=True), [])
        values = list(dict.fromkeys(selection.checked_value(facet, each) for each in named if each.strip()))
        if not 2 <= len(values) <= MOST_VALUES:
            raise Refusal(f"Name from 2 to {MOST_VALUES} values of {facet}, with commas between them.")
        return values, []
    wanted = selection.chosen & ~selection.labels.excluded
    counts = Counter(
        value for value, chosen in zip(selection.values_of(facet), wanted, strict=True) if chosen
    )
    notes = [f"Left out: {queries_text(counts.pop(''))} without a {facet}."] if "" in counts else []
    if len(counts) < 2:
        raise Refusal(
            f"The chosen queries do not differ in {facet}. Choose another facet, or give the queries one."
        )
    if len(counts) > USUAL_VALUES:
        notes.append(
            f"Only the {USUAL_VALUES} commonest of {len(counts):,} values of {facet} are compared. "
            "Name the values to compare others."
        )
    commonest = dict(counts.most_common(USUAL_VALUES))
    return [value for value in selection.choices_of(facet) if value in commonest], notes


def _compare(
    selection: Selection, facet: str, values: list[str], measure: Measure, rows: list[Row]
) -> list[Compared]:
    labels = selection.labels
    scores, bounds = query_scores(selection, measure), measure.bounds(labels.lists)
    columns: dict[str | None, NDArray[np.float64]] = {}
    if len(labels.engines) > 1:
        columns[None] = np.ma.masked_invalid(scores).mean(axis=1).filled(np.nan)
        rows = rows + report(selection, [facet], [measure])
    columns |= {engine.name: scores[:, index] for index, engine in enumerate(labels.engines)}
    row_of = {(row.by.get("engine"), row.by[facet]): row for row in rows}
    groups, group_of = selection.split([facet])
    members = {group[facet]: group_of == number for number, group in enumerate(groups)}
    pairs = list(combinations([value for value in values if value in members], 2))
    draws = draws_for(len(pairs) * len(columns))
    compared = []
    for engine, column in columns.items():
        for a, b in pairs:
            of_a, of_b = (column[members[value] & ~np.isnan(column)] for value in (a, b))
            row_a, row_b = row_of[engine, a], row_of[engine, b]
            contrast = Contrast(row_a, row_b, row_a.provisional or row_b.provisional)
            if len(of_a) and len(of_b):
                contrast.difference = round(float(of_a.mean() - of_b.mean()), 14) + 0.0
                contrast.interval = difference_interval(of_a, of_b, bounds)
                contrast.p = permutation_test(of_a, of_b, draws).p
            compared.append(Compared(engine, a, b, contrast))
    correct([each.contrast for each in compared])
    return compared


def _sentences(facet: str, measure: Measure, compared: list[Compared]) -> list[str]:
    """Of many comparisons, only the clear ones are told."""
    told = compared
    if len(compared) > MOST_SENTENCES:
        told = [each for each in compared if each.contrast.verdict in ("higher", "lower")]
    sentences = [
        contrast.sentence(
            f"{engine}’s {measure.name}" if engine else f"Over all engines, {measure.name}",
            *(f"where {facet} is “{value or NONE}”" for value in (a, b)),
            corrected=len(compared) > 1,
        )
        for engine, a, b, contrast in told[:MOST_SENTENCES]
    ]
    if len(sentences) < len(compared):
        waiting = sum(each.contrast.provisional for each in compared)
        summary = f"Of {len(compared):,} comparisons of {measure.name} by {facet}, "
        if waiting == len(compared):
            summary += "all are provisional, so no verdict is given."
        else:
            summary += f"{len(told) or 'none'} show{'s' * (len(told) < 2)} a clear difference"
            summary += f", and {waiting:,} cannot while provisional." if waiting else "."
        summary += f" The first {MOST_SENTENCES} follow, and the table has them all." * (
            len(told) > MOST_SENTENCES
        )
        sentences.insert(0, summary)
    return sentences
