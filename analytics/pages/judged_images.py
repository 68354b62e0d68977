"""The images behind a count, a page at a time, with every judge's answer."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from django.http import HttpRequest
from numpy.typing import ArrayLike

from analytics.pages.queries import describe_votes
from judging.models import Member, Question
from judging.pages.rendering import page_of
from judging.pool import Item, Pool, read_pools
from judging.queries import mark_unblinded

IMAGES_PER_PAGE = 48


def judged_images(
    request: HttpRequest,
    viewer: Member,
    question: Question,
    query_ids: ArrayLike,
    items_in: Callable[[Pool], Iterable[Item]],
) -> dict[str, Any]:
    """`query_ids` has an entry for each item that `items_in` finds, so only this page's pools are read."""
    ids = np.sort(np.asarray(query_ids, dtype=np.int64))
    page = page_of(request, range(len(ids)), IMAGES_PER_PAGE)
    wanted: dict[int, list[int]] = {}
    for position in page:
        query_id = int(ids[position])
        wanted.setdefault(query_id, []).append(position - int(np.searchsorted(ids, query_id)))
    study = question.study
    queries, members = study.queries.in_bulk(wanted), study.members.in_bulk()
    found = []
    for pool in read_pools(question, [query_id for query_id in wanted if query_id in queries]):
        numbers = wanted[pool.query_id]
        items: Sequence[Item] = list(items_in(pool))[numbers[0] : numbers[-1] + 1]
        found += [(queries[pool.query_id], item) for item in items]
    mark_unblinded(viewer, list({query.id for query, _ in found}))
    documents = study.documents.defer("fingerprint").in_bulk(
        [item.shown or min(item.documents) for _, item in found]
    )
    scale = question.scale
    images = [
        {
            "query": query,
            "document": documents.get(item.shown or min(item.documents)),
            "votes": describe_votes(item, scale, members),
            "ruling": scale.name_of(item.label.grade)
            if item.label.adjudicated and item.label.grade is not None
            else "",
            "gold": item.gold is not None,
        }
        for query, item in found
    ]
    return {"page": page, "images": images}
