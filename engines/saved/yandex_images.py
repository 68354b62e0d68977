"""Yandex Images: JSON in each tile until 2023, and one piece of JSON for the whole page since."""

import json
from html import escape
from typing import Any

from selectolax.lexbor import LexborNode

from engines.listing import Hit
from engines.saved.page import Found, Page, Reader
from engines.saved.values import attribute, dig, parameter, parsed, plain, unmarked, web_address, whole

PAGE_SIZE = 30
NOTHING = r"ничего не (нашлось|найдено|нашли)|nothing (was )?found|no results (were )?found"
NOT_RESULTS = ".incut, .serp-item_type_direct, .serp-item_type_related"
SCROLLED = "The page shows {} images, but names the addresses of only the first {}. The rest are left out."

Row = tuple[Any, LexborNode | None]  # what Yandex says of a result, and its tile


def read(page: Page) -> Found | None:
    if found := _from_tiles(page) or _from_state(page):
        return found
    is_yandex = page.is_from("yandex") or page.is_from("яндекс")
    of_images = "/images/" in page.url or page.has('form[action*="/images/search"]')
    if is_yandex and of_images and (page.has(".EmptySearchResults") or page.says(NOTHING)):
        notice = "<form action=/images/search></form><p class=EmptySearchResults>Nothing found</p>"
        return Found("no results", [], [notice], first_rank=_page_start(page.url))
    return None


def _from_tiles(page: Page) -> Found | None:
    tiles = page.all("div.serp-item[data-bem]", outside=NOT_RESULTS)
    rows = [(dig(parsed(attribute(tile, "data-bem")), "serp-item"), tile) for tile in tiles]
    if not any(dig(about, "img_href") for about, _ in rows):
        return None
    return _found(page, "until 2023", list(rows), page.url)


def _from_state(page: Page) -> Found | None:
    for holder in page.all('[data-state*="serpList"]'):
        state = parsed(attribute(holder, "data-state"))
        items = dig(state, "initialState", "serpList", "items")
        keys = dig(items, "keys")
        if isinstance(keys, list) and keys:
            url = page.url or plain(dig(state, "location"))
            found = _found(page, "2023 on", [(dig(items, "entities", str(key)), None) for key in keys], url)
            found.query = plain(parameter(url, "text"))
            if (shown := len(page.all(".SerpItem"))) > len(keys):
                found.warnings.append(SCROLLED.format(shown, len(keys)))
            return found
    return None


def _found(page: Page, layout: str, rows: list[Row], url: str) -> Found:
    places = [whole(dig(about, "pos")) for about, _ in rows]
    if layout == "until 2023" and None not in places:
        rows.sort(key=lambda row: int(row[0]["pos"]))
    lowest = min((place for place in places if place is not None), default=0)
    hits = [_hit(page, about, tile) for about, tile in rows]
    first_rank = lowest + 1 if lowest >= 5 else _page_start(url)  # adverts can take the first places
    tiles: list[LexborNode | str] = [_as_tile(hit, place) for place, hit in enumerate(hits, first_rank - 1)]
    return Found(layout, hits, tiles, first_rank=first_rank)


def _page_start(url: str) -> int:
    return (whole(parameter(url, "p")) or 0) * PAGE_SIZE + 1


def _hit(page: Page, about: Any, tile: LexborNode | None) -> Hit:
    viewer = dig(about, "viewerData") or about
    originals = [dig(about, "img_href"), dig(about, "origUrl")]
    originals += [dig(viewer, copies, 0, "url") for copies in ("preview", "dups")]

    def snippet(name: str) -> Any:
        return dig(about, "snippet", name) or dig(viewer, "snippet", name)

    return Hit(
        next(filter(None, map(web_address, originals)), ""),
        page.thumbnail(
            tile, *(web_address(url) or url for url in (dig(about, "thumb", "url"), dig(about, "image")))
        ),
        web_address(snippet("url")),
        unmarked(snippet("title")),
        unmarked(snippet("text")),
    )


def _as_tile(hit: Hit, place: int) -> str:
    """Yandex's own JSON also identifies the request and the visitor."""
    snippet = {"url": hit.page_url, "title": hit.title, "text": hit.snippet}
    about = {"pos": place, "img_href": hit.image_url, "thumb": {"url": hit.thumbnail_url}, "snippet": snippet}
    return f'<div class=serp-item data-bem="{escape(json.dumps({"serp-item": about}))}"></div>'


READER = Reader("Yandex Images", "images", "text", read)
