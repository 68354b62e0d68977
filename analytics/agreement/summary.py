"""The statistics that take all judges together, overall and by facet."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.labels import StudyLabels
from analytics.query_records import Records, query_records
from analytics.selection import Selection
from analytics.statistics import agreement as statistics
from analytics.statistics.agreement import LEVELS, Figure, Level
from analytics.statistics.votes import Votes
from analytics.wording import waiting_note
from engines.refusal import Refusal
from judging.poll import UNBLINDED, UNFINISHED
from judging.scales import Scale
from judging.text import count, fold

TITLES = {
    "raw_agreement": "Raw agreement",
    "fleiss_kappa": "Fleiss’ kappa",
    "gwet_ac1": "Gwet’s AC1",
    **{f"alpha_{level}": f"Krippendorff’s alpha, {level}" for level in LEVELS},
}
VOTE = np.dtype([("item", "i4"), ("judge", "i4"), ("grade", "i1"), ("flags", "i1")])


def _telling_votes(labels: StudyLabels) -> Records:
    """Lone votes only show who took part, so one for each judge and query stands for them all."""
    poll, query = labels.poll, labels.owners("vote_item")
    finished = ~poll.waiting
    shared = finished & (np.bincount(poll.vote_item, finished) > 1)[poll.vote_item]
    lone = np.flatnonzero(finished & ~shared)
    kept = shared | poll.waiting
    kept[lone[np.unique(query[lone] << 32 | poll.vote_judge[lone], return_index=True)[1]]] = True
    columns = [labels.joined("vote_item"), poll.vote_judge, poll.vote_grade, poll.vote_flags]
    return Records(np.rec.fromarrays([column[kept] for column in columns], VOTE), query[kept])


def _chosen_votes(selection: Selection) -> Records:
    rows, query = query_records(selection.labels, "telling votes", VOTE, _telling_votes)
    chosen = (selection.chosen & ~selection.labels.excluded)[query]
    return Records(rows, query) if chosen.all() else Records(rows.compress(chosen), query[chosen])


def _first_items(labels: StudyLabels) -> NDArray[np.int64]:
    """Per query: the study-wide number of its first item."""
    sizes = labels.per_query(
        "items", lambda some: np.array([len(part.item_grade) for part in some.parts], int)
    )
    return np.cumsum(sizes) - sizes


def votes_of(selection: Selection) -> Votes:
    """The counted judges' grades in the chosen queries, without excluded queries and unfinished grids.

    Most grades for items that have no other are left out too, which changes no figure of agreement.
    """
    rows, query = _chosen_votes(selection)
    item = rows["item"] + _first_items(selection.labels)[query]
    votes = Votes(item, rows["judge"].astype(np.int64), rows["grade"].astype(np.int64))
    return votes.take(rows["flags"] & UNFINISHED == 0)


class Doubts(NamedTuple):
    waiting: int  # votes in unfinished grids, which are left out
    unblinded: int  # among the votes for shared items, which are kept

    @classmethod
    def of(cls, selection: Selection, judges: Sequence[int] = ()) -> "Doubts":
        """Among these judges, or else all."""
        rows, query = _chosen_votes(selection)
        flags, item = rows["flags"], rows["item"] + _first_items(selection.labels)[query]
        if judges:
            theirs = np.isin(rows["judge"], judges)
            flags, item = flags[theirs], item[theirs]
        used = flags & UNFINISHED == 0
        shared = np.bincount(item[used]) > 1
        return cls(int((~used).sum()), int(shared[item[used & (flags & UNBLINDED != 0)]].sum()))

    @property
    def notes(self) -> list[str]:
        notes = [waiting_note(self.waiting)] if self.waiting else []
        if self.unblinded:
            notes.append(
                f"These figures include {count(self.unblinded, 'unblinded vote')}, whose judge may have "
                "seen the ranking or the others’ grades."
            )
        return notes


def queries_of(labels: StudyLabels, items: NDArray[np.integer]) -> NDArray[np.int64]:
    """For items as `votes_of` numbers them: the index of each one's query."""
    return np.searchsorted(_first_items(labels), items, side="right") - 1


def usual_level(scale: Scale) -> Level:
    """With two grades the levels give one and the same alpha."""
    return "nominal" if len(scale.grades) == 2 else "ordinal"


@dataclass(frozen=True)
class Summary:
    items: int  # with two or more grades
    judges: int  # who gave any grade
    figures: dict[str, Figure]  # in the order of `TITLES`
    intervals: dict[str, tuple[float, float] | None]  # of the alphas
    caveat: str

    def data(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"items": self.items, "judges": self.judges}
        for name, figure in self.figures.items():
            fields[name] = figure.value
            if name in self.intervals:
                fields[f"{name}_ci_low"], fields[f"{name}_ci_high"] = self.intervals[name] or (None, None)
        return fields | {"reason": self.reason or None, "caveat": self.caveat or None}

    @property
    def alphas(self) -> list[tuple[Figure, tuple[float, float] | None]]:
        return [(self.figures[name], limits) for name, limits in self.intervals.items()]

    @property
    def reason(self) -> str:
        """The figures are defined all together, or not at all."""
        return self.figures["raw_agreement"].reason


def summarise(votes: Votes, scale: Scale) -> Summary:
    figures = {
        "raw_agreement": statistics.raw_agreement(votes),
        "fleiss_kappa": statistics.fleiss_kappa(votes),
        "gwet_ac1": statistics.gwet_ac1(votes, len(scale.grades)),
        **{f"alpha_{level}": statistics.alpha(votes, level) for level in LEVELS},
    }
    intervals = {f"alpha_{level}": limits for level, limits in statistics.alpha_intervals_95(votes).items()}
    return Summary(
        statistics.shared_items(votes), len(votes.judges.values), figures, intervals, statistics.caveat(votes)
    )


def checked_facets(selection: Selection, by: str) -> list[str]:
    """From names with commas between them."""
    names = [name for name in by.split(",") if name.strip()]
    if "engine" in map(fold, names):
        raise Refusal("Agreement cannot be split by engine: an image is judged once for all that list it.")
    return selection.checked_by(names)


def summarise_by(
    selection: Selection, votes: Votes, by: Sequence[str]
) -> list[tuple[dict[str, str], Summary]]:
    """`votes` are those of the selection."""
    labels = selection.labels
    groups, group_of = selection.split(by)
    group = group_of[queries_of(labels, votes.item)]
    order = np.argsort(group, kind="stable")
    starts = np.searchsorted(group[order], np.arange(len(groups) + 1))
    included = set(group_of[~labels.excluded].tolist())
    return [
        (groups[number], summarise(votes.take(order[start:end]), labels.question.scale))
        for number, (start, end) in enumerate(pairwise(starts))
        if number in included
    ]
