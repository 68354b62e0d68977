"""Every judge's answers, counted by what gold and the other judges say, and their grids' times.

Unlike the packed labels, these hold the judges who are left out, and "cannot judge".
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np
from django.db.models import Count
from numpy.typing import NDArray

from analytics.models import JudgeTallies
from analytics.packing import NO_LABEL
from judging.consensus import label_of
from judging.models import Grid, Judgement, Purpose, Question
from judging.pool import Pool
from judging.versions import cached

# `grid` is 0 for imported answers. `gold` and `others` are `NO_LABEL` where there is nothing to compare with.
TALLY = np.dtype(
    [
        *(("query", "<i8"), ("grid", "<i8"), ("judge", "<i8")),
        *(("answer", "i1"), ("gold", "i1"), ("others", "i1"), ("firm", "?"), ("split", "?")),
        *(("waiting", "?"), ("count", "<i4")),
    ]
)
TIMING = np.dtype(
    [("query", "<i8"), ("grid", "<i8"), ("judge", "<i8"), ("answers", "<i4"), ("seconds", "<f8")]
)
LAYOUT = (1, TALLY, TIMING)  # raise the number when `_pack` changes in meaning alone
QUERIES_AT_ONCE = 100


class Mark(NamedTuple):
    """One judge's answer for one item."""

    group: int
    judge: int
    answer: int
    gold: int
    others: int  # the label that the other counted judges would give, unless they are split
    firm: bool  # those who gave that very grade outnumber the rest by two or more
    split: bool  # there are several others, and they are not firm
    waiting: bool = False  # in a grid that is not finished, and so compared with nothing


@dataclass(frozen=True)
class Tallies:
    answers: NDArray[np.void]  # of `TALLY`
    grids: NDArray[np.void]  # of `TIMING`: the judging grids with answers. `seconds` is NaN if unfinished


class Dealt(NamedTuple):
    id: int
    judge: int
    documents: list[int]
    answers: int
    seconds: float


def marks_in(pool: Pool) -> Iterator[Mark]:
    for group, item in pool.items.items():
        grades = tuple(sorted(grade for judge, grade in item.votes.items() if judge not in item.unfinished))
        gold = item.gold
        for judge, answer in item.answers.items():
            if judge in item.unfinished:
                yield Mark(group, judge, answer, NO_LABEL, NO_LABEL, False, False, waiting=True)
                continue
            # Those who set the gold grade, or may have seen it, are not tested by it.
            own_gold = NO_LABEL if gold is None or judge in item.rulers or judge in item.unblinded else gold
            yield Mark(group, judge, answer, own_gold, *_without(grades, item.votes.get(judge)))


@lru_cache(maxsize=10_000)
def _without(grades: tuple[int, ...], own: int | None) -> tuple[int, bool, bool]:
    others = list(grades)
    if own is not None:
        others.remove(own)
    label = label_of(others, ())
    if label.grade is None or label.disputed:
        return NO_LABEL, False, label.disputed
    firm = 2 * others.count(label.grade) - len(others) >= 2
    return label.grade, firm, len(others) > 1 and not firm


def _seconds(measured: float | None, created: datetime, finished: datetime | None, lease: datetime) -> float:
    # A grid that was closed after its lease ran out was abandoned, and its end says nothing of the judge.
    if finished is None or (measured is None and finished > lease):
        return nan
    return (finished - created).total_seconds() if measured is None else measured


def _read_grids(question: Question, query_ids: list[int]) -> dict[int, list[Dealt]]:
    grids = Grid.objects.filter(query__in=query_ids, question=question, purpose=Purpose.JUDGING)
    answered = Judgement.with_unready.filter(grid__in=grids, answer__isnull=False)
    answers = dict(answered.values("grid").annotate(number=Count("id")).values_list("grid", "number"))
    dealt = defaultdict(list)
    for id_, query_id, judge, documents, measured, created, finished, lease in grids.order_by(
        "id"
    ).values_list(
        "id", "query", "member", "documents", "seconds", "created_at", "finished_at", "leased_until"
    ):
        if id_ in answers:
            seconds = _seconds(measured, created, finished, lease)
            dealt[query_id].append(Dealt(id_, judge, documents, answers[id_], seconds))
    return {query_id: dealt[query_id] for query_id in query_ids}


def _pack(pool: Pool, grids: list[Dealt]) -> bytes:
    grid_of = {
        (grid.judge, pool.groups.get(document)): grid.id for grid in grids for document in grid.documents
    }
    counts = Counter((grid_of.get((mark.judge, mark.group), 0), *mark[1:]) for mark in marks_in(pool))
    answers = np.array([(pool.query_id, *key, number) for key, number in counts.items()], TALLY).tobytes()
    timings = [(pool.query_id, grid.id, grid.judge, grid.answers, grid.seconds) for grid in grids]
    return len(answers).to_bytes(4) + answers + np.array(timings, TIMING).tobytes()


def load_tallies(question: Question) -> Tallies:
    """Without the excluded queries."""
    versions = dict(question.study.queries.filter(excluded="").values_list("id", "version"))
    ids = sorted(versions)
    grids: dict[int, list[Dealt]] = {}

    def build(pool: Pool) -> bytes:
        nonlocal grids
        if pool.query_id not in grids:
            first = bisect_left(ids, pool.query_id)
            grids = _read_grids(question, ids[first : first + QUERIES_AT_ONCE])
        return _pack(pool, grids[pool.query_id])

    packed = cached(JudgeTallies, question, versions, build, LAYOUT)
    parts = [(packed[id_], 4 + int.from_bytes(packed[id_][:4])) for id_ in ids]
    return Tallies(
        np.frombuffer(b"".join(data[4:end] for data, end in parts), TALLY),
        np.frombuffer(b"".join(data[end:] for data, end in parts), TIMING),
    )
