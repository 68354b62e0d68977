"""Image lists and document lists for the same queries, from two studies or from one study's screen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analytics.labels import QueryFacts
from analytics.measures import Measure
from analytics.report import Row, report
from analytics.selection import Mask, Selection
from judging.models import Study
from judging.text import count, fold


def matched_queries(own: Sequence[QueryFacts], other: Sequence[QueryFacts]) -> dict[int, int]:
    """Indexes into `other`, by index into `own`: by id, and the rest by text. Namesakes match nothing."""
    matches: dict[int, int] = {}
    names: list[Callable[[QueryFacts], str]] = [lambda query: query.key, lambda query: fold(query.text)]
    for name in names:
        taken = set(matches.values())
        ours = _unique({index: name(query) for index, query in enumerate(own) if index not in matches})
        theirs = _unique({index: name(query) for index, query in enumerate(other) if index not in taken})
        matches |= {index: theirs[each] for each, index in ours.items() if each in theirs}
    return dict(sorted(matches.items()))


def _unique(names: dict[int, str]) -> dict[str, int]:
    counts = Counter(names.values())
    return {name: index for index, name in names.items() if name and counts[name] == 1}


@dataclass
class Side:
    """The masks here are per matched query."""

    selection: Selection
    indexes: NDArray[np.int64]  # of the matched queries, in the order that both sides share
    _rows: dict[tuple[Measure, bytes], list[Row]] = field(default_factory=dict)

    @property
    def study(self) -> Study:
        return self.selection.labels.question.study

    def scored(self, engine: int) -> Mask:
        return self.selection.scored[self.indexes, engine]

    def waiting(self, engine: int) -> Mask:
        return self.selection.unjudged[self.indexes, engine]

    def query(self, number: int) -> QueryFacts:
        return self.selection.labels.queries[self.indexes[number]]

    def rows(self, measure: Measure, among: Mask) -> list[Row]:
        """Per engine. Most pairs of engines share the same queries."""
        if (key := (measure, among.tobytes())) not in self._rows:
            self._rows[key] = report(self.selection.of_queries(self.indexes[among]), ["engine"], [measure])
        return self._rows[key]


@dataclass
class Match:
    own: Side
    other: Side
    own_unmatched: int  # of the chosen queries
    other_unmatched: int

    @classmethod
    def of(cls, own: Selection, other: Selection) -> "Match":
        ours, theirs = own.labels, other.labels
        if ours.question.study_id == theirs.question.study_id:
            places = {query.id: index for index, query in enumerate(theirs.queries)}
            matches = {index: places[each.id] for index, each in enumerate(ours.queries) if each.id in places}
        else:
            matches = matched_queries(ours.queries, theirs.queries)
        chosen = np.array([pair for pair in matches.items() if own.chosen[pair[0]]], np.int64).reshape(-1, 2)
        return cls(
            Side(own, chosen[:, 0]),
            Side(other, chosen[:, 1]),
            int(own.chosen.sum()) - len(chosen),
            len(theirs.queries) - len(matches),
        )

    def notes(self) -> Iterator[str]:
        own, other = self.own, self.other
        if self.own_unmatched or self.other_unmatched:
            yield (
                f"Matched: {count(len(own.indexes), 'query', 'queries')}. Left out for want of a match: "
                f"{self.own_unmatched:,} of {own.study.slug} and "
                f"{self.other_unmatched:,} of {other.study.slug}."
            )
        texts = [(own.query(number).text, other.query(number).text) for number in range(len(own.indexes))]
        if differing := [pair for pair in texts if pair[0] != pair[1] and fold(pair[0]) != fold(pair[1])]:
            yield (
                f"The text differs for {count(len(differing), 'query', 'queries')} matched by id, such as "
                f"“{differing[0][0]}” and “{differing[0][1]}”. Check that both studies use the same ids."
            )
