"""Every list that each query ever had, packed like its current ones and cached by its version."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models.fields.json import KT

from analytics.labels import StudyLabels
from analytics.models import PackedHistory
from analytics.packing import LAYOUT, QueryLabels, pack, unpack
from judging import bulk
from judging.compiled import compiled
from judging.consensus import Label
from judging.models import Capture, Document, Question, Result
from judging.pool import GROUP, SCREEN_DEPTH, Pool, RankedList
from judging.recent import Recent
from judging.versions import cached

QUERIES_AT_ONCE = 20
Key = Question.Key


class Kept(NamedTuple):
    """A capture."""

    id: int
    engine: int
    run: int | None
    at: float
    failed: bool
    sent: str  # the query's text at the time, if a run asked
    length: int


class QueryHistory(NamedTuple):
    captures: list[Kept]  # oldest first
    pooled: int  # items from this number on are in no current list, and nobody was asked about them
    labels: QueryLabels  # of the successful captures, with their ids in place of engines'
    last_cut: dict[tuple[tuple[int, int], ...], QueryLabels]  # a live page asks for the same lists again


_remembered: Recent[dict[int, tuple[int, QueryHistory]]] = Recent()


def load_history(today: StudyLabels) -> list[QueryHistory]:
    """For each of the study's queries."""
    question, versions = today.question, today.versions
    key = (question.id, question.study.created_at, question.scale)
    known = _remembered.get(key, {})
    stale = {
        id_: version for id_, version in versions.items() if id_ not in known or known[id_][0] != version
    }
    if stale:
        packed = cached(PackedHistory, question, stale, _Packer(question, stale).pack, (LAYOUT, Kept._fields))
        known = {
            id_: (versions[id_], _unpack(packed[id_])) if id_ in stale else known[id_] for id_ in versions
        }
        _remembered.keep(key, known)
    return [known[query.id][1] for query in today.queries]


def _unpack(data: bytes) -> QueryHistory:
    head, _, arrays = data.partition(b"\0")
    pooled, captures = json.loads(head)
    return QueryHistory([Kept(*each) for each in captures], pooled, unpack(arrays), {})


_captures = compiled(
    lambda ids, screens: (
        Capture.objects.filter(query__in=ids, engine__screens=screens)
        .annotate(sent=KT("settings__query_text"))
        .order_by("id")
        .values_list("query", "id", "engine", "run", "captured_at", "error", "sent", "length")
    )
)
_results = compiled(
    lambda captures: Result.objects.filter(capture__in=captures).values_list(
        "capture",
        "rank",
        "document",
        GROUP,
        "document__status",
        "snippet_document",
        "snippet_document__status",
    ),
    plain=True,
)


class _Packer:
    """Pools arrive one at a time, so the earlier lists of the next few are read ahead."""

    def __init__(self, question: Question, versions: dict[int, int]) -> None:
        self.question = question
        stored = PackedHistory.objects.filter(question=question).values_list("query", "version")
        self.coming = sorted(dict(versions.items() - set(stored) if len(versions) > 1 else ()))
        self.captures: dict[int, list[Kept]] = {}
        self.results: dict[int, list[Any]] = {}

    def pack(self, pool: Pool) -> bytes:
        current = {ranked.capture_id: ranked for ranked in pool.lists.values()}
        if pool.query_id not in self.captures:
            after = bisect_right(self.coming, pool.query_id)
            self._read([pool.query_id, *self.coming[after : after + QUERIES_AT_ONCE]])
        captures, pooled = self.captures[pool.query_id], len(pool.items)
        listed = [each for each in captures if not each.failed]
        # A list that was replaced between the two readings is in neither.
        self._read_results(
            [each.id for each in listed if each.id not in current and each.id not in self.results]
        )
        pool.lists = {each.id: current.get(each.id) or self._placed(pool, each) for each in listed}
        head = json.dumps([pooled, captures]).encode()
        return head + b"\0" + pack(pool, self.question.scale.values, self.question.study)

    def _read(self, query_ids: list[int]) -> None:
        self.captures, self.results = {query_id: [] for query_id in query_ids}, {}
        by_engine = defaultdict(list)
        screens = self.question.subject == Key.SCREEN
        for query_id, id_, engine, run, at, error, sent, length in _captures(query_ids, screens):
            length = min(length, SCREEN_DEPTH) if screens else length
            self.captures[query_id].append(
                Kept(id_, engine, run, at.timestamp(), bool(error), sent or "", length)
            )
            if not error:
                by_engine[query_id, engine].append(id_)
        self._read_results([id_ for ids in by_engine.values() for id_ in ids[:-1]])

    def _read_results(self, capture_ids: Sequence[int]) -> None:
        for ids in bulk.chunks(capture_ids, 5000):
            self.results |= {id_: [] for id_ in ids}
            for row in _results(ids):
                self.results[row[0]].append(row)

    def _placed(self, pool: Pool, capture: Kept) -> RankedList:
        """An earlier list's documents join the items that they duplicate, and so get their labels."""
        ranked = RankedList(capture.id, [None] * capture.length)
        of_snippets = self.question.subject == Key.SNIPPET
        for _, rank, document, group, status, snippet, snippet_status in self.results[capture.id]:
            if rank > capture.length:
                continue
            if of_snippets and snippet is not None:
                item = pool.place_at(ranked, rank, snippet, -snippet)
                if snippet_status != Document.Status.OK and item.label.grade is None:
                    item.label, item.early = Label(self.question.scale.lowest.value), False
            else:
                pool.place_at(ranked, rank, document, group).pending |= status == Document.Status.PENDING
        return ranked
