"""From a service's pages to one list."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from engines.listing import Hit, Listing, SearchFailed

GAP = Hit()
Pages = AsyncGenerator[Listing, None]


class NoMorePages(Exception):
    """There are more results, but the service lets nobody ask for another page."""


async def joined(pages: Pages, depth: int, *, deepest: int | None = None, announced: bool = True) -> Listing:
    """`pages` yields the first page, and another for as long as the service says that there is one.

    Where pages are not `announced`, they are asked for on the off chance, and one may add nothing.
    """
    reach = min(depth, deepest or depth)
    async with aclosing(pages):
        whole = await anext(pages)
        refuse_withheld(whole.total, whole.hits)
        await _extend(whole, pages, reach, announced)
    del whole.hits[reach:]
    if reach < depth and whole.hits:
        whole.warnings.append(f"This service gives at most {reach:,} results, not the {depth:,} asked for.")
    whole.warnings = list(dict.fromkeys(whole.warnings))
    whole.first_rank, whole.captured_at = 1, None
    return whole


def refuse_withheld(total: int | None, hits: list[Hit]) -> None:
    if total and not hits:
        raise SearchFailed(f"The engine counts {total:,} results, but gave none.")


def is_gap(hit: Hit) -> bool:
    return not any(_identity(hit))


async def _extend(whole: Listing, pages: Pages, reach: int, announced: bool) -> None:
    seen = set(map(_identity, whole.hits))
    number, size = 1, len(whole.hits)
    while len(whole.hits) < reach:
        try:
            page = await _next_page(pages, number + 1)
        except NoMorePages:
            ending = f"so the list ends at rank {len(whole.hits):,}"
            whole.warnings.append(f"This service gives at most {number} pages, {ending}.")
            return
        if page is None:
            return
        if not whole.hits:
            raise SearchFailed("Page 1 came empty, although the engine said that it has results.")
        number += 1
        whole.warnings += page.warnings
        known = {_identity(hit) for hit in page.hits if not is_gap(hit)}
        # A smaller page of repeats is what slid onto the last page when the engine gained a result.
        if not page.hits or (known and known <= seen and len(page.hits) >= size):
            _end_early(whole, page, number, announced)
            return
        _add(whole, page, number, seen, reach)
        seen |= known
        size = len(page.hits)


async def _next_page(pages: Pages, number: int) -> Listing | None:
    try:
        return await anext(pages, None)
    except SearchFailed as failure:
        reason = f"Page {number} failed, so no part of the list was kept. {failure}"
        raise SearchFailed(reason, hopeless=failure.hopeless, replies=failure.replies) from None


def _end_early(whole: Listing, page: Listing, number: int, announced: bool) -> None:
    """A page that adds nothing is the end only if nothing says that there is more."""
    what = f"Page {number} {'only repeated earlier results' if page.hits else 'came empty'}"
    have = len(whole.hits)
    if page.total > have if page.total else announced:
        raise SearchFailed(
            f"{what}, although the engine said that it has more, so no part of the list was kept. "
            f"If that happens again, capture to a depth of {have:,} or less."
        )
    whole.warnings.append(f"{what}, so the list ends at rank {have:,}.")


def _add(whole: Listing, page: Listing, number: int, seen: set[tuple[str, ...]], reach: int) -> None:
    """A result twice on one page is the engine's doing, and stays. One on two pages comes of paging."""
    repeats = 0
    for hit in page.hits:
        if len(whole.hits) == reach:
            break
        if not is_gap(hit) and _identity(hit) in seen:
            repeats += 1
        else:
            whole.hits.append(hit)
    if repeats:
        whole.warnings.append(
            f"Page {number} repeated {repeats} of the earlier results. "
            "Each is listed once, and the results after it moved up."
        )


def _identity(hit: Hit) -> tuple[str, ...]:
    # Not by its thumbnail where there is more to go by: some services make new ones for each reply.
    return hit.document, hit.image_url or (hit.thumbnail_url if not hit.page_url else ""), hit.page_url
