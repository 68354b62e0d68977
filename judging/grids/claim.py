"""Choosing a judge's next grid."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from judging.grids import practice, shares
from judging.grids.dealing import deal, even_part, shuffler
from judging.grids.leases import (
    LEASE,
    SHORT_LEASE,
    abandon,
    extend,
    held_sizes,
    lock_member,
    lock_query,
    unfinished,
)
from judging.grids.offer import is_still_theirs, offer_for
from judging.grids.progress import why_stopped
from judging.models import Grid, Member, Purpose, Query, Question
from judging.workload import Work, workloads


def next_grid(
    member: Member, question: Question, *, skip: Collection[str] = (), ahead: bool = False
) -> Grid | None:
    """The judge's unfinished grid, else a new one.

    `skip` names grids that their page already holds. A grid asked for `ahead` is not yet to be shown.
    """
    if why_stopped(member, question.study):
        if not ahead and not member.failed_practice:
            shares.complete(member, early=True)
        return None
    lease = SHORT_LEASE if ahead else LEASE
    for own in _unfinished(member, question, skip):
        if _renew(own, member, question, lease):
            return own
    if practice.is_due(member, question):
        return None if ahead else practice.next_grid(member, question, skip)
    if member.failed_practice:
        return None
    works = workloads(question)
    for query_id, depth in _places_to_try(member, question, works):
        with transaction.atomic():
            lock_member(member)
            if meanwhile := _unfinished(member, question, skip):
                return meanwhile[0]
            room = shares.room_for(member)
            if room == 0:
                break
            if grid := _deal(member, question, query_id, depth=depth, room=room, lease=lease):
                return grid
    if member.invitation_id and not ahead and not _unfinished(member, question, ()):
        shares.complete(member, early=not any(work.arriving for work in works.values()))
    return None


def _unfinished(member: Member, question: Question, skip: Collection[str]) -> list[Grid]:
    return [grid for grid in unfinished(member, question, Purpose.JUDGING, skip) if not grid.query.excluded]


def _places_to_try(
    member: Member, question: Question, works: dict[int, Work]
) -> Iterator[tuple[int, int | None]]:
    """Queries, each with the depth to deal from: all the top ranks come before any other."""
    leased: Counter[int] = Counter()
    own: Counter[int] = Counter()
    for query_id, holder, size in held_sizes(question):
        leased[query_id] += size
        own[query_id] += size if holder == member.id else 0
    # A query waits for all its pictures: the first to arrive are its top ranks, and may have copies.
    ready = [query_id for query_id, work in works.items() if work.left_for(member.id) and not work.arriving]

    def priority(query_id: int) -> tuple[bool, bool]:
        work = works[query_id]
        probably_taken = leased[query_id] >= work.wanted or own[query_id] >= work.left_for(member.id)
        return probably_taken, work.open <= work.disputed

    def top_probably_taken(query_id: int) -> bool:
        work = works[query_id]
        return leased[query_id] >= work.top_wanted or own[query_id] >= work.top_left_for(member.id)

    ready.sort(key=priority)
    tops = [query_id for query_id in ready if works[query_id].top_left_for(member.id)]
    for query_id in sorted(tops, key=top_probably_taken):
        yield query_id, question.study.top_first
    for query_id in ready:
        yield query_id, None


@transaction.atomic
def _renew(grid: Grid, member: Member, question: Question, lease: timedelta) -> bool:
    """An abandoned grid is taken up again, unless some of it has gone to others meanwhile."""
    lock_query(grid.query_id)
    grid.refresh_from_db(fields=["leased_until", "finished_at"])
    if grid.finished_at:
        return False
    if grid.leased_until <= timezone.now() and not is_still_theirs(grid, member, question):
        abandon(grid)
        return False
    extend(grid, lease)
    return True


def _deal(
    member: Member,
    question: Question,
    query_id: int,
    *,
    depth: int | None,
    room: int | None,
    lease: timedelta,
) -> Grid | None:
    study = question.study
    offer = offer_for(member, question, query_id)
    wanted = [item for item in offer.wanted if depth is None or item.rank <= depth]
    if not wanted:
        return None
    size = min(study.grid_size, room or study.grid_size)
    checks = shuffler.sample(offer.gold, min(len(offer.gold), study.gold_per_grid, size // 2))
    if checks and Query.objects.filter(id=query_id, practice=True).exists():
        checks = []
    items = even_part(wanted, study.grid_size - len(checks))[: size - len(checks)]
    return deal(member, question, Purpose.JUDGING, query_id, items, checks=checks, lease=lease)
