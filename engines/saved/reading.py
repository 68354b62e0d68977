"""From a page of results to a listing."""

import re

from engines.listing import Hit, Listing
from engines.saved import bing_images, bing_web, google_images, google_web, yahoo_images, yandex_images
from engines.saved.failures import refuse_challenge, why_no_list
from engines.saved.keeping import kept_copy
from engines.saved.page import Embedded, Found, Page, Reader
from engines.saved.values import attribute, parameter

# The web pages come first, since they may show a row of image tiles too.
READERS = (
    google_web.READER,
    bing_web.READER,
    google_images.READER,
    bing_images.READER,
    yandex_images.READER,
    yahoo_images.READER,
)
SHORT = {"images": 10, "documents": 5}
NEXT_PAGE = "next page at rank"
# Parameters that shape a list. The others may identify the visitor.
FILTERS = (
    "safe",
    "tbs",
    "hl",
    "gl",
    "lr",
    "cr",
    "nfpr",
    "mkt",
    "cc",
    "setlang",
    "adlt",
    "qft",
    "isize",
    "vm",
)
GOOGLE_TITLE = re.compile(r"(.+) [-–] [^-–]*Google.{0,20}")


def read_page(html: str | bytes, url: str = "", embedded: Embedded | None = None) -> Listing:
    """Raises Blocked or UnknownLayout. No hits means that the engine said that it found nothing."""
    page = Page(html, url, embedded)
    for reader in READERS:
        if found := reader.read(page):
            if not found.hits:
                refuse_challenge(page)
            if not found.hits or any(map(_is_known, found.hits)):
                return _listing(page, reader, found)
    refuse_challenge(page)
    raise why_no_list(page, [reader.engine for reader in READERS])


def _is_known(hit: Hit) -> bool:
    return bool(hit.image_url or hit.thumbnail_url or hit.page_url)


def _listing(page: Page, reader: Reader, found: Found) -> Listing:
    query = found.query or _query(page, reader)
    settings = {
        "source": "saved page",
        "layout": found.layout,
        "site": page.host,
        "language": attribute(page.first("html"), "lang"),
        **{name: parameter(page.url, name) for name in FILTERS},
        NEXT_PAGE: str(found.next_rank or ""),
    }
    return Listing(
        reader.kind,
        found.hits,
        engine=reader.engine,
        query=query,
        first_rank=found.first_rank,
        total=found.total,
        settings={name: value for name, value in settings.items() if value},
        replies=[kept_copy(found, reader, query)],
        warnings=[*found.warnings, *_doubts(reader, found)],
    )


def _query(page: Page, reader: Reader) -> str:
    boxed = page.setting(reader.query_field)
    titled = GOOGLE_TITLE.fullmatch(page.title[:2000])
    # The box can be typed in after the search, and a title can be cut short.
    if titled and not parameter(page.url, "q") and not boxed.startswith(titled[1][:20]):
        return titled[1]
    return boxed


def _doubts(reader: Reader, found: Found) -> list[str]:
    hits, doubts = found.hits, []
    known = list(filter(_is_known, hits))
    if 0 < len(hits) < SHORT[reader.kind]:
        doubts.append(
            f"The page holds only {len(hits)} result{'s' * (len(hits) > 1)}. An engine that suspects a robot "
            "can serve a short list of unrelated results: check that these fit the query."
        )
    if unread := len(hits) - len(known):
        doubts.append(f"{unread} of {len(hits)} results could not be read. Their ranks count as unjudged.")
    if reader.kind == "documents":
        return doubts
    if small := sum(bool(hit.thumbnail_url and not hit.image_url) for hit in known):
        doubts.append(
            f"The page does not name the full-size image for {small} of {len(hits)} results, "
            "so judges will see the engine's thumbnail."
        )
    if unseen := sum(not (hit.thumbnail_url or hit.image_url) for hit in known):
        doubts.append(
            f"The file holds no picture for {unseen} of {len(hits)} results, so they cannot be judged. "
            "Let the thumbnails load, then save the page as a single file (MHTML), or zip it with its folder."
        )
    return doubts
