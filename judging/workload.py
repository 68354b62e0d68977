"""What is left to judge."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from judging.models import Question, Study, Workload
from judging.pool import Item, Pool
from judging.versions import cached


def judgements_wanted(item: Item, overlap: int) -> int:
    if item.shown is None or item.adjudications:
        return 0
    if item.declined > overlap:
        return 0  # enough judges have given up on it
    return max(overlap - len(item.votes), int(item.label.disputed))


@dataclass(slots=True)
class Work:
    """Counts over the items that the current lists hold."""

    lists: int = 0
    results: int = 0
    items: int = 0
    pictures: int = 0
    pending: int = 0  # still downloading
    ungrouped: int = 0  # queries
    labelled: int = 0
    disputed: int = 0
    unviewable: int = 0  # no label, and no picture to judge from
    open: int = 0  # in want of a judgement
    wanted: int = 0  # how many judgements that is
    answered: dict[str, int] = field(default_factory=dict)  # by member id
    answered_open: dict[str, int] = field(default_factory=dict)

    @property
    def arriving(self) -> bool:
        return bool(self.pending or self.ungrouped)

    def left_for(self, member_id: int) -> int:
        return self.open - self.answered_open.get(str(member_id), 0)


def _count(pool: Pool, study: Study) -> Work:
    work = Work(lists=len(pool.lists), results=sum(len(ranked.documents) for ranked in pool.lists.values()))
    work.ungrouped = int(pool.ungrouped)
    answered: Counter[str] = Counter()
    answered_open: Counter[str] = Counter()
    for item in pool.items.values():
        answered.update(map(str, item.answers))
        if not item.listed:
            continue
        work.items += 1
        work.pictures += item.shown is not None
        work.pending += item.pending
        work.labelled += item.label.grade is not None
        work.disputed += item.label.disputed
        work.unviewable += item.label.grade is None and item.shown is None and not item.pending
        if wanted := judgements_wanted(item, study.overlap):
            work.open += 1
            work.wanted += wanted
            answered_open.update(map(str, item.answers))
    work.answered, work.answered_open = dict(answered), dict(answered_open)
    return work


def workloads(question: Question) -> dict[int, Work]:
    """By query, in the study's order, without the excluded ones."""
    study = question.study
    versions = dict(study.queries.filter(excluded="").values_list("id", "version"))
    # Read after the versions, so that no count is stored under a newer version than its settings.
    study.refresh_from_db(fields=["overlap"])

    def build(pool: Pool) -> bytes:
        work = _count(pool, study)
        return json.dumps([getattr(work, name) for name in Work.__slots__]).encode()

    stored = cached(Workload, question, versions, build, Work.__slots__)
    return {query_id: Work(*json.loads(stored[query_id])) for query_id in versions}


def total(works: Iterable[Work]) -> Work:
    summed = Work()
    for work in works:
        for name in Work.__slots__:
            part = getattr(work, name)
            if isinstance(part, dict):
                by_member = getattr(summed, name)
                for member_id, number in part.items():
                    by_member[member_id] = by_member.get(member_id, 0) + number
            else:
                setattr(summed, name, getattr(summed, name) + part)
    return summed
