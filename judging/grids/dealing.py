"""Making a grid. Neither the choice of its items nor their order tells anything of rank."""

import math
import random
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from judging.grids.leases import LEASE
from judging.models import Document, Grid, Member, Question
from judging.pool import Item

shuffler = random.SystemRandom()

MOST_PAGES, MOST_SNIPPETS = 10, 30


def _all_pictures(items: Sequence[Item]) -> bool:
    return all(item.shown_pixels for item in items)


def size_limit(question: Question, items: Sequence[Item]) -> int:
    """Reading takes longer than looking, and a grid must be done well within its lease."""
    if _all_pictures(items):
        return question.study.grid_size
    most = MOST_SNIPPETS if question.subject == Question.Key.SNIPPET else MOST_PAGES
    return min(question.study.grid_size, most)


def even_part(items: Sequence[Item], most: int) -> list[Item]:
    """A random draw, of a size that leaves no tiny grid for last."""
    return shuffler.sample(items, math.ceil(len(items) / math.ceil(len(items) / most))) if items else []


def deal(
    member: Member,
    question: Question,
    purpose: str,
    query_id: int,
    items: Sequence[Item],
    *,
    checks: Sequence[Item] = (),
    lease: timedelta = LEASE,
) -> Grid:
    documents = [item.shown for item in (*items, *checks) if item.shown]
    shuffler.shuffle(documents)
    has_fingerprints = _all_pictures([*items, *checks]) and question.subject != Question.Key.PAGE_IMAGE
    by_look = question.study.look_alike and has_fingerprints
    return Grid.objects.create(
        member=member,
        question=question,
        purpose=purpose,
        query_id=query_id,
        documents=_look_alikes_together(documents) if by_look else documents,
        checks=[item.shown for item in checks],
        leased_until=timezone.now() + lease,
    )


def _look_alikes_together(documents: list[int]) -> list[int]:
    from engines.pictures.likeness import smooth_order

    prints = dict(Document.with_unready.filter(id__in=documents).values_list("id", "fingerprint"))
    return [documents[place] for place in smooth_order([bytes(prints[each] or b"") for each in documents])]
