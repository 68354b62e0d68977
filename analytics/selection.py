"""Which of a study's lists a figure is about, and which of those go into its mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.labels import StudyLabels
from analytics.packing import SHORT
from engines.refusal import Refusal
from judging.queries import facet_names
from judging.text import fold

Mask = NDArray[np.bool_]
LENGTH = "length"  # words in the query, unless the researcher has a facet of this name
NONE = "(none)"  # how people read and write the value of a query that has none
MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class Selection:
    """The masks are tables of queries by engines. A chosen cell is in exactly one of them."""

    labels: StudyLabels
    facets: Mapping[str, str] = field(default_factory=dict)  # an empty value means "has none"
    missing_as_zero: bool = False
    common: bool = False  # only the queries for which every engine has a list
    only: Mask | None = None  # per query
    needs_labels: bool = True  # false for a measure that can score a query before it is judged

    @cached_property
    def facet_names(self) -> list[str]:
        labels = self.labels
        return labels.kept("facets", lambda: facet_names([query.facets for query in labels.queries]))

    def values_of(self, facet: str) -> list[str]:
        """Per query; empty where it has none."""
        if facet not in self.all_facets:
            return [""] * len(self.labels.queries)
        return self.labels.kept(("values", facet), lambda: self._read_values(facet))

    def _read_values(self, facet: str) -> list[str]:
        if self._is_derived(facet):
            return [str(len(query.text.split())) for query in self.labels.queries]
        return [query.facets.get(facet, "") for query in self.labels.queries]

    def choices_of(self, facet: str) -> list[str]:
        """A facet's values in the whole study: lengths by size, others as the queries first use them."""
        values = list(dict.fromkeys(self.values_of(facet)))
        return sorted(values, key=int) if self._is_derived(facet) else values

    def _is_derived(self, facet: str) -> bool:
        return facet == LENGTH and LENGTH not in self.facet_names

    @property
    def all_facets(self) -> list[str]:
        return list(dict.fromkeys([*self.facet_names, LENGTH]))

    def checked_facet(self, given: str) -> str:
        if (facet := _spelled(given, self.all_facets)) is None:
            raise Refusal(f"There is no facet “{given}”. This study has: {_listed(self.all_facets)}.")
        return facet

    def checked_value(self, facet: str, given: str) -> str:
        known = self.choices_of(facet)
        value = _spelled(given, known)
        if value is None and fold(given) == NONE:
            value = _spelled("", known)
        if value is None:
            raise Refusal(f"No query has the {facet} “{given or NONE}”. This study has: {_listed(known)}.")
        return value

    def where(self, conditions: Sequence[str]) -> "Selection":
        """Narrowed by conditions as a person writes them, such as `Topic=Plants`."""
        facets = dict(self.facets)
        for condition in conditions:
            name, equals, given = condition.partition("=")
            if not equals:
                raise Refusal(f"Write “{condition}” as a facet and its value, such as topic=plants.")
            facet = self.checked_facet(name)
            value = self.checked_value(facet, given)
            if facets.setdefault(facet, value) != value:
                raise Refusal(
                    f"No query has both “{facets[facet]}” and “{value}” as its {facet}. Choose one."
                )
        return replace(self, facets=facets)

    def of_queries(self, indexes: ArrayLike) -> "Selection":
        only = np.zeros(len(self.labels.queries), dtype=bool)
        only[np.asarray(indexes, dtype=np.int64)] = True
        return replace(self, only=only)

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
            chosen &= np.array([own == value for own in self.values_of(name)], dtype=bool)
        if self.only is not None:
            chosen &= self.only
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
        waiting = self.labels.unjudged & (self.needs_labels | ~self.has_list.any(axis=1))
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
        """Groups of the chosen queries, and each query's group (-1 if not chosen).

        They come in the study's order, but for lengths, which come by size.
        """
        names = [name for name in by if name != "engine"]
        if not names:
            return [{}], np.where(self.chosen, 0, -1)
        texts = [query.text for query in self.labels.queries]
        columns = [texts if name == "query" else self.values_of(name) for name in names]
        indexes = np.flatnonzero(self.chosen).tolist()
        if LENGTH in names and self._is_derived(LENGTH):
            indexes = _by_length(indexes, columns[: names.index(LENGTH) + 1])
        numbers: dict[tuple[object, ...], int] = {}
        groups: list[dict[str, str]] = []
        group_of = np.full(len(self.labels.queries), -1)
        for index in indexes:
            values = [column[index] for column in columns]
            group_of[index] = number = numbers.setdefault(
                (index,) if "query" in names else (*values,), len(groups)
            )
            if number == len(groups):
                groups.append(dict(zip(names, values, strict=True)))
        return groups, group_of

    def checked_by(self, by: Sequence[str]) -> list[str]:
        known = list(dict.fromkeys(["engine", "topic", "popularity", *self.all_facets, "query"]))
        names = list(dict.fromkeys(map(fold, by)))
        if unknown := [name for name in names if name not in known]:
            raise Refusal(f"Figures cannot be split by “{unknown[0]}”. This study has: {', '.join(known)}.")
        return names


def _by_length(indexes: list[int], columns: list[list[str]]) -> list[int]:
    """The last column holds lengths. The groups of those before it keep their order."""
    *outer, lengths = columns
    places: dict[tuple[str, ...], int] = {}
    return sorted(
        indexes,
        key=lambda index: (
            places.setdefault(tuple(column[index] for column in outer), len(places)),
            int(lengths[index]),
        ),
    )


def _spelled(given: str, known: Sequence[str]) -> str | None:
    """The known spelling, whatever the case and spacing."""
    return given if given in known else next((each for each in known if fold(each) == fold(given)), None)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return (", ".join(name or NONE for name in names[:MOST_NAMED]) or "no queries yet") + more
