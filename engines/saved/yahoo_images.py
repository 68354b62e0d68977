"""Yahoo Images: tiles that name their image, or older ones whose link does."""

from selectolax.lexbor import LexborNode

from engines.listing import Hit
from engines.saved.page import Found, Page, Reader
from engines.saved.values import attribute, parameter, plain, text_of, web_address, whole

NOTHING = r"we did not find (any )?results|no results found for"
NOT_RESULTS = ".searchCenterTopAds, .searchCenterBottomAds, #web"  # the last holds web results


def read(page: Page) -> Found | None:
    first_rank = whole(parameter(page.url, "b")) or 1
    if tiles := page.all("a[data-origurl]", outside=NOT_RESULTS):
        return Found("tiles", [_tile(page, tile) for tile in tiles], [*tiles], first_rank)
    if tiles := page.all('li.ld:has(a[href*="imgurl="])', outside=NOT_RESULTS):
        return Found("links", [_linked(page, tile) for tile in tiles], [*tiles], first_rank)
    of_images = "image" in f"{page.host} {page.title}".lower() or page.has('form[action*="/search/images"]')
    if page.is_from("yahoo") and of_images and page.says(NOTHING):
        return Found("no results", [], ["<p>We did not find results</p>"], first_rank)
    return None


def _tile(page: Page, tile: LexborNode) -> Hit:
    return Hit(
        web_address(attribute(tile, "data-origurl")),
        page.thumbnail(tile),
        web_address(attribute(tile, "data-referenceurl")),
        text_of(tile.css_first(".tile-title")) or plain(attribute(tile.css_first("img"), "alt")),
    )


def _linked(page: Page, tile: LexborNode) -> Hit:
    link = tile.css_first('a[href*="imgurl="]')
    href = attribute(link, "href")
    title = parameter(href, "tt") or attribute(link, "aria-label") or attribute(tile.css_first("img"), "alt")
    image_url, page_url = (_with_scheme(parameter(href, name)) for name in ("imgurl", "rurl"))
    return Hit(image_url, page.thumbnail(tile), page_url, plain(title))


def _with_scheme(address: str) -> str:
    return web_address(address) or (f"http://{address}" if "." in address.partition("/")[0] else "")


READER = Reader("Yahoo Images", "images", "p", read)
