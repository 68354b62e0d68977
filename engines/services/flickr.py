"""Flickr's photo search."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from engines.listing import Hit, Listing, SearchFailed
from engines.services.adapter import Adapter, Setting, Values, address_of, address_setting, key_setting
from engines.services.answers import Answer, Busy, not_understood, quoting
from engines.services.fields import at, count, from_html, link, plain, rows_of, text
from engines.services.flickr_formats import parse
from engines.services.pacing import Pace
from engines.services.paging import NoMorePages, joined

if TYPE_CHECKING:
    from engines.services.asking import Asker

TITLE = "Flickr"
DEEPEST = 4_000  # whatever `pages` claims
PAGE_SIZE = 500
BAD_KEY = 100
UNAVAILABLE = (10, 105)
FIXED = {
    "method": "flickr.photos.search",
    "format": "json",
    "nojsoncallback": 1,
    "sort": "relevance",  # else the newest come first
    "media": "photos",
    "safe_search": 1,  # without a user's login Flickr shows nothing else
    "extras": "url_s,url_m,url_l,url_o,description,owner_name,license",
}


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    listing = await joined(_pages(asker, values, query, min(depth, PAGE_SIZE)), depth, deepest=DEEPEST)
    listing.settings |= {"sort": "relevance", "safe_search": "on"}
    return listing


async def _pages(asker: "Asker", values: Values, query: str, size: int) -> AsyncGenerator[Listing, None]:
    params = FIXED | {"api_key": values["key"], "text": query, "license": values["license"], "per_page": size}
    for number in range(1, DEEPEST // size + 1):
        answer = await asker.request(
            address_of(values, "/services/rest/"), params=params | {"page": number}, check=_check
        )
        reply = _parsed(answer) or answer.json()
        if not (page := read(reply)):
            raise not_understood(TITLE)
        yield page
        last = count(at(reply, "photos", "pages"))
        if last is not None and number >= last:
            return
    raise NoMorePages


def _parsed(answer: Answer) -> Any:
    return answer.parsed or parse(answer.body.decode(errors="replace"))


def _check(answer: Answer) -> None:
    if answer.status != 429:
        _raise_error(_parsed(answer))


def _raise_error(reply: Any) -> None:
    if at(reply, "stat") != "fail":
        return
    code, message = count(reply.get("code")), text(reply.get("message"))
    if code == BAD_KEY:
        raise SearchFailed(quoting(f"{TITLE} did not accept the key", message), hopeless=True)
    reason = quoting(f"{TITLE} reports the error {code}", message)
    raise Busy(reason) if code in UNAVAILABLE else SearchFailed(reason)


def read(reply: Any) -> Listing | None:
    _raise_error(reply)
    photos = at(reply, "photos")
    if not (isinstance(photos, dict) and ("photo" in photos or reply.get("stat") == "ok")):
        return None
    total = count(photos.get("total"))
    rows = rows_of(TITLE, photos.get("photo", [] if total == 0 else None))
    before = ((count(photos.get("page")) or 1) - 1) * (count(photos.get("perpage")) or len(rows))
    return Listing("images", list(map(_hit, rows)), engine=TITLE, first_rank=before + 1, total=total)


def _hit(row: dict[str, Any]) -> Hit:
    photo, owner, server, secret = (text(row.get(name)) for name in ("id", "owner", "server", "secret"))
    # The same file as `url_m`, for a reply to a request that asked for no sizes.
    medium = f"https://live.staticflickr.com/{server}/{photo}_{secret}.jpg" if server and secret else ""
    return Hit(
        image_url=link(row.get("url_l"), row.get("url_m"), row.get("url_o"), medium, row.get("url_s")),
        thumbnail_url=link(row.get("url_m"), row.get("url_s"), medium),
        page_url=f"https://www.flickr.com/photos/{owner}/{photo}" if owner and photo else "",
        title=plain(row.get("title")),
        snippet=from_html(at(row, "description", "_content")),
    )


ADAPTERS = [
    Adapter(
        "flickr",
        TITLE,
        "images",
        search,
        (
            key_setting("Flickr gives new keys only to Pro accounts."),
            Setting("license", "Licences", help="Flickr's numbers for them, such as 4,5,9."),
            address_setting("https://api.flickr.com"),
        ),
        about="Photos in order of relevance, down to rank 4,000, with hit counts. "
        "Needs a key. Safe search is always on.",
        pace=Pace(at_once=2, per_minute=60),
        read=read,
    )
]
