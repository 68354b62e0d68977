"""The results that a diagnosis is about, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from django.db.models import Max, QuerySet
from numpy.typing import NDArray
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.labels import StudyLabels
from analytics.selection import Mask, Selection
from engines.refusal import Refusal
from judging import bulk
from judging.models import Capture, Query, Question, Result, Study

Numbers = NDArray[np.int64]


class Diagnosis(Scope):
    by: str = Field("", max_length=200, description="Facets to split each engine by, as in topic,popularity.")
    top: int | None = Field(None, ge=1, le=1_000_000, description="Only the results down to this rank.")
    show: str = Field("", max_length=200, description="List the results behind this column instead.")
    engine: str = Field("", max_length=100, description="With `show`: only this engine's.")


@dataclass(frozen=True)
class Results:
    labels: StudyLabels  # of the study, or of some of its queries
    captures: Numbers  # per list of the labels
    positions: Numbers  # in the joined arrays of the labels, ascending

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, some: Mask | Numbers) -> "Results":
        return replace(self, positions=self.positions[some])

    @property
    def study(self) -> Study:
        return self.labels.question.study

    @cached_property
    def lists(self) -> Numbers:
        return self.labels.lists.owner[self.positions]

    @cached_property
    def ranks(self) -> Numbers:
        return self.positions - self.labels.lists.starts[self.lists] + 1

    @cached_property
    def queries(self) -> Numbers:
        """Indexes into the labels' queries."""
        return self.labels.list_query[self.lists]

    @cached_property
    def query_ids(self) -> Numbers:
        return np.array([query.id for query in self.labels.queries], np.int64)[self.queries]

    @cached_property
    def engines(self) -> Numbers:
        return self.labels.list_engine[self.lists]

    @cached_property
    def unsettled(self) -> Mask:
        """Unjudged, unviewable or disputed: any of these may yet be irrelevant."""
        lists = self.labels.lists
        return (lists.grade[self.positions] < 0) | lists.disputed[self.positions]

    @cached_property
    def irrelevant(self) -> "Results":
        lists = self.labels.lists
        return self[~self.unsettled & (lists.grade[self.positions] < lists.relevant_from)]

    def rows(self, *fields: str) -> Iterator[tuple[int, tuple]]:
        """Each one's index here, with these fields of its row. A skipped rank has none."""
        keys = zip(self.captures[self.lists].tolist(), self.ranks.tolist(), strict=True)
        index_of = {key: index for index, key in enumerate(keys)}
        for captures in bulk.chunks(np.unique(self.captures[self.lists]).tolist(), 200):
            rows = Result.objects.filter(capture__in=captures, rank__lte=int(self.ranks.max()))
            for row in rows.values_list("capture", "rank", *fields):
                if (index := index_of.get(row[:2])) is not None:
                    yield index, row[2:]


@dataclass(frozen=True)
class Listing:
    """The current lists of the chosen queries."""

    selection: Selection
    captures: Numbers  # the study's queries by engines
    top: int | None

    @cached_property
    def in_scope(self) -> Mask:
        """Per query."""
        return self.selection.chosen & ~self.selection.labels.excluded

    @property
    def places(self) -> dict[int, int]:
        """Each query's index, by its id."""
        labels = self.selection.labels
        return labels.kept("places", lambda: {query.id: index for index, query in enumerate(labels.queries)})

    @cached_property
    def results(self) -> Results:
        return self.results_of(self.selection.labels, self.in_scope)

    def results_of(self, labels: StudyLabels, queries: Mask) -> Results:
        """`labels` may be those of a few of the study's queries."""
        captures = self.captures[[self.places[query.id] for query in labels.queries]]
        positions = np.flatnonzero(queries[labels.list_query][labels.lists.owner])
        results = Results(labels, captures[labels.list_query, labels.list_engine], positions)
        return results[results.ranks <= self.top] if self.top else results


def listing_of(study: Study, options: Diagnosis) -> Listing:
    if study.only_measures:
        raise Refusal("Only counts were published for this study, so it has no single results to look into.")
    arrivals = Capture.objects.filter(engine__in=study.engines.all()).count
    while True:
        before = arrivals()
        selection = options.selection(study)
        captures = selection.labels.per_query("captures", _latest_captures)
        if before == arrivals():
            break  # otherwise a list arrived, and the labels may be those of either
    if not len(selection.labels.list_query):
        raise Refusal("There are no results yet. Ask the engines, or upload their lists.")
    return Listing(selection, captures, options.top)


def image_listing(study: Study, options: Diagnosis) -> Listing:
    if study.kind != Study.Kind.IMAGES:
        raise Refusal("Only image results have source pages. This study is of web documents.")
    return listing_of(study, options.model_copy(update={"question": Question.Key.RELEVANCE.value}))


def queries_covering(labels: StudyLabels) -> QuerySet[Query]:
    """Those of the labels, or all the study's where they are too many to name."""
    queries = labels.question.study.queries.all()
    return (
        queries.filter(id__in=[each.id for each in labels.queries]) if len(labels.queries) < 500 else queries
    )


def _latest_captures(labels: StudyLabels) -> Numbers:
    """Queries by engines, with 0 where there is no list."""
    captures = Capture.objects.filter(query__in=queries_covering(labels), error="")
    rows = captures.values_list("query", "engine").annotate(Max("id")).order_by()
    latest = {(query, engine): capture for query, engine, capture in rows}
    table = [latest.get((query.id, engine.id), 0) for query in labels.queries for engine in labels.engines]
    return np.array(table, np.int64).reshape(len(labels.queries), len(labels.engines))
