"""Which findings go into a report, and how much of each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from analytics import charts
from analytics.agreement.report import Agreement
from analytics.analyses import ANALYSES, load
from analytics.analyses.scope import Scope
from analytics.by_rank import precision_curves
from analytics.chart_notes import coverage_note
from analytics.findings import Chart, Findings, Sheet
from analytics.report import FIELDS
from analytics.reporting.looks import Table, drawn
from analytics.selection import Selection
from analytics.tables.judges import statistics_sheet
from analytics.tables.repeats import overlap_sheet
from analytics.usual_measures import main_measure, usual_gains, usual_precisions
from engines.refusal import Refusal
from judging.models import Question

Key = Question.Key
# The other analyses are about the results themselves.
OF_OTHER_QUESTIONS = {Key.SNIPPET.value: ("measures", "compare", "facets"), Key.SCREEN.value: ("measures",)}
MOST_SENTENCES, MOST_CAVEATS, MOST_CHARTS, MOST_FACETS, MOST_VALUES = 15, 12, 4, 3, 12
SHORT_TABLE = 20  # rows; after an analysis's first table, only such ones are shown


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    sentences: list[str]
    charts: list[tuple[str, str | None]]  # titles and SVG
    chart_note: str
    tables: list[Table]
    caveats: list[str]
    unblinds: list[int]

    @classmethod
    def of(cls, name: str, title: str, findings: Findings, said: set[str]) -> "Section":
        fresh = [chart for chart in findings.charts if chart.title not in said]
        return cls(
            name,
            title,
            _first(findings.sentences, MOST_SENTENCES),
            [(chart.title, drawn(chart)) for chart in fresh[:MOST_CHARTS]],
            coverage_note(findings.sheets[0].lines),
            [Table.of(sheet) for sheet in findings.sheets if sheet.lines],
            _first([each for each in findings.caveats if each not in said], MOST_CAVEATS),
            findings.unblinds,
        )

    @property
    def provisional(self) -> bool:
        return self.name == "measures" and any(line["provisional"] for line in self.tables[0].sheet.lines)

    @property
    def has_tests(self) -> bool:
        lines = (line for table in self.tables for line in table.sheet.lines)
        return any(line.get("p_holm") is not None for line in lines)


def _first(texts: list[str], most: int) -> list[str]:
    rest = len(texts) - most
    return texts[:most] + [f"And {rest:,} more, which this analysis’s page in Evalsite gives."] * (rest > 0)


def small_facets(selection: Selection) -> list[str]:
    usable = (name for name in selection.facet_names if name not in (*FIELDS, "query") and "," not in name)
    return [name for name in usable if len(selection.choices_of(name)) <= MOST_VALUES]


def _find(name: str, selection: Selection, scope: Scope, **more: str) -> Findings:
    module = load(name)
    if name in ("compare", "facets", "over-time"):
        more["measure"] = main_measure(selection.labels).name
    options = module.Options.of(scope.model_dump() | more).reading(selection.labels)
    return module.find(selection.labels.question.study, options)


def _measures(selection: Selection, scope: Scope) -> Findings:
    labels = selection.labels
    usual = ",".join(each.name for each in [*usual_gains(labels), *usual_precisions(labels)])
    found = _find("measures", selection, scope, measure=usual)
    if not labels.question.study.only_measures:
        curve = partial(charts.curve, labels.engines, precision_curves(selection), lambda engine: "")
        found.charts.append(Chart("rank", "Precision by rank", curve))
    return found


def _is_main(sheet: Sheet) -> bool:
    return len(sheet.lines) <= SHORT_TABLE and all(column.name != "query" for column in sheet.columns)


def _says_something(name: str, found: Findings, selection: Selection) -> bool:
    if found.only_gaps or not found.sheets or not found.sheets[0].lines:
        return False
    return name == "known-item" or bool(selection.scored.any())  # which needs no judges


def _findings(selection: Selection, scope: Scope) -> Iterator[tuple[str, str, Findings]]:
    if selection.scored.any():
        yield "measures", ANALYSES["measures"], _measures(selection, scope)
        measure = main_measure(selection.labels).name
        for facet in [name for name in small_facets(selection) if name not in selection.facets][:MOST_FACETS]:
            found = _find("measures", selection, scope, by=f"engine,{facet}", measure=measure)
            yield "by-facet", f"{measure} by {facet}", found
    for name in list(OF_OTHER_QUESTIONS.get(scope.question, ANALYSES))[1:]:
        with suppress(Refusal):  # it has nothing to say
            found = _find(name, selection, scope)
            found.sheets[1:] = filter(_is_main, found.sheets[1:])
            if _says_something(name, found, selection):
                yield name, ANALYSES[name], found
    with suppress(Refusal):
        overlap = overlap_sheet(selection)
        if any(line["queries"] for line in overlap.lines):
            yield "overlap", "Overlap", Findings(sheets=[overlap], caveats=list(overlap.caveats))
    agreement = Agreement(selection, small_facets(selection)[:1])
    if agreement.overall.items:
        yield (
            "agreement",
            "Agreement",
            Findings(sheets=[statistics_sheet(agreement)], caveats=agreement.notes),
        )


def sections_of(selection: Selection, scope: Scope, *, said: set[str]) -> list[Section]:
    """Neither a caveat that is `said` already nor the chart of an earlier section is repeated."""
    sections: list[Section] = []
    for name, title, found in _findings(selection, scope):
        by_facet = {each.title for each in sections if each.name == "by-facet"}
        sections.append(Section.of(name, title, found, said | by_facet))
    return sections
