"""What Bing's pages of images and of web results share."""

import re

from engines.saved.page import Found, Page
from engines.saved.values import attribute, parameter, text_of, whole

SITE = "https://www.bing.com/"
ADS = ".b_ad, .b_adTop, .b_adBottom"
NOTHING = r"there are no results for|no results found for|couldn.t find any (image )?results"
RANGE = re.compile(r"(\d{1,4})\s?[-–—~～]\s?\d")  # as in "11-20 of 97 results"


def shows_images(page: Page) -> bool:
    return "/images/" in page.url.partition("?")[0] or page.has('form[action*="/images/search"]')


def found_nothing(page: Page, page_size: int) -> Found | None:
    is_bing = page.has("#sb_form, #b_content, #b_results") or page.is_from("bing")
    if is_bing and (page.has("li.b_no, #dg_no, .dg_no") or page.says(NOTHING)):
        action = "/images/search" if shows_images(page) else "/search"
        notice = f"<form id=sb_form action={action}></form><li class=b_no>No results</li>"
        return placed(page, Found("no results", [], [notice]), page_size)
    return None


def placed(page: Page, found: Found, page_size: int) -> Found:
    """Adds where in the list the page starts and ends."""

    def linked(selector: str) -> int | None:
        return whole(parameter(attribute(page.first(selector), "href"), "first"))

    counted = RANGE.search(text_of(page.first(".sb_count")))
    number = whole(text_of(page.first(".sb_pagS"))) or 1
    previous = page.has("a.sb_pagP[href]") and (linked("a.sb_pagP") or 1)
    found.first_rank = (
        (int(counted[1]) if counted else None)
        or linked("a.sb_pagS")
        or whole(parameter(page.url, "first"))
        or max(found.first_rank, (number - 1) * page_size + 1, previous and previous + page_size)
    )
    found.next_rank = linked("a.sb_pagN, li:has(> .sb_pagS) + li > a")
    if corrected := text_of(page.first("#sp_requery a")):
        found.warnings.append(f"Bing changed the query, and includes results for “{corrected}”.")
    return found
