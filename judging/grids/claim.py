"""Choosing a judge's next grid."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from judging.grids import hindsight, practice, shares
from judging.grids.agenda import Agenda
from judging.grids.dealing import deal, even_part, shuffler, size_limit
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
    member: Member, agenda: Agenda, *, skip: Collection[str] = (), ahead: bool = False
) -> Grid | None:
    """The judge's unfinished grid, else a new one.

    `skip` names grids that their page already holds. A grid asked for `ahead` is not yet to be shown.
    """
    if why_stopped(member, member.study):
        if not ahead and not member.failed_practice:
            shares.complete(member, early=True)
        return None
    lease = SHORT_LEASE if ahead else LEASE
    for own in _unfinished(member, agenda.chosen, skip):
        if _renew(own, member, lease):
            return own
    if practice.is_due(member, agenda.asked):
        return None if ahead else practice.next_grid(member, agenda.asked, skip)
    if member.failed_practice:
        return None
    works = {question: workloads(question) for question in agenda.asked}
    for question, query_id, depth in _turns(member, agenda, works):
        with transaction.atomic():
            lock_member(member)
            if meanwhile := _unfinished(member, agenda.chosen, skip):
                return meanwhile[0]
            room = shares.room_for(member)
            if room == 0 or _snippets_in_hand(member, agenda, question):
                break
            if grid := _deal(member, question, query_id, depth=depth, room=room, lease=lease):
                return grid
    if member.invitation_id and not ahead and not _unfinished(member, agenda.asked, ()):
        more_to_come = any(
            work.arriving or (question not in agenda.chosen and work.left_for(member.id))
            for question, by_query in works.items()
            for work in by_query.values()
        )
        shares.complete(member, early=not more_to_come)
    return None


def _unfinished(member: Member, questions: list[Question], skip: Collection[str]) -> list[Grid]:
    """The oldest first."""
    grids = [grid for question in questions for grid in unfinished(member, question, Purpose.JUDGING, skip)]
    return sorted((grid for grid in grids if not grid.query.excluded), key=lambda grid: grid.id)


def _snippets_in_hand(member: Member, agenda: Agenda, question: Question) -> bool:
    """No page is dealt, not even ahead, while some tab of theirs may still be grading its snippet."""
    snippets = agenda.snippets
    return snippets is not None and question != snippets and bool(_unfinished(member, [snippets], ()))


def _turns(
    member: Member, agenda: Agenda, works: dict[Question, dict[int, Work]]
) -> Iterator[tuple[Question, int, int | None]]:
    """One question after another. A query's pages wait for all its snippets, whoever holds them now.

    Snippets that arrive for a query whose pages the judge has begun come last, so others get there first.
    """
    snippets = agenda.snippets
    unread = {id_ for id_, work in works[snippets].items() if work.left_for(member.id)} if snippets else set()
    late = unread and unread & hindsight.queries_opened(member)
    stages = [
        (question, works[question].keys() - (late if question == snippets else unread))
        for question in agenda.chosen
    ]
    if snippets and late and snippets in agenda.chosen:
        stages.append((snippets, late))
    for question, query_ids in stages:
        if not _snippets_in_hand(member, agenda, question):
            due = {query_id: work for query_id, work in works[question].items() if query_id in query_ids}
            yield from ((question, *place) for place in _places_to_try(member, question, due))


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
def _renew(grid: Grid, member: Member, lease: timedelta) -> bool:
    """An abandoned grid is taken up again, unless some of it has gone to others meanwhile."""
    lock_query(grid.query_id)
    grid.refresh_from_db(fields=["leased_until", "finished_at"])
    if grid.finished_at:
        return False
    if grid.leased_until <= timezone.now() and not is_still_theirs(grid, member, grid.question):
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
    if question.key == Question.Key.SNIPPET:
        wanted = hindsight.not_better_left(member, query_id, wanted)
    if not wanted:
        return None
    most = size_limit(question, wanted)
    size = min(most, room or most)
    checks = shuffler.sample(offer.gold, min(len(offer.gold), study.gold_per_grid, size // 2))
    if checks and Query.objects.filter(id=query_id, practice=True).exists():
        checks = []
    items = even_part(wanted, most - len(checks))[: size - len(checks)]
    return deal(member, question, Purpose.JUDGING, query_id, items, checks=checks, lease=lease)
