"""What is left to judge."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from judging.models import Query, Question, Study, Workload
from judging.pool import Item, Pool
from judging.versions import cached

DEALING_SETTINGS = ["overlap", "overlap_percent", "top_first"]


def overlap_of(study: Study, query_id: int, group: int) -> int:
    """How many judges an item is to have. Whether it is in the sample depends on no rank and no grade."""
    if study.overlap_percent >= 100:
        return study.overlap
    lot = int.from_bytes(hashlib.blake2b(b"%d %d" % (query_id, group), digest_size=8).digest()) % 100
    return study.overlap if lot < study.overlap_percent else 1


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
    top: int = 0  # open, and within the ranks that are judged first
    top_wanted: int = 0
    answered_top: dict[str, int] = field(default_factory=dict)
    to_rule: int = 0  # disputed, with a picture
    ruled: dict[str, int] = field(default_factory=dict)
    unable_to_rule: dict[str, int] = field(default_factory=dict)
    gold: int = 0

    @property
    def arriving(self) -> bool:
        return bool(self.pending or self.ungrouped)

    def left_for(self, member_id: int) -> int:
        return self.open - self.answered_open.get(str(member_id), 0)

    def top_left_for(self, member_id: int) -> int:
        return self.top - self.answered_top.get(str(member_id), 0)

    def to_rule_for(self, member_id: int) -> int:
        return self.to_rule - self.unable_to_rule.get(str(member_id), 0)


def _count(pool: Pool, study: Study) -> Work:
    work = Work(lists=len(pool.lists), results=sum(len(ranked.documents) for ranked in pool.lists.values()))
    work.ungrouped = int(pool.ungrouped)
    answered: list[int] = []
    answered_open: list[int] = []
    answered_top: list[int] = []
    ruled: list[int] = []
    unable_to_rule: list[int] = []
    for group, item in pool.items.items():
        answered += item.answers
        ruled += item.rulers
        if not item.listed:
            continue
        work.items += 1
        work.pictures += item.shown is not None
        work.pending += item.pending
        work.labelled += item.label.grade is not None
        work.disputed += item.label.disputed
        work.unviewable += item.label.grade is None and item.shown is None and not item.pending
        work.gold += item.gold is not None and item.shown is not None
        if item.label.disputed and item.shown is not None:
            work.to_rule += 1
            unable_to_rule += item.unable_to_rule
        if wanted := judgements_wanted(item, overlap_of(study, pool.query_id, group)):
            work.open += 1
            work.wanted += wanted
            answered_open += item.done_with
            if item.rank <= study.top_first:
                work.top += 1
                work.top_wanted += wanted
                answered_top += item.done_with
    work.answered, work.answered_open, work.answered_top, work.ruled, work.unable_to_rule = (
        {str(member_id): number for member_id, number in Counter(members).items()}
        for members in (answered, answered_open, answered_top, ruled, unable_to_rule)
    )
    return work


def workloads(question: Question) -> dict[int, Work]:
    """By query, in the study's order, without the excluded ones."""
    return works_of(question, question.study.queries.filter(excluded=""))


def works_of(question: Question, queries: QuerySet[Query]) -> dict[int, Work]:
    study = question.study
    versions = dict(queries.values_list("id", "version"))
    # Read after the versions, so that no count is stored under a newer version than its settings.
    study.refresh_from_db(fields=DEALING_SETTINGS)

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
