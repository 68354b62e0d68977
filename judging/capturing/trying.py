"""“Try it”: one query's first results, of which nothing is kept."""

import asyncio
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings

from engines.listing import Hit, Listing
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Values
from judging.models import Member
from judging.pictures import archive
from judging.queries import mark_unblinded
from judging.text import checked_name, fold

DEPTH = 10
SEARCH_SECONDS = 25
THUMBNAIL_SECONDS = 6
THUMBNAIL_BYTES = 15_000_000
THUMBNAIL_PIXELS = 240


@dataclass(frozen=True)
class Trial:
    listing: Listing
    thumbnails: list[str] = field(default_factory=list)  # for each hit, a data: URL or nothing

    @property
    def rows(self) -> list[tuple[Hit, str]]:
        return list(zip(self.listing.hits, self.thumbnails or [""] * len(self.listing.hits), strict=True))


def try_engine(
    adapter: Adapter, values: Values, query: str, *, thumbnails: bool = False, by: Member | None
) -> Trial:
    """`values` are checked ones. A failure is a Refusal."""
    query = checked_name(query, "query", 1000)
    listing = asyncio.run(_search(adapter, values, query))
    if by and listing.hits:
        texts = by.study.queries.values_list("id", "text")
        mark_unblinded(by, [query_id for query_id, text in texts if fold(text) == fold(query)])
    if not thumbnails or listing.kind != "images":
        return Trial(listing)
    return Trial(listing, list(map(_own_jpeg, asyncio.run(_pictures(listing)))))


async def _search(adapter: Adapter, values: Values, query: str) -> Listing:
    from engines.services.asking import Asker

    try:
        async with (
            asyncio.timeout(SEARCH_SECONDS),
            Asker(allow=settings.FETCH_ALLOW, archive=archive()) as asker,
        ):
            return await asker.search(adapter, values, query, DEPTH)
    except TimeoutError:
        raise Refusal(
            f"There was no list within {SEARCH_SECONDS} seconds. The engine may be down, or busy."
        ) from None


async def _pictures(listing: Listing) -> list[bytes]:
    from engines.http import Client

    async def picture(hit: Hit) -> bytes:
        if listing.picture and hit.image_url:
            with suppress(Refusal, OSError):
                return listing.picture(hit.image_url)
        for url in filter(None, (hit.thumbnail_url, hit.image_url)):
            with suppress(Refusal):
                return (await client.get(url, referer=hit.page_url)).body
        return b""

    limits = {"deadline": THUMBNAIL_SECONDS, "max_bytes": THUMBNAIL_BYTES}
    async with Client(allow=settings.FETCH_ALLOW, **limits) as client:
        return await asyncio.gather(*map(picture, listing.hits))


def _own_jpeg(data: bytes) -> str:
    from engines import pictures

    try:
        return f"data:image/jpeg;base64,{b64encode(pictures.render(data, THUMBNAIL_PIXELS)).decode()}"
    except pictures.NotAPicture:
        return ""
