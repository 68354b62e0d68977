"""The results that a diagnosis is about, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.selection import Mask, Selection
from engines.refusal import Refusal
from judging import bulk
from judging.models import Capture, Question, Result, Study

Numbers = NDArray[np.int64]


class Diagnosis(Scope):
    by: str = Field("", max_length=200, description="Facets to split each engine by, as in topic,popularity.")
    top: int | None = Field(None, ge=1, le=1_000_000, description="Only the results down to this rank.")
    show: str = Field("", max_length=200, description="List the results behind this column instead.")
    engine: str = Field("", max_length=100, description="With `show`: only this engine's.")


@dataclass(frozen=True)
class Results:
    selection: Selection
    captures: Numbers  # per list of the study
    positions: Numbers  # in the joined arrays of the study's labels, ascending

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, some: Mask | Numbers) -> "Results":
        return replace(self, positions=self.positions[some])

    @property
    def study(self) -> Study:
        return self.selection.labels.question.study

    @cached_property
    def lists(self) -> Numbers:
        return self.selection.labels.lists.owner[self.positions]

    @cached_property
    def ranks(self) -> Numbers:
        return self.positions - self.selection.labels.lists.starts[self.lists] + 1

    @cached_property
    def queries(self) -> Numbers:
        """Indexes into the labels' queries."""
        return self.selection.labels.list_query[self.lists]

    @cached_property
    def query_ids(self) -> Numbers:
        return np.array([query.id for query in self.selection.labels.queries], np.int64)[self.queries]

    @cached_property
    def engines(self) -> Numbers:
        return self.selection.labels.list_engine[self.lists]

    @cached_property
    def unsettled(self) -> Mask:
        """Unjudged, unviewable or disputed: any of these may yet be irrelevant."""
        lists = self.selection.labels.lists
        return (lists.grade[self.positions] < 0) | lists.disputed[self.positions]

    @cached_property
    def irrelevant(self) -> "Results":
        lists = self.selection.labels.lists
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


def listed_results(study: Study, options: Diagnosis) -> Results:
    """All in the current lists of the chosen queries."""
    if study.only_measures:
        raise Refusal("Only counts were published for this study, so it has no single results to look into.")
    while True:
        latest = _latest_captures(study)
        selection = options.selection(study)
        if latest == _latest_captures(study):
            break  # otherwise a list arrived, and the labels may be those of either
    labels = selection.labels
    if not len(labels.list_query):
        raise Refusal("There are no results yet. Ask the engines, or upload their lists.")
    captures = [
        latest[labels.queries[query].id, labels.engines[engine].id]
        for query, engine in zip(labels.list_query.tolist(), labels.list_engine.tolist(), strict=True)
    ]
    chosen = (selection.chosen & ~labels.excluded)[labels.list_query]
    results = Results(selection, np.array(captures, np.int64), np.flatnonzero(chosen[labels.lists.owner]))
    return results[results.ranks <= options.top] if options.top else results


def image_results(study: Study, options: Diagnosis) -> Results:
    if study.kind != Study.Kind.IMAGES:
        raise Refusal("Only image results have source pages. This study is of web documents.")
    return listed_results(study, options.model_copy(update={"question": Question.Key.RELEVANCE.value}))


def _latest_captures(study: Study) -> dict[tuple[int, int], int]:
    captures = Capture.objects.filter(engine__study=study, error="").values_list("query", "engine")
    return {(query, engine): latest for query, engine, latest in captures.annotate(Max("id")).order_by()}
