"""Wikimedia Commons, through the MediaWiki API."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from engines.listing import Hit, Listing, SearchFailed
from engines.services.adapter import Adapter, Setting, Values, address_of, address_setting
from engines.services.answers import Answer, Busy, Throttled, not_understood, quoting
from engines.services.fields import at, count, from_html, link, rows_of, text
from engines.services.pacing import Pace
from engines.services.paging import GAP, joined

if TYPE_CHECKING:
    from engines.services.asking import Asker

TITLE = "Wikimedia Commons"
SITE = "https://commons.wikimedia.org"
DEEPEST = 10_000
PAGE_SIZE = 50  # no reply has more thumbnails
THUMBNAIL_WIDTH = 960  # one of the few widths served; it stands in for an original that cannot be shown
FIXED = {
    "action": "query",
    "format": "json",
    "generator": "search",
    "gsrnamespace": 6,
    "gsrinfo": "totalhits",
    "gsrprop": "snippet",
    "prop": "imageinfo",
    "iiprop": "url|size|mime",
    "iiurlwidth": THUMBNAIL_WIDTH,
}
CONTACT_HINT = "Wikimedia allows more to those who give a contact in EVALSITE_CONTACT."

Row = dict[str, Any]


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    return await joined(_pages(asker, values, query, depth), depth, deepest=DEEPEST)


async def _pages(asker: "Asker", values: Values, query: str, depth: int) -> AsyncGenerator[Listing, None]:
    params = FIXED | {
        "gsrsearch": f"filetype:bitmap|drawing {query}",
        "gsrlimit": min(PAGE_SIZE, depth),
        "uselang": values["language"],
    }
    onward: Row = {}
    offset = 0
    while offset < DEEPEST:
        page, onward = await _batch(asker, address_of(values, "/w/api.php"), params, onward)
        # A file deleted since it was indexed has a rank but no row, also at either end of a page.
        page.hits[:0] = [GAP] * (page.first_rank - 1 - offset)
        end = count(onward.get("gsroffset")) or 0
        page.hits += [GAP] * (min(end, DEEPEST) - offset - len(page.hits) if page.hits else 0)
        offset = end or offset + len(page.hits)
        yield page
        if not onward:
            return


async def _batch(asker: "Asker", url: str, params: Row, onward: Row) -> tuple[Listing, Row]:
    """One page of results, whose details may take several replies, and how to ask for the next."""
    rows: dict[Any, Row] = {}
    total = None
    for _ in range(PAGE_SIZE + 1):
        reply = (await asker.request(url, params=params | onward, check=_check)).json()
        if not _is_reply(reply):
            raise not_understood(TITLE)
        for row in _rows(reply):
            rows.setdefault(row.get("pageid") or row.get("title"), {}).update(row)
        total = _total(reply) if total is None else total
        onward = reply.get("continue") or {}
        if "iicontinue" not in onward:
            return _listing(list(rows.values()), total), onward
    raise not_understood(TITLE)


def read(reply: Any) -> Listing | None:
    _raise_error(reply)
    return _listing(_rows(reply), _total(reply)) if _is_reply(reply) else None


def _is_reply(reply: Any) -> bool:
    return any(
        at(reply, *path) is not None
        for path in (["batchcomplete"], ["query", "pages"], ["query", "searchinfo"])
    )


def _check(answer: Answer) -> None:
    _raise_error(answer.parsed)
    if answer.status == 429:
        raise Throttled(f"{answer.failure()} {CONTACT_HINT}")
    if answer.status == 403:
        raise SearchFailed(f"{answer.failure()} {CONTACT_HINT}", hopeless=True)


def _raise_error(reply: Any) -> None:
    code, info = text(at(reply, "error", "code")), text(at(reply, "error", "info"))
    if code and info:
        reason = quoting(f"{TITLE} reports the error {code}", info)
        if code == "ratelimited":
            raise Throttled(reason)
        passing = any(word in code for word in ("too-busy", "backend-error", "maxlag", "internal_api_error"))
        raise Busy(reason) if passing else SearchFailed(reason)
    if "partial results" in str(at(reply, "warnings", "search")):
        raise Busy(f"{TITLE} ran out of time, and sent only a part of the results.")


def _rows(reply: Any) -> list[Row]:
    pages = at(reply, "query", "pages") or []
    if at(reply, "query", "search"):
        raise SearchFailed(f"This reply of {TITLE} lists no files. Ask with generator=search&prop=imageinfo.")
    return rows_of(TITLE, list(pages.values()) if isinstance(pages, dict) else pages)


def _total(reply: Any) -> int | None:
    return count(at(reply, "query", "searchinfo", "totalhits"))


def _listing(rows: list[Row], total: int | None) -> Listing:
    by_rank = {count(row.get("index")) or 0: _hit(row) for row in rows}
    first, last = min(by_rank, default=1), max(by_rank, default=0)
    if not first or last > DEEPEST or len(by_rank) < len(rows):
        raise SearchFailed(f"The reply of {TITLE} does not give each file a rank, so their order is unknown.")
    hits = [by_rank.get(rank, GAP) for rank in range(first, last + 1)]
    return Listing("images", hits, engine=TITLE, first_rank=first, total=total)


def _hit(row: Row) -> Hit:
    info = next(iter(rows_of(TITLE, row.get("imageinfo") or [])), {})
    title, thumbnail = text(row.get("title")), link(info.get("thumburl"))
    own_page = (
        f"{SITE}/wiki/{quote(title.replace(' ', '_'), safe=':/,()', errors='replace')}" if title else ""
    )
    return Hit(
        image_url=link(info.get("url")),
        thumbnail_url="" if "/file-type-icons/" in thumbnail else thumbnail,
        page_url=link(info.get("descriptionurl"), row.get("canonicalurl"), own_page),
        title=title.removeprefix("File:"),
        snippet=from_html(row.get("snippet")),
    )


def _pace(values: Values) -> Pace:
    from engines.http.identity import contact

    return Pace(at_once=1, per_minute=200 if contact() else 10)


ADAPTERS = [
    Adapter(
        "commons",
        TITLE,
        "images",
        search,
        (Setting("language", "Language", help="Such as en or tr."), address_setting(SITE)),
        about="Freely licensed pictures, with hit counts. Needs no key, and has no safe search. "
        "Asked 10 times a minute, or 200 times if the server's EVALSITE_CONTACT gives an e-mail address.",
        pace=_pace,
        read=read,
    )
]
