"""What is left to judge."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from judging.compiled import compiled
from judging.models import Query, Question, Study, Workload
from judging.origins import lots_of
from judging.pool import Item, Pool
from judging.recent import Recent
from judging.versions import cached

DEALING_SETTINGS = ["overlap", "overlap_percent", "top_first"]


def overlap_of(study: Study, query_id: int, group: int) -> int:
    """How many judges an item is to have. Whether it is in the sample depends on no rank and no grade."""
    if study.overlap_percent >= 100:
        return study.overlap
    queries, documents = lots_of(study)
    query_id, group = queries.of(query_id), -documents.of(-group) if group < 0 else group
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
        work.unviewable += (
            item.label.grade is None and item.shown is None and not item.pending and not item.blank
        )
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


_versions = compiled(lambda study: Query.objects.filter(study=study).values_list("id", "version", "excluded"))
_settings = compiled(lambda id_: Study.objects.filter(id=id_).only(*DEALING_SETTINGS))
_remembered: Recent[dict[int, dict[int, tuple[int, Work]]]] = Recent()  # by question, then query


def workloads(question: Question, *, excluded_too: bool = False) -> dict[int, Work]:
    """By query, in the study's order. They are shared between threads, so leave them as they are."""
    rows = _versions(question.study_id)
    versions = {query_id: version for query_id, version, excluded in rows if excluded_too or not excluded}
    key = (question.study_id, question.study.created_at)
    known = _remembered.get(key, {}).get(question.id, {})
    if stale := {
        id_: version for id_, version in versions.items() if id_ not in known or known[id_][0] != version
    }:
        # Read after the versions, so that no count is stored under a newer version than its settings.
        (study,) = _settings(question.study_id)
        for name in DEALING_SETTINGS:
            setattr(question.study, name, getattr(study, name))

        def build(pool: Pool) -> bytes:
            work = _count(pool, study)
            return json.dumps([getattr(work, name) for name in Work.__slots__]).encode()

        stored = cached(Workload, question, stale, build, Work.__slots__)
        known = known | {id_: (version, Work(*json.loads(stored[id_]))) for id_, version in stale.items()}
        _remembered.keep(key, _remembered.get(key, {}) | {question.id: known})
    return {query_id: known[query_id][1] for query_id in versions}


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
