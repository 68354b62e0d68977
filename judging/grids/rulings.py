"""Grids in which a researcher's grade outranks the judges': settling disputes, and setting gold."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging.grids.dealing import deal, even_part, shuffler, size_limit
from judging.grids.leases import (
    LEASE,
    abandon,
    extend,
    holders,
    lock_member,
    lock_query,
    unfinished,
)
from judging.models import RULINGS, Grid, Judgement, Member, Purpose, Question, Remark
from judging.pool import Item, Pool, read_pool
from judging.queries import mark_unblinded
from judging.scales import CANNOT
from judging.workload import workloads


def ruling_of(item: Item, purpose: str) -> int | None:
    if purpose == Purpose.GOLD:
        return item.gold
    return item.label.grade if item.label.adjudicated and item.gold is None else None


def next_grid(
    member: Member, question: Question, purpose: str, *, query_id: int | None, skip: Collection[str]
) -> Grid | None:
    """Without a query, the next disputes. With one, its rulings so far and more items to rule on."""
    if query_id is None and purpose == Purpose.GOLD:
        raise Refusal("Gold is set one query at a time. Name it with `query`.")
    query_ids = _disputed_queries(member, question) if query_id is None else [query_id]
    with transaction.atomic():
        lock_member(member)
        for grid in unfinished(member, question, purpose, skip):
            if grid.leased_until <= timezone.now():
                abandon(grid)  # what is open may have changed since, and its marks already count
            elif query_id in (None, grid.query_id):
                extend(grid, LEASE)
                return grid
    for each in query_ids:
        with transaction.atomic():
            lock_query(each)
            pool = read_pool(question, each)
            items = (
                _disputes(member, question, pool) if query_id is None else _to_review(question, purpose, pool)
            )
            if items:
                if purpose == Purpose.ADJUDICATION or any(item.rulers - {member.id} for item in items):
                    mark_unblinded(member, [each])
                plain = [item for item in items if not item.gold_documents]
                gilded = [item for item in items if item.gold_documents]
                return deal(member, question, purpose, each, plain, checks=gilded)
    return None


def _disputed_queries(member: Member, question: Question) -> list[int]:
    """Those that they have had last come last, so that disputes they leave open do not block the rest."""
    grids = member.grids.filter(question=question, purpose=Purpose.ADJUDICATION)
    last_had = dict(grids.values_list("query").annotate(last=Max("id")))
    disputed = [query_id for query_id, work in workloads(question).items() if work.to_rule_for(member.id)]
    return sorted(disputed, key=lambda query_id: last_had.get(query_id, 0))


def _disputes(member: Member, question: Question, pool: Pool) -> list[Item]:
    held = holders(member, question, Purpose.ADJUDICATION, pool)
    items = [
        item
        for group, item in pool.items.items()
        if item.label.disputed and item.shown and group not in held and member.id not in item.unable_to_rule
    ]
    return even_part(items, size_limit(question, items))


def _to_review(question: Question, purpose: str, pool: Pool) -> list[Item]:
    ruled, others = [], []
    for item in pool.items.values():
        if item.shown is None:
            continue
        if ruling_of(item, purpose) is not None:
            ruled.append(item)
        elif purpose == Purpose.GOLD or item.label.disputed or (item.gold is None and item.is_contested):
            others.append(item)
    return ruled + shuffler.sample(others, min(len(others), size_limit(question, others)))


def withdraw_earlier(grid: Grid, changed: Mapping[int, int | None], *, done: bool) -> dict[int, int | None]:
    """Under the query's lock, after a save. Returns the withdrawn grades, by judgement.

    Only rulings from before the grid was dealt can go, so that a late save ends no newer one. Clearing a tile
    withdraws the ruling that it showed. A grade withdraws those that contradict it, on duplicates too, but
    not until the grid is finished: up to then, undoing a stray mark must bring everything back.
    """
    pool = read_pool(grid.question, grid.query_id)
    rulings = _standing(grid)
    finished = Grid.objects.filter(id=grid.id, finished_at__isnull=False, abandoned=False).exists()
    final = changed if finished else {}
    if done and not finished:
        final = dict(rulings.filter(grid=grid).values_list("document", "answer"))
    grades = {
        pool.groups.get(document): grade for document, grade in final.items() if grade not in (None, CANNOT)
    }
    cleared = {pool.groups.get(document) for document, grade in changed.items() if grade is None}
    earlier = rulings.filter(judged_at__lt=grid.created_at).values_list("id", "document", "purpose", "answer")
    # An adjudication ends gold only where that gold was part of the dispute as it was dealt.
    gilded = {pool.groups.get(document) for document in grid.checks}
    withdrawn = {}
    for judgement_id, document, purpose, answer in earlier:
        group = pool.groups.get(document)
        if group is not None and (purpose != Purpose.GOLD or grid.purpose == Purpose.GOLD or group in gilded):
            was_shown = purpose == grid.purpose and ruling_of(pool.items[group], purpose) is not None
            if grades.get(group, answer) != answer or (group in cleared and was_shown):
                withdrawn[judgement_id] = answer
    Judgement.with_unready.filter(id__in=list(withdrawn)).update(answer=None)
    return withdrawn


def ruled_since(grid: Grid, pool: Pool) -> set[int]:
    """The documents on whose items a ruling was made elsewhere after this grid was dealt."""
    newer = _standing(grid).filter(judged_at__gt=grid.created_at).exclude(grid=grid)
    ruled = pool.groups.keys() & newer.values_list("document", flat=True)
    return {each for document in ruled for each in pool.item_of(document).documents}


def _standing(grid: Grid) -> QuerySet[Judgement]:
    return Judgement.objects.filter(
        question=grid.question_id, query=grid.query_id, purpose__in=RULINGS, answer__gt=CANNOT
    )


def remarks_beside(grid: Grid, purpose: str) -> QuerySet[Remark]:
    """Those on its query and question, on earlier scales too."""
    return Remark.objects.filter(
        grid__query=grid.query_id,
        grid__purpose=purpose,
        grid__question__key__startswith=grid.question.subject,
    )


def gold_remarks(grid: Grid, pool: Pool) -> dict[int, Remark]:
    """By document: the latest that any researcher said of its item in a gold grid."""
    remarks = remarks_beside(grid, Purpose.GOLD)
    return {
        document: remark
        for remark in remarks.order_by("made_at", "id")
        if remark.document_id in pool.groups
        for document in pool.item_of(remark.document_id).documents
    }
