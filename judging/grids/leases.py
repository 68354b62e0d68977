"""Who holds which items. A grid is its judge's own for a while after they last touched it."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Func, IntegerField, Q, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from judging.compiled import compiled
from judging.models import Grid, Member, Purpose, Query, Question
from judging.pool import Pool

LEASE = timedelta(minutes=30)
# For a grid that a page fetched ahead. The page renews it, so a closed one soon frees the items.
SHORT_LEASE = timedelta(minutes=2)


def open_grids(question: Question, purpose: str) -> QuerySet[Grid]:
    return Grid.objects.filter(question=question, purpose=purpose, finished_at=None)


_unfinished = compiled(
    lambda member, question, purpose: (
        open_grids(question, purpose).filter(member=member).select_related("query").order_by("id")
    )
)


def unfinished(member: Member, question: Question, purpose: str, skip: Collection[str] = ()) -> list[Grid]:
    grids = [grid for grid in _unfinished(member.id, question.id, purpose) if grid.key not in skip]
    for grid in grids:
        grid.question = question
    return grids


class _Length(Func):
    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length")


_held_sizes = compiled(
    lambda question, now: (
        open_grids(question, Purpose.JUDGING)
        .filter(leased_until__gt=now)
        .values_list("query", "member", _Length("documents"))
    )
)
_held = compiled(
    lambda question, purpose, query, asker, now: (
        open_grids(question, purpose)
        .filter(Q(leased_until__gt=now) | Q(member=asker), query=query)
        .values_list("id", "member", "documents")
    )
)


def held_sizes(question: Question) -> list[tuple[int, int, int]]:
    """The query, judge and number of items of each grid whose lease is running."""
    return _held_sizes(question.id, timezone.now())


_member_lock = compiled(
    lambda id_: Member.with_unready.select_for_update(no_key=True).filter(id=id_).values_list("id")
)
_query_lock = compiled(
    lambda id_: Query.with_unready.select_for_update(no_key=True).filter(id=id_).values_list("id")
)


def lock_member(member: Member) -> None:
    """So that two tabs that ask at once get the same grid. Take it before the query's."""
    _member_lock(member.id)


def lock_query(query_id: int) -> None:
    _query_lock(query_id)


def holders(
    asker: Member, question: Question, purpose: str, pool: Pool, *, apart_from: int = 0
) -> dict[int, set[int]]:
    """By group. The asker's own grids count even when their time is up, since their page still shows them."""
    held: dict[int, set[int]] = {}
    for grid_id, holder, documents in _held(question.id, purpose, pool.query_id, asker.id, timezone.now()):
        for document_id in () if grid_id == apart_from else documents:
            if document_id in pool.groups:
                held.setdefault(pool.groups[document_id], set()).add(holder)
    return held


def extend(grid: Grid, lease: timedelta) -> None:
    Grid.objects.filter(id=grid.id).update(
        leased_until=Greatest("leased_until", Value(timezone.now() + lease))
    )


def abandon(grid: Grid) -> None:
    Grid.objects.filter(id=grid.id, finished_at=None).update(finished_at=timezone.now(), abandoned=True)
