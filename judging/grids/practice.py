"""The practice round: the practice queries' gold items, of every question, with feedback after each grid."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engines.refusal import Refusal
from judging.compiled import compiled
from judging.grids.dealing import deal, even_part, size_limit
from judging.grids.leases import lock_member, lock_query, open_grids, unfinished
from judging.grids.rulings import gold_remarks
from judging.grids.shares import answers_given
from judging.log import log
from judging.models import Grid, Judgement, Member, Purpose, Query, Question
from judging.pool import Item, Pool, read_pool, read_pools
from judging.scales import CANNOT
from judging.studies import asked_questions

Pools = list[tuple[Question, Pool]]


@dataclass(frozen=True)
class Marked:
    answer: int
    correct: int
    note: str


@dataclass(frozen=True)
class Feedback:
    items: dict[str, Marked]
    outcome: Literal["more", "passed", "failed"]


_practice_queries = compiled(
    lambda study: Query.objects.filter(study=study, practice=True).values_list("id", flat=True)
)


def _pools(questions: list[Question]) -> Pools:
    """Excluded queries too: one may be kept for practice alone."""
    query_ids = _practice_queries(questions[0].study_id)
    if not query_ids:
        return []
    return [(question, pool) for question in questions for pool in read_pools(question, query_ids)]


def _to_practise(member: Member, pool: Pool) -> list[Item]:
    return [
        item
        for item in pool.items.values()
        if item.gold is not None and item.shown and member.id not in item.done_with
    ]


def is_due(member: Member, questions: list[Question]) -> bool:
    """Whether they must practise before they judge. Once they have, this decides `member.qualified`."""
    if member.researches or member.qualified is not None:
        return False
    pools = _pools(questions)
    if not pools:
        return False
    grids = member.grids.filter(question__in=questions, purpose=Purpose.PRACTICE)
    if not grids.exists() and answers_given(member):
        return False  # they began before there was a practice round
    if _is_unready(pools):
        return True
    # Before the answers are read, so that no later save can change the score.
    grids.filter(finished_at__isnull=False, scored_at=None).update(scored_at=timezone.now())
    if grids.filter(finished_at=None).exists() or any(_to_practise(member, pool) for _, pool in pools):
        return True
    _qualify(member, pools)
    return False


def _is_unready(pools: Pools) -> bool:
    """Nobody is to pass or fail on part of the round: its pictures are arriving, or its gold is being set."""
    if any(item.pending and item.gold is not None for _, pool in pools for item in pool.items.values()):
        return True
    in_hand = Q(query__practice=True, leased_until__gt=timezone.now())
    return any(open_grids(question, Purpose.GOLD).filter(in_hand).exists() for question in dict(pools))


@transaction.atomic
def _qualify(member: Member, pools: Pools) -> None:
    results = [
        answer == pool.item_of(document).gold
        for question, pool in pools
        for document, answer in Judgement.objects.filter(
            question=question,
            query=pool.query_id,
            member=member,
            purpose=Purpose.PRACTICE,
            answer__isnull=False,
        )
        .exclude(batch__isnull=False, grid__isnull=False, answer=CANNOT)  # voided by a change of scale
        .values_list("document", "answer")
        if document in pool.groups and pool.item_of(document).gold is not None
    ]
    if results:
        right, total = sum(results), len(results)
        member.qualified = 100 * right >= member.study.pass_percent * total
        if Member.objects.filter(id=member.id, qualified=None).update(qualified=member.qualified):
            log(member.study_id, member, "practice ended", right=right, of=total, passed=member.qualified)


@transaction.atomic
def next_grid(member: Member, questions: list[Question], skip: Collection[str]) -> Grid | None:
    lock_member(member)
    for question in questions:
        for own in unfinished(member, question, Purpose.PRACTICE):
            return None if own.key in skip else own
    pools = _pools(questions)
    for question, pool in [] if _is_unready(pools) else pools:
        if items := _to_practise(member, pool):
            items = even_part(items, size_limit(question, items))
            return deal(member, question, Purpose.PRACTICE, pool.query_id, items)
    return None


def feedback(grid: Grid) -> Feedback:
    """Freezes the grid. It tells only of the items that were answered, since the rest come again."""
    if grid.purpose != Purpose.PRACTICE or grid.finished_at is None:
        raise Refusal("Only a finished practice grid has feedback.")
    with transaction.atomic():
        lock_query(grid.query_id)
        Grid.objects.filter(id=grid.id, scored_at=None).update(scored_at=timezone.now())
    pool = read_pool(grid.question, grid.query_id)
    answers = dict(grid.judgements.values_list("document", "answer"))
    remarks = gold_remarks(grid, pool)
    items = {}
    for item_id, document in zip(grid.item_ids(), grid.documents, strict=True):
        answer = answers.get(document)
        if (
            answer is not None
            and document in pool.groups
            and (gold := pool.item_of(document).gold) is not None
        ):
            note = remarks[document].note if document in remarks else ""
            items[item_id] = Marked(answer, gold, note)
    if is_due(grid.member, asked_questions(grid.question.study)):
        return Feedback(items, "more")
    return Feedback(items, "failed" if grid.member.failed_practice else "passed")
