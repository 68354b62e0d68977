"""A study's labels by rank, as arrays. Every figure on a page, in the API or from a command starts here."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Lists
from analytics.memory import Entries, Memory
from analytics.models import PackedLabels
from analytics.packing import DISPUTED, DTYPES, EARLY, LAYOUT, NO_LABEL, REPEAT, QueryLabels, pack, unpack
from judging.compiled import compiled
from judging.crowd import MEDIAN
from judging.models import Engine, Query, Question
from judging.poll import Poll
from judging.recent import Recent
from judging.studies import engines_of
from judging.versions import cached
from judging.workload import DEALING_SETTINGS

Value = TypeVar("Value")


class QueryFacts(NamedTuple):
    id: int
    key: str
    text: str
    excluded: str
    facets: dict[str, str]


@dataclass(eq=False)
class StudyLabels:
    question: Question
    engines: list[Engine]
    queries: list[QueryFacts]
    parts: list[QueryLabels]  # per query
    versions: dict[int, int] = field(default_factory=dict)  # by query id
    consensus: str = MEDIAN
    # Not arguments, so that a copy with other queries or labels starts without them.
    memory: Memory | None = field(default=None, init=False)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)
    about_queries: dict[Any, Any] = field(default_factory=dict, init=False)  # kept until a query is edited

    def joined(self, name: str) -> NDArray[Any]:
        """One of the queries' arrays, end to end."""
        index = QueryLabels._fields.index(name)
        return np.concatenate([np.empty(0, DTYPES[index]), *(part[index] for part in self.parts)])

    def shared(self, name: str) -> NDArray[Any]:
        """As `joined`, but kept until the study changes, and so not to be written to."""
        if name not in self.arrays:
            self.arrays[name] = self.joined(name)
        return self.arrays[name]

    def owners(self, name: str) -> NDArray[np.int64]:
        """For each element of `joined(name)`, the index of its query."""
        index = QueryLabels._fields.index(name)
        return np.repeat(np.arange(len(self.parts)), [len(part[index]) for part in self.parts])

    def _study_wide(self, name: str) -> NDArray[np.int64]:
        """An array of item numbers, as indexes into the joined arrays of items. -1 stays."""
        sizes = np.array([len(part.item_grade) for part in self.parts], dtype=np.int64)
        numbers = self.joined(name)
        return np.where(numbers < 0, -1, numbers + (np.cumsum(sizes) - sizes)[self.owners(name)])

    @cached_property
    def poll(self) -> Poll:
        return Poll(self._study_wide("vote_item"), *map(self.joined, Poll._fields[1:]))

    @cached_property
    def result_items(self) -> NDArray[np.int64]:
        return self._study_wide("item")

    @property
    def item_disputed(self) -> NDArray[np.bool_]:
        """Per item: a list has it, and its label is disputed."""
        disputed = np.zeros(len(self.poll.item_ruling), dtype=bool)
        disputed[self.result_items[self.flags & DISPUTED != 0]] = True
        return disputed

    def kept(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """For what follows from `queries` alone. It is shared between requests, so do not change it."""
        if key not in self.about_queries:
            self.about_queries[key] = compute()
        return self.about_queries[key]

    def per_query(self, key: Hashable, compute: Callable[["StudyLabels"], NDArray[Any]]) -> NDArray[Any]:
        """`compute` gives a row per query, which must depend on that query alone. Do not change it."""
        key = (key, *(engine.id for engine in self.engines))
        return self.memory.per_query(key, compute, self) if self.memory else compute(self)

    def of_queries(self, indexes: Sequence[int]) -> "StudyLabels":
        return replace(
            self,
            queries=[self.queries[index] for index in indexes],
            parts=[self.parts[index] for index in indexes],
            versions={},
        )

    def regraded(
        self, item_grade: NDArray[np.int8], disputed: NDArray[np.bool_] | None = None, consensus: str = ""
    ) -> "StudyLabels":
        """The same lists and votes under other labels, given per item of the joined arrays."""
        item_grade, scale = item_grade.astype(np.int8), self.question.scale.values
        # A skipped rank is item -1, and so gets the element that is appended here.
        grade = np.append(item_grade, np.int8(NO_LABEL))[self.result_items]
        flags = self.flags & ~DISPUTED
        if disputed is not None:
            flags |= np.append(disputed, False)[self.result_items] * np.int8(DISPUTED)
        labelled = item_grade != NO_LABEL
        cell = self.owners("item_grade")[labelled] * len(scale) + np.searchsorted(scale, item_grade[labelled])
        pools = np.bincount(cell, self.joined("item_listings")[labelled], len(self.parts) * len(scale))
        parts, results, items = [], slice(0), slice(0)
        for part, pool in zip(self.parts, pools.astype(np.int32).reshape(-1, len(scale)), strict=True):
            results = slice(results.stop, results.stop + len(part.item))
            items = slice(items.stop, items.stop + len(part.item_grade))
            parts.append(
                part._replace(
                    pool=pool, grade=grade[results], flags=flags[results], item_grade=item_grade[items]
                )
            )
        return replace(self, parts=parts, consensus=consensus or self.consensus)

    @cached_property
    def list_query(self) -> NDArray[np.int64]:
        return self.memory.list_query if self.memory else self.owners("engines")

    @cached_property
    def list_engine(self) -> NDArray[np.int64]:
        return np.searchsorted([engine.id for engine in self.engines], self.shared("engines"))

    @cached_property
    def flags(self) -> NDArray[np.int8]:
        return self.shared("flags")

    @cached_property
    def pools(self) -> NDArray[np.int64]:
        return self.shared("pool").reshape(-1, len(self.question.scale.grades)).astype(np.int64)

    @cached_property
    def excluded(self) -> NDArray[np.bool_]:
        return self.kept(
            "excluded", lambda: np.array([bool(each.excluded) for each in self.queries], dtype=bool)
        )

    @cached_property
    def unjudged(self) -> NDArray[np.bool_]:
        """Per query: nothing of it has a label, and there is more to it than empty lists."""
        lists = np.bincount(self.list_query, minlength=len(self.queries))
        results = np.bincount(self.list_query, self.lists.lengths, len(self.queries))
        return ~self.pools.any(axis=1) & ((results > 0) | (lists == 0))

    @cached_property
    def lists(self) -> Lists:
        scale = self.question.scale
        # Excluded queries count as engines of their own, so that their labels shape no other's estimate.
        apart = self.excluded[self.list_query] * len(self.engines)
        lists = Lists(
            lengths=self.shared("lengths").astype(np.int64),
            engine=self.list_engine + apart,
            grade=self.shared("grade"),
            disputed=self.flags & DISPUTED != 0,
            repeat=self.flags & REPEAT != 0,
            early=self.flags & EARLY != 0,
            pool=self.pools[self.list_query],
            grades=scale.values,
            gains=tuple(grade.gain for grade in scale.grades),
            relevant_from=scale.relevant_from,
        )
        lists.memory = self.memory.per_list if self.memory else None
        return lists

    def cells(self, per_list: NDArray[Any], empty: float = np.nan) -> NDArray[np.float64]:
        """Values of lists, laid out as queries by engines."""
        table = np.full((len(self.queries), len(self.engines)), empty, dtype=np.float64)
        table[self.list_query, self.list_engine] = per_list
        return table


class _Reading(NamedTuple):
    """A study as this process last read it."""

    versions: dict[int, int]
    queries: list[QueryFacts]
    parts: list[QueryLabels]
    entries: Entries
    list_query: NDArray[np.int64]
    about_queries: dict[Any, Any]
    arrays: dict[str, NDArray[Any]]


_remembered: Recent[_Reading] = Recent()
_versions = compiled(lambda study: Query.objects.filter(study=study).values_list("id", "version"), plain=True)


def load_labels(question: Question) -> StudyLabels:
    """Only queries that changed since this process last looked are read again."""
    key = (question.id, question.study.created_at, question.scale)
    reading = _remembered.get(key) or _Reading({}, [], [], {}, np.empty(0, np.int64), {}, {})
    while True:
        reading = _read_again(question, reading)
        labels = StudyLabels(question, engines_of(question), reading.queries, reading.parts, reading.versions)
        labels.arrays = reading.arrays
        if np.isin(labels.shared("engines"), [engine.id for engine in labels.engines]).all():
            break  # otherwise an engine was removed as we read
    _remembered.keep(key, reading)
    bare = replace(labels)  # which spares the collector a cycle through all the arrays
    versions = np.fromiter(reading.versions.values(), np.int64)
    part_of = lru_cache(maxsize=4)(bare.of_queries)
    labels.memory = Memory(reading.entries, versions, reading.list_query, part_of)
    labels.about_queries = reading.about_queries
    return labels


def _read_again(question: Question, old: _Reading) -> _Reading:
    study = question.study
    versions = dict(_versions(study.id))
    if versions == old.versions:
        return old
    stale = dict(versions.items() - old.versions.items())
    study.refresh_from_db(fields=DEALING_SETTINGS)  # no older than the versions
    changed = study.queries.filter(id__in=list(stale)) if len(stale) < 1000 else study.queries.all()
    facts = {row[0]: QueryFacts(*row) for row in changed.values_list(*QueryFacts._fields)}
    packed = cached(
        PackedLabels, question, stale, lambda pool: pack(pool, question.scale.values, study), LAYOUT
    )
    before = dict(zip(old.versions, old.parts, strict=True))
    fresh = {id_: unpack(packed[id_]) for id_ in stale}
    known = dict(zip(old.versions, old.queries, strict=True)) | facts
    queries, parts = [known[id_] for id_ in versions], [fresh.get(id_) or before[id_] for id_ in versions]
    about_queries = old.about_queries if queries == old.queries else {}
    if versions.keys() == old.versions.keys() and all(
        len(part.engines) == len(before[id_].engines) for id_, part in fresh.items()
    ):
        return _Reading(versions, queries, parts, old.entries, old.list_query, about_queries, {})
    list_query = np.repeat(np.arange(len(parts)), [len(part.engines) for part in parts])
    return _Reading(versions, queries, parts, {}, list_query, about_queries, {})
