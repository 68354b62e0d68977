"""From a service's pages to one list."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from engines.listing import Hit, Listing, SearchFailed

GAP = Hit()


async def joined(pages: AsyncGenerator[Listing, None], depth: int, *, deepest: int | None = None) -> Listing:
    """`pages` yields the first page, and another for as long as the service says that there is one."""
    reach = min(depth, deepest or depth)
    async with aclosing(pages):
        whole = await anext(pages)
        seen = set(map(_identity, whole.hits))
        number = 1
        while len(whole.hits) < reach:
            number += 1
            page = await _next_page(pages, number)
            if page is None or not _extend(whole, page, number, seen, reach):
                break
    if whole.total and not whole.hits:
        raise SearchFailed(f"The service counts {whole.total:,} results, but gave none.")
    del whole.hits[reach:]
    if reach < depth and whole.hits:
        whole.warnings.append(f"This service gives at most {reach:,} results, not the {depth:,} asked for.")
    whole.warnings = list(dict.fromkeys(whole.warnings))
    whole.first_rank, whole.captured_at = 1, None
    return whole


async def _next_page(pages: AsyncGenerator[Listing, None], number: int) -> Listing | None:
    try:
        return await anext(pages, None)
    except SearchFailed as failure:
        reason = f"Page {number} failed, so no part of the list was kept. {failure}"
        raise SearchFailed(reason, hopeless=failure.hopeless, replies=failure.replies) from None


def _extend(whole: Listing, page: Listing, number: int, seen: set[tuple[str, ...]], reach: int) -> bool:
    """A result twice on one page is the engine's doing, and stays. One on two pages comes of paging."""
    whole.warnings += page.warnings
    if all(hit == GAP or _identity(hit) in seen for hit in page.hits):
        what = "only repeated earlier results" if page.hits else "was announced but came empty"
        whole.warnings.append(f"Page {number} {what}, so the list ends at rank {len(whole.hits):,}.")
        return False
    repeats = 0
    for hit in page.hits:
        if len(whole.hits) == reach:
            break
        if hit != GAP and _identity(hit) in seen:
            repeats += 1
        else:
            whole.hits.append(hit)
    seen.update(map(_identity, page.hits))
    if repeats:
        whole.warnings.append(
            f"Page {number} repeated {repeats} of the earlier results. "
            "Each is listed once, and the results after it moved up."
        )
    return True


def _identity(hit: Hit) -> tuple[str, ...]:
    # Not by its thumbnail where there is more to go by: some services make new ones for each reply.
    return hit.document, hit.image_url or (hit.thumbnail_url if not hit.page_url else ""), hit.page_url
