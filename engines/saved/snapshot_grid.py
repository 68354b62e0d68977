"""The main grid of a site whose layout we do not know."""

import re
from urllib.parse import urlsplit

from engines.listing import Hit, Listing, SearchFailed
from engines.saved.failures import Blocked
from engines.saved.snapshot_format import Snapshot, Tile
from engines.saved.snapshot_order import Box, visual_order
from engines.saved.values import parameter, plain, whole

QUERY_PARAMETERS = ("q", "query", "search", "text", "k", "keyword", "keywords", "term", "search_query")
PICTURE_FILE = re.compile(r"[^?#]*/[^/:?#]+\.(jpe?g|png|gif|webp|avif)(\?.*)?", re.IGNORECASE)
CHALLENGE = re.compile(
    r"captcha|just a moment|access denied|attention required|robot check|are you (a )?(robot|human)"
    r"|verify (that )?you|too many requests",
    re.IGNORECASE,
)


class NoGrid(SearchFailed):
    """Only the researcher can tell whether the site found nothing, or failed."""


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def site_listing(snapshot: Snapshot, hits: list[Hit]) -> Listing:
    # The box can be typed in after the search.
    asked = [*(parameter(snapshot.url, name) for name in QUERY_PARAMETERS), snapshot.query]
    query = next(filter(None, map(plain, asked)), "")
    return Listing(snapshot.kind, hits, engine=host_of(snapshot.url), query=query)


def read_grid(snapshot: Snapshot) -> Listing:
    listing = site_listing(snapshot, [hit for _, hit in grid_hits(snapshot)])
    challenge = CHALLENGE.search(snapshot.title)
    if challenge and challenge[0].casefold() not in listing.query.casefold():
        raise Blocked(
            f"This is a block page: it is titled “{plain(snapshot.title)[:100]}”. "
            "Pass the check in your browser, search again and click the bookmarklet."
        )
    if not listing.hits:
        raise NoGrid(
            f"No {'grid of images' if snapshot.kind == 'images' else 'list of results'} was found on this "
            "page. It may be a block page, or may not have loaded, so it is not taken for an empty list."
        )
    listing.settings["layout"] = "main grid"
    page = whole(parameter(snapshot.url, "page"))
    if page and page > 1:
        listing.warnings.append(f"This looks like page {page} of the results, but its ranks start from 1.")
    hits = listing.hits[: snapshot.depth]
    if snapshot.kind == "images" and (blank := sum(not (hit.image_url or hit.thumbnail_url) for hit in hits)):
        listing.warnings.append(
            f"No picture came for {blank} of the results. They keep their ranks, unjudged."
        )
    return listing


def grid_hits(snapshot: Snapshot) -> list[tuple[Box, Hit]]:
    boxes = [Box(*tile.box) for tile in snapshot.tiles]
    order = visual_order(boxes, right_to_left=snapshot.right_to_left)
    return [(boxes[at], _hit(snapshot, snapshot.tiles[at])) for at in order]


def _hit(snapshot: Snapshot, tile: Tile) -> Hit:
    if snapshot.kind == "documents":
        return Hit(page_url=tile.link, title=plain(tile.title), snippet=plain(tile.text))
    picture = snapshot.pictures[tile.picture]
    image_url, page_url = (tile.link, "") if PICTURE_FILE.fullmatch(tile.link) else (tile.image, tile.link)
    return Hit(image_url, picture.pixels or picture.address or tile.image, page_url, plain(tile.title))
