"""What Google's pages of images and of web results share."""

import re

from selectolax.lexbor import LexborNode

from engines.saved.page import Found, Page
from engines.saved.values import attribute, closest, hit_count, parameter, text_of, web_address, whole

ADS = "#tads, #tadsb, #bottomads, .ads-ad, [data-text-ad], .commercial-unit-desktop-top"
OWN_LINK = re.compile(
    # Saving makes links absolute, by wherever the page was opened from: a file, a proxy or an archive.
    r"(?:https?://(?:[\w-]+\.)?google\.[a-z.]{2,6}|file://|[^?]*(?=/url\?(?:.*&)?sa=[Uti]\b))?"
    r"(/(?:url|goto|search|imgres|aclk)\?.*)"
)
COUNT = "#result-stats, #resultStats"
NOTHING = r"did not match any|aren.t any .{0,20}matches"
NOTHING_IN_ANY_LANGUAGE = "#topstuff .card-section p ~ ul, #botstuff .mnr-c p[role=heading] ~ ul"


def shows_images(page: Page) -> bool:
    return page.setting("tbm") == "isch" or page.setting("udm") == "2"


def target(link: LexborNode | None) -> str:
    """Where a link leads, or nothing if it stays with Google."""
    href = attribute(link, "href")
    own = OWN_LINK.match(href)
    if not own:
        return web_address(href)
    if own[1].startswith("/goto"):
        return f"https://www.google.com/goto?url={own[1].partition('url=')[2].partition('&')[0]}"
    if own[1].startswith("/url"):
        return web_address(parameter(href, "url")) or web_address(parameter(href, "q"))
    return ""


def found_nothing(page: Page, page_size: int) -> Found | None:
    if not page.is_from("google") or page.has("a h3"):
        return None
    counted = hit_count(text_of(page.first(COUNT)))
    if counted == 0 or (page.is_bare and page.has(NOTHING_IN_ANY_LANGUAGE)) or page.says(NOTHING):
        mode = "<input name=udm value=2>" * shows_images(page)
        return placed(page, Found("no results", [], [f"{mode}<p id=result-stats>0 results</p>"]), page_size)
    return None


def placed(page: Page, found: Found, page_size: int) -> Found:
    """Adds where in the list the page starts and ends, and how many hits Google counted."""
    start, following = _paging(page, page_size)
    found.first_rank = (whole(parameter(page.url, "start")) or start) + 1
    found.next_rank = following + 1 if following else None
    if counter := page.first(COUNT):
        found.total = hit_count(text_of(counter))
        found.evidence.append(counter)
    if corrected := text_of(page.first("#fprs a")):
        found.warnings.append(f"Google changed the query, and shows results for “{corrected}”.")
    return found


def _paging(page: Page, page_size: int) -> tuple[int, int | None]:
    """The offsets of this page and the next, from the links to its neighbours."""
    earlier, later = [], []
    for link in page.all('a[href*="/search?"][href*="start="]'):
        start, label = whole(parameter(attribute(link, "href"), "start")), text_of(link)
        if start is None:
            continue
        number = whole(label)
        if number == 1 and _current_number(link) == 2:
            earlier.append(0)  # the last of two pages has no other numbered link
        elif number and number > 1 and start and (current := _current_number(link)):
            size = start // (number - 1)
            return (current - 1) * size, current * size
        if link.id == "pnprev" or re.search("[<‹«]", label):
            earlier.append(start)
        elif link.id == "pnnext" or re.search("[>›»]", label):
            later.append(start)
    following = min(later, default=None)
    if not earlier:
        return 0, following
    return ((max(earlier) + following) // 2 if following else max(earlier) + page_size), following


def _current_number(link: LexborNode) -> int | None:
    row = closest(link, tag="tr")
    cells = [cell for cell in row.css("td") if not cell.css_first("a")] if row else []
    return next(filter(None, (whole(text_of(cell)) for cell in cells)), None)
