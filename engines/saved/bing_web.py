"""Bing's web results."""

from base64 import urlsafe_b64decode

from engines.listing import Hit
from engines.saved import bing
from engines.saved.page import Found, Page, Reader
from engines.saved.values import attribute, hit_count, parameter, text_of, web_address

PAGE_SIZE = 10
NOT_RESULTS = f"{bing.ADS}, .b_ans, #b_context"


def read(page: Page) -> Found | None:
    blocks = page.all("li.b_algo", outside=NOT_RESULTS, outermost=True)
    if not blocks:
        return None if bing.shows_images(page) else bing.found_nothing(page, PAGE_SIZE)
    hits = []
    for block in blocks:
        for label in block.css(".algoSlug_icon"):  # the word "Web" before a snippet
            label.decompose()
        link = block.css_first("h2 a, a:has(h2)")
        snippet = block.css_first(".b_caption p") or block.css_first("p")
        title = text_of(block.css_first("h2"))
        hits.append(Hit(page_url=_target(attribute(link, "href")), title=title, snippet=text_of(snippet)))
    found = Found("web", hits, [*blocks])
    if counter := page.first(".sb_count"):
        found.total = hit_count(text_of(counter))
        found.evidence.append(counter)
    return bing.placed(page, found, PAGE_SIZE)


def _target(href: str) -> str:
    if not href.partition("?")[0].endswith("/ck/a"):
        return web_address(href)
    try:
        return web_address(urlsafe_b64decode(parameter(href, "u").removeprefix("a1") + "==").decode())
    except ValueError:
        return ""


READER = Reader("Bing", "documents", "q", read)
