"""The figures of the agreement page, which are worked out again only when a query has changed."""

from collections.abc import Sequence
from typing import NamedTuple

from analytics.agreement.pairs import PairCounts
from analytics.agreement.summary import Doubts, Summary, summarise, summarise_by, votes_of
from analytics.selection import Selection
from judging.recent import Recent


class Overview(NamedTuple):
    overall: Summary
    splits: list[tuple[str, str, Summary]]  # a facet, its value and that group's figures
    doubts: Doubts
    pairs: PairCounts | None


_remembered: Recent[tuple[dict[int, int], Overview]] = Recent()


def overview_of(selection: Selection, facets: Sequence[str]) -> Overview:
    """The selection is of labels as `load_labels` gave them. The answer is shared, so do not change it."""
    labels, question = selection.labels, selection.labels.question
    key = (question.id, question.study.created_at, question.scale, selection.chosen.tobytes(), *facets)
    if (held := _remembered.get(key)) and held[0] == labels.versions:
        return held[1]
    votes = votes_of(selection)
    overall = summarise(votes, question.scale)
    splits = [
        (name, group[name], summary)
        for name in facets
        for group, summary in summarise_by(selection, votes, [name])
    ]
    pairs = PairCounts.of(votes, question.scale) if overall.items else None
    found = Overview(overall, splits, Doubts.of(selection), pairs)
    _remembered.keep(key, (labels.versions, found))
    return found
