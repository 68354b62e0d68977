"""Which of a query's items one judge may be given."""

from dataclasses import dataclass, field

from judging.compiled import compiled
from judging.grids.leases import holders, lock_query
from judging.models import Grid, Member, Purpose, Question
from judging.pool import Item, read_pool
from judging.workload import judgements_wanted, overlap_of

_key_of = compiled(lambda id_: Question.objects.filter(id=id_).values_list("key", flat=True))


@dataclass
class Offer:
    wanted: list[Item] = field(default_factory=list)  # in want of more judges than hold them now
    gold: list[Item] = field(default_factory=list)  # whose grade this judge does not know
    answered: set[int] = field(default_factory=set)  # documents


def offer_for(member: Member, question: Question, query_id: int, *, apart_from: int = 0) -> Offer:
    """Takes the query's lock. `apart_from` is a grid that is to count as not held."""
    lock_query(query_id)
    if _key_of(question.id) != [question.key]:
        return Offer()  # a new scale took its place while we waited for the lock
    pool = read_pool(question, query_id)
    held = holders(member, question, Purpose.JUDGING, pool, apart_from=apart_from)
    offer = Offer()
    for group, item in pool.items.items():
        held_by = held.get(group, set())
        if member.id in item.done_with:
            offer.answered |= item.documents
        elif member.id in held_by or item.shown is None:
            continue
        elif item.gold is not None:
            if member.id not in item.rulers:
                offer.gold.append(item)
        elif judgements_wanted(item, overlap_of(question.study, query_id, group)) > len(
            held_by.difference(item.answers)
        ):
            offer.wanted.append(item)
    return offer


def is_still_theirs(grid: Grid, member: Member, question: Question) -> bool:
    """Whether nothing of a grid whose lease has lapsed has gone to others."""
    offer = offer_for(member, question, grid.query_id, apart_from=grid.id)
    theirs = offer.answered.union(*(item.documents for item in (*offer.wanted, *offer.gold)))
    return theirs.issuperset(grid.documents)
