"""Google Images, in its layouts since 2015."""

from collections import defaultdict
from dataclasses import replace

from selectolax.lexbor import LexborNode

from engines.listing import Hit
from engines.saved import google, google_scripts
from engines.saved.page import Found, Page, Reader
from engines.saved.values import (
    attribute,
    closest,
    dig,
    parameter,
    parsed,
    plain,
    text_of,
    unmarked,
    web_address,
    whole,
)

PAGE_SIZE = 20  # only the no-script layout has pages
# The viewer at the side shows related images, in tiles like the grid's.
NOT_RESULTS = f"{google.ADS}, #rhs, #islsp, #Sva75c, #irc_bg, .rg_fr"
TILES = ".isv-r[data-id], [data-lpage]"
ONLY_DRAWN = (
    "The file lacks the script with Google's whole list, as an MHTML file does, so it holds only the {} "
    "results that had been drawn. For more, scroll further before saving, or save a complete web page."
)


def read(page: Page) -> Found | None:
    # A row of images on a page of web results is not the image search's list.
    of_the_web = page.all("a h3", outside=TILES) or ("google" in page.host and parameter(page.url, "q"))
    if of_the_web and not google.shows_images(page):
        return None
    for layout in (_with_meta, _light, _scripted, _no_script):
        if (found := layout(page)).hits:
            return google.placed(page, found, PAGE_SIZE)
    return google.found_nothing(page, PAGE_SIZE)


def _viewer_link(tile: LexborNode) -> Hit:
    href = attribute(tile.css_first('a[href*="imgurl="]'), "href")
    return Hit(web_address(parameter(href, "imgurl")), page_url=web_address(parameter(href, "imgrefurl")))


def _with_meta(page: Page) -> Found:
    tiles = page.all(".rg_di.rg_el, .rg_bx:has(.rg_meta)", outside=NOT_RESULTS)
    hits = []
    for tile in tiles:
        meta, link = parsed(text_of(tile.css_first(".rg_meta"))), _viewer_link(tile)
        hits.append(
            Hit(
                web_address(dig(meta, "ou")) or link.image_url,
                page.thumbnail(tile, dig(meta, "tu")),
                web_address(dig(meta, "ru")) or link.page_url,
                unmarked(dig(meta, "pt")),
                unmarked(dig(meta, "s")),
            )
        )
    return Found("2015 to 2019", hits, [*tiles])


def _light(page: Page) -> Found:
    tiles = page.all("[data-ou][data-ru], .isv-r[data-ou]", outside=NOT_RESULTS)
    hits = [
        Hit(
            web_address(attribute(tile, "data-ou")),
            page.thumbnail(tile),
            web_address(attribute(tile, "data-ru")),
            plain(attribute(tile, "data-pt")),
        )
        for tile in tiles
    ]
    return Found("light", hits, [*tiles])


def _scripted(page: Page) -> Found:
    """The script may know more results than there are tiles, and a scrolled page has more tiles."""
    tiles = page.all(TILES, outside=NOT_RESULTS, outermost=True)
    places = [whole(attribute(tile, "data-ri")) for tile in tiles]
    if None not in places and len(set(places)) == len(places):
        tiles.sort(key=lambda tile: int(attribute(tile, "data-ri")))
    listed = google_scripts.grid(page.scripts)
    known = google_scripts.pictures(page.scripts) | listed if tiles else {}
    inline = google_scripts.inline_thumbnails(page.scripts)
    shown = []
    for tile in tiles:
        name = attribute(tile, "data-docid") or attribute(tile, "data-id")
        hit = _tile(page, tile, known.get(name, Hit()), inline)
        if hit.image_url or hit.page_url:  # a box of related searches leads only to Google
            shown.append((name, hit))
    is_desktop = page.has("[data-lpage]")
    hits = [hit for _, hit in shown] if is_desktop else _with_undrawn(page, dict(shown), listed)
    found = Found("2024 on" if is_desktop else "2020 to 2023", hits, [google_scripts.as_script(hits)])
    if not (known if is_desktop else listed):
        found.warnings.append(ONLY_DRAWN.format(len(hits)))
    return found


def _with_undrawn(page: Page, drawn: dict[str, Hit], listed: dict[str, Hit]) -> list[Hit]:
    """The script gives the order of what it knows. Any other tile follows the tile before it."""
    following: dict[str | None, list[Hit]] = defaultdict(list)
    before = None
    for name, hit in drawn.items():
        if name in listed:
            before = name
        else:
            following[before].append(hit)
    hits = following[None]
    for name, hit in listed.items():
        hits.append(drawn.get(name) or replace(hit, thumbnail_url=page.thumbnail(None, hit.thumbnail_url)))
        hits += following[name]
    return hits


def _tile(page: Page, tile: LexborNode, scripted: Hit, inline: dict[str, str]) -> Hit:
    image, link = tile.css_first("img"), _viewer_link(tile)
    source = next((each for each in tile.css("a[href]") if google.target(each)), None)
    deferred = inline.get(attribute(image, "data-iid") or attribute(image, "id"))
    title = attribute(source, "title") or attribute(image, "alt")
    return replace(
        scripted,
        image_url=scripted.image_url or link.image_url,
        thumbnail_url=page.thumbnail(tile, deferred, scripted.thumbnail_url),
        page_url=web_address(attribute(tile, "data-lpage"))
        or scripted.page_url
        or link.page_url
        or google.target(source),
        title=scripted.title or plain(title),
    )


def _no_script(page: Page) -> Found:
    found = Found("no script", [], [])
    for link in page.all('td a[href*="/url?"]:has(img)', outside=NOT_RESULTS):
        cell = closest(link, tag="td")
        if not cell or not (page_url := google.target(link)):
            continue
        if cell.css_first("cite"):
            lines = (cell.inner_html or "").split("<br>")
            title, block = unmarked(lines[2] if len(lines) > 3 else ""), cell
        else:
            block = closest(cell, tag="table") or cell
            if len(block.css("img")) > 1:  # the result has no table of its own
                block = cell
            caption = next((each for each in block.css("a") if not each.css_first("img")), None)
            title = text_of(caption and (caption.css_first("span") or caption))
        # It keeps its name whether or not its picture was saved, so that both share judgements.
        thumbnail, address = page.thumbnail(link), web_address(attribute(link.css_first("img"), "src"))
        found.hits.append(Hit("", thumbnail, page_url, title, document=address * (address != thumbnail)))
        found.evidence.append(block)
    if not google.shows_images(page) and not page.has('td a img[src*="gstatic.com/images"]'):
        found.hits = []
    return found


READER = Reader("Google Images", "images", "q", read)
