"""Bing Images, in its full and its basic layout."""

from engines.listing import Hit
from engines.saved import bing
from engines.saved.page import Found, Page, Reader
from engines.saved.values import attribute, closest, dig, parsed, plain, text_of, web_address, whole

FULL_SIZE, BASIC_SIZE = 35, 28
# `#b_results` is the list of web results, which may show a row of image tiles.
NOT_RESULTS = f"{bing.ADS}, #b_results, #b_context"


def read(page: Page) -> Found | None:
    if (found := _full(page)).hits:
        return bing.placed(page, found, FULL_SIZE)
    if (found := _basic(page)).hits:
        return bing.placed(page, found, BASIC_SIZE)
    return bing.found_nothing(page, FULL_SIZE) if bing.shows_images(page) else None


def _full(page: Page) -> Found:
    tiles = page.all("a.iusc[m]", outside=NOT_RESULTS)
    hits = []
    for tile in tiles:
        about = parsed(attribute(tile, "m"))
        hits.append(
            Hit(
                web_address(dig(about, "murl")),
                page.thumbnail(tile, dig(about, "turl"), site=bing.SITE),
                web_address(dig(about, "purl")),
                plain(dig(about, "t")),
                plain(dig(about, "desc")),
            )
        )
    index = whole(attribute(closest(tiles[0], tag="li"), "data-idx")) if tiles else None
    # A box of suggestions can take the first places of the first page.
    return Found("full", hits, [*tiles], first_rank=index if index and index > 5 else 1)


def _basic(page: Page) -> Found:
    tiles = page.all("div.item:has(a.thumb):has(a.tit)", outside=NOT_RESULTS)
    hits = [
        Hit(
            web_address(attribute(tile.css_first("a.thumb"), "href")),
            page.thumbnail(tile, site=bing.SITE),
            web_address(attribute(tile.css_first("a.tit"), "href")),
            text_of(tile.css_first(".des")),
        )
        for tile in tiles
    ]
    return Found("basic", hits, [*tiles])


READER = Reader("Bing Images", "images", "q", read)
