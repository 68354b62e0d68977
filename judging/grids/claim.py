"""Choosing a judge's next grid."""

import math
import random
from collections import Counter
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from judging.models import Grid, Member, Purpose, Query, Question
from judging.pool import Item, read_pool
from judging.workload import judgements_wanted, overlap_of, workloads

# How long a grid stays a judge's own after their last save.
LEASE = timedelta(minutes=30)

shuffler = random.SystemRandom()


def open_grids(question: Question) -> QuerySet[Grid]:
    return Grid.objects.filter(question=question, purpose=Purpose.JUDGING, finished_at=None)


def next_grid(member: Member, question: Question, *, skip: Collection[str] = ()) -> Grid | None:
    """The judge's unfinished grid, else a new one. `skip` names grids that their page already holds."""
    if question.study.finished or not member.counted:
        return None
    for own in _unfinished(member, question, skip):
        if own.leased_until > timezone.now() or _renew(own, question):
            return own
    for query_id in _queries_to_try(member, question):
        with transaction.atomic():
            # Two tabs that ask at once must get the same grid.
            Member.with_unready.select_for_update(no_key=True).get(id=member.id)
            if grid := _unfinished(member, question, skip).first() or _deal(member, question, query_id):
                return grid
    return None


def _unfinished(member: Member, question: Question, skip: Collection[str]) -> QuerySet[Grid]:
    grids = open_grids(question).filter(member=member, query__excluded="").exclude(key__in=skip)
    return grids.select_related("query").order_by("id")


def _queries_to_try(member: Member, question: Question) -> list[int]:
    leased: Counter[int] = Counter()
    live = open_grids(question).filter(leased_until__gt=timezone.now())
    for query_id, documents in live.values_list("query", "documents"):
        leased[query_id] += len(documents)
    works = workloads(question)
    # A query waits for all its pictures: the first to arrive are its top ranks, and may have copies.
    ready = [query_id for query_id, work in works.items() if work.left_for(member.id) and not work.arriving]

    def priority(query_id: int) -> tuple[bool, bool]:
        work = works[query_id]
        probably_taken, only_disputes = leased[query_id] >= work.wanted, work.open <= work.disputed
        return probably_taken, only_disputes

    return sorted(ready, key=priority)


def _free_items(member: Member, question: Question, query_id: int) -> tuple[list[Item], set[int]]:
    """Under the query's lock: the items that this judge may take, and the documents they have answered."""
    Query.with_unready.select_for_update(no_key=True).get(id=query_id)
    pool = read_pool(question, query_id)
    holders: dict[int, set[int]] = {}
    live = open_grids(question).filter(query=query_id, leased_until__gt=timezone.now())
    for holder, documents in live.values_list("member", "documents"):
        for document_id in documents:
            if document_id in pool.groups and holder not in pool.item_of(document_id).answers:
                holders.setdefault(pool.groups[document_id], set()).add(holder)
    free, answered = [], set()
    for group, item in pool.items.items():
        held_by = holders.get(group, ())
        if member.id in item.answers:
            answered |= item.documents
        elif member.id not in held_by and judgements_wanted(
            item, overlap_of(question.study, query_id, group)
        ) > len(held_by):
            free.append(item)
    return free, answered


@transaction.atomic
def _renew(grid: Grid, question: Question) -> bool:
    """Take an abandoned grid up again, unless some of it has gone to others meanwhile."""
    free, answered = _free_items(grid.member, question, grid.query_id)
    now = timezone.now()
    grid.refresh_from_db(fields=["leased_until"])
    if grid.leased_until > now or answered.union(*(item.documents for item in free)) >= set(grid.documents):
        Grid.objects.filter(id=grid.id).update(leased_until=now + LEASE)
        return True
    Grid.objects.filter(id=grid.id).update(finished_at=now)
    return False


def _deal(member: Member, question: Question, query_id: int) -> Grid | None:
    free, _ = _free_items(member, question, query_id)
    if not free:
        return None
    # Even parts, drawn at random: neither the order nor the choice of items tells anything of rank.
    size = math.ceil(len(free) / math.ceil(len(free) / question.study.grid_size))
    return Grid.objects.create(
        member=member,
        question=question,
        query_id=query_id,
        documents=[item.shown for item in shuffler.sample(free, size)],
        leased_until=timezone.now() + LEASE,
    )
