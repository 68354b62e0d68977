"""Measures averaged over queries, each with its coverage."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Measure, coverage, parse
from analytics.packing import ARRIVING
from analytics.selection import Mask, Selection
from analytics.statistics.intervals import mean_interval
from engines.refusal import Refusal
from judging.models import Study

DEFAULT_CUTOFFS = (10, 30, 100)
Table = NDArray[np.float64]


@dataclass(slots=True)
class Row:
    by: dict[str, str]
    group: int  # which group of `Selection.split`
    arriving: int  # pictures that the measure still waits for
    disputed: bool
    measure: str
    value: float | None
    judged: float | None
    high: float | None
    estimate: float | None
    provisional: bool
    ci_low: float | None
    ci_high: float | None
    queries: int
    queries_excluded: int
    queries_missing: int
    queries_unjudged: int

    def flat(self) -> dict[str, Any]:
        return self.by | {name: getattr(self, name) for name in FIELDS}


FIELDS = [field.name for field in fields(Row)][4:]


def parse_measures(text: str, study: Study) -> list[Measure]:
    """Comma-separated names; none gives the default ones."""
    names = [name for name in re.split(r",(?![^(]*\))", text) if name.strip()]
    measures = list(dict.fromkeys(map(parse, names or [f"P@{cutoff}" for cutoff in DEFAULT_CUTOFFS])))
    for measure in measures:
        if study.only_measures and measure.name not in study.only_measures:
            published = ", ".join(study.only_measures)
            raise Refusal(
                f"Only {published} were published for this study, so {measure.name} cannot be known."
            )
    return measures


def report(selection: Selection, by: Sequence[str], measures: Sequence[Measure]) -> list[Row]:
    """Rows by engine, then group, then measure. A single query that is left out has no row."""
    by = selection.checked_by(by)
    if clash := set(by) & set(FIELDS):
        raise Refusal(f"The facet “{clash.pop()}” has the name of a report's own field. Give it another.")
    averagers = {
        needs: _Averager(selection if needs else replace(selection, needs_labels=False), by)
        for needs in {measure.needs_labels for measure in measures}
    }
    per_measure = [averagers[measure.needs_labels].rows(measure) for measure in measures]
    rows = [row for together in zip(*per_measure, strict=True) for row in together]
    return [row for row in rows if row.queries or "query" not in by]


def query_scores(selection: Selection, measure: Measure) -> Table:
    """Queries by engines: the scores that `report` averages, and NaN where it leaves a query out."""
    labels = selection.labels
    scored = (selection if measure.needs_labels else replace(selection, needs_labels=False)).scored
    scores = np.clip(labels.cells(measure.score(labels.lists), 0), *measure.bounds(labels.lists))
    return np.where(scored, scores, np.nan)


def query_coverage(selection: Selection, measure: Measure) -> Table:
    """Queries by engines: the share of the results within the cutoff that have a label."""
    results, labelled, _ = coverage(selection.labels.lists, measure.cutoff)
    return selection.labels.cells(np.where(results > 0, labelled / np.maximum(results, 1), 1), 1)


class _Averager:
    """Means of queries-by-engines tables, per group of queries and per column.

    A column is an engine or, where rows are not split by engine, each query's mean over the engines.
    """

    def __init__(self, selection: Selection, by: list[str]) -> None:
        self.selection, self.labels, self.by = selection, selection.labels, by
        self.groups, group_of = selection.split(by)
        self.by_engine = "engine" in by
        self.columns = len(self.labels.engines) if self.by_engine else 1
        self.size = self.columns * len(self.groups)
        self.row_of = np.arange(self.columns) * len(self.groups) + group_of[:, None]
        self.chosen = np.broadcast_to(selection.chosen[:, None], self.row_of.shape)
        self.lists_scored = self._merged(selection.scored)
        self.scored = self.lists_scored > 0
        self.queries = self._queries_with(selection.scored)
        # Each row's queries, end to end, for its interval.
        self.order = np.argsort(self.row_of[self.scored], kind="stable")

    def _merged(self, table: NDArray[Any]) -> NDArray[Any]:
        return table if self.by_engine else table.sum(axis=1, keepdims=True)

    def _sum(self, merged: NDArray[Any]) -> Table:
        return np.bincount(self.row_of[self.chosen], merged[self.chosen], self.size).astype(np.float64)

    def _queries_with(self, mask: Mask) -> list[int]:
        return self._sum(self._merged(mask) > 0).astype(int).tolist()

    def _of_scored(self, per_list: NDArray[Any]) -> Table:
        return self._merged(np.where(self.selection.scored, self.labels.cells(per_list, 0), 0))

    def _per_query(self, per_list: NDArray[Any]) -> Table:
        return self._of_scored(per_list) / np.maximum(self.lists_scored, 1)

    def _means(self, per_list: NDArray[Any] | None) -> list[float | None]:
        if per_list is None:
            return [None] * self.size
        totals = self._sum(self._per_query(per_list)).tolist()
        # Rounding takes off what summing added, so that ten times 0.7 averages 0.7.
        return [
            round(total / queries, 14) if queries and total == total else None
            for total, queries in zip(totals, self.queries, strict=True)
        ]

    def rows(self, measure: Measure) -> Iterator[Row]:
        lists, selection = self.labels.lists, self.selection
        scores, bounds = measure.score(lists), measure.bounds(lists)
        values, highs, estimates = map(self._means, (scores, measure.high(lists), measure.estimate(lists)))
        results, labelled, disputed = (
            self._sum(self._of_scored(counts)).tolist() for counts in coverage(lists, measure.cutoff)
        )
        excluded, missing, unjudged = map(
            self._queries_with, (selection.excluded, selection.missing, selection.unjudged)
        )
        arriving = [0] * self.size
        if measure.needs_groups:
            counts = lists.count(self.labels.flags & ARRIVING != 0, measure.cutoff)
            arriving = self._sum(self._of_scored(counts)).astype(int).tolist()
        ordered = np.clip(self._per_query(scores)[self.scored][self.order], *bounds)
        finished, end = self.labels.question.study.finished, 0
        for index, queries in enumerate(self.queries):
            column, group = divmod(index, len(self.groups))
            keys = {"engine": self.labels.engines[column].name} if self.by_engine else {}
            end += queries
            low, high = mean_interval(ordered[end - queries : end], bounds) or (None, None)
            gaps = labelled[index] < results[index] or disputed[index] or unjudged[index]
            yield Row(
                by={name: (keys | self.groups[group])[name] for name in self.by},
                group=group,
                measure=measure.name,
                value=values[index],
                judged=labelled[index] / results[index] if results[index] else 1.0 if queries else None,
                high=highs[index],
                estimate=estimates[index],
                provisional=bool((gaps and measure.needs_labels and not finished) or arriving[index]),
                arriving=arriving[index],
                disputed=bool(disputed[index]) and measure.needs_labels,
                ci_low=low,
                ci_high=high,
                queries=queries,
                queries_excluded=excluded[index],
                queries_missing=missing[index],
                queries_unjudged=unjudged[index],
            )
