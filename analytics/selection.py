"""Which of a study's lists a figure is about, and which of those go into its mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.labels import SHORT, StudyLabels
from engines.refusal import Refusal
from judging.queries import facet_names
from judging.text import fold

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Selection:
    """The masks are tables of queries by engines. A chosen cell is in exactly one of them."""

    labels: StudyLabels
    facets: Mapping[str, str] = field(default_factory=dict)  # an empty value means "has none"
    missing_as_zero: bool = False
    common: bool = False  # only the queries for which every engine has a list
    only: frozenset[int] | None = None  # ids of queries
    needs_labels: bool = True  # false for a measure that can score a query before it is judged

    @cached_property
    def facet_names(self) -> list[str]:
        return facet_names([query.facets for query in self.labels.queries])

    @cached_property
    def has_list(self) -> Mask:
        return self.labels.cells(np.ones(len(self.labels.list_query)), 0) > 0

    @cached_property
    def uneven(self) -> bool:
        """Some engine lacks a list that another has."""
        has_list = self.has_list[~self.labels.excluded]
        return bool((has_list.any(axis=1) & ~has_list.all(axis=1)).any())

    @cached_property
    def chosen(self) -> Mask:
        """Per query."""
        chosen = np.asarray(self.has_list.all(axis=1) | (not self.common))
        for name, value in self.facets.items():
            chosen &= np.array(
                [query.facets.get(name, "") == value for query in self.labels.queries], dtype=bool
            )
        if self.only is not None:
            chosen &= np.array([query.id in self.only for query in self.labels.queries], dtype=bool)
        return chosen

    @cached_property
    def excluded(self) -> Mask:
        return np.broadcast_to((self.chosen & self.labels.excluded)[:, None], self.has_list.shape)

    @cached_property
    def missing(self) -> Mask:
        """No successful capture. A failed one is not an empty list."""
        return (self.chosen & ~self.labels.excluded)[:, None] & ~self.has_list & (not self.missing_as_zero)

    @cached_property
    def unjudged(self) -> Mask:
        waiting = self.labels.unjudged & self.needs_labels | ~self.has_list.any(axis=1)
        return (self.chosen & waiting)[:, None] & ~self.excluded & ~self.missing

    @cached_property
    def scored(self) -> Mask:
        return self.chosen[:, None] & ~self.excluded & ~self.missing & ~self.unjudged

    @cached_property
    def awaiting_judges(self) -> int:
        """How many results have a label that further judges may still change."""
        labels = self.labels
        if labels.question.study.finished:
            return 0
        return int(labels.cells(labels.lists.count(labels.flags & SHORT != 0), 0)[self.scored].sum())

    def split(self, by: Sequence[str]) -> tuple[list[dict[str, str]], NDArray[np.int64]]:
        """Groups of the chosen queries, in the study's order, and each query's group (-1 if not chosen)."""
        names = [name for name in by if name != "engine"]
        numbers: dict[tuple[object, ...], int] = {}
        groups: list[dict[str, str]] = []
        group_of = np.full(len(self.labels.queries), -1)
        if not names:
            return [{}], np.where(self.chosen, 0, -1)
        for index in np.flatnonzero(self.chosen).tolist():
            query = self.labels.queries[index]
            values = [query.text if name == "query" else query.facets.get(name, "") for name in names]
            group_of[index] = number = numbers.setdefault(
                (index,) if "query" in names else (*values,), len(groups)
            )
            if number == len(groups):
                groups.append(dict(zip(names, values, strict=True)))
        return groups, group_of

    def checked_by(self, by: Sequence[str]) -> list[str]:
        known = list(dict.fromkeys(["engine", "topic", "popularity", *self.facet_names, "query"]))
        names = list(dict.fromkeys(map(fold, by)))
        if unknown := [name for name in names if name not in known]:
            raise Refusal(f"Figures cannot be split by “{unknown[0]}”. This study has: {', '.join(known)}.")
        return names
