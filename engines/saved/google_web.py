"""Google's web results."""

from selectolax.lexbor import LexborNode

from engines.listing import Hit
from engines.saved import google
from engines.saved.page import Found, Page, Reader
from engines.saved.values import closest, text_of

PAGE_SIZE = 10
TITLES = ".yuRUbf h3, .tF2Cxc a h3, .rc .r h3, .rc h3.r"
# "People also ask" holds blocks that look just like results.
NOT_RESULTS = f"{google.ADS}, #rhs, .related-question-pair, [data-initq], g-accordion-expander"
SNIPPET = ".VwiC3b, span.st, .aCOpRe, .IsZvec"
HIDDEN_TARGETS = (
    "Google hides where these results lead: each address is a redirect that differs on every view. "
    "Archive the pages soon. They will not share judgements with the same pages in other lists."
)


def read(page: Page) -> Found | None:
    if google.shows_images(page):
        return None
    found = Found("web", [], [])
    for title in page.all(TITLES, outside=NOT_RESULTS):
        block = closest(title, classes=("tF2Cxc", "rc", "g")) or _around(title)
        link = closest(title, tag="a") or title.css_first("a")
        if block and link:
            snippet = text_of(block.css_first(SNIPPET))
            found.hits.append(Hit(page_url=google.target(link), title=text_of(title), snippet=snippet))
            found.evidence.append(block)
    if not found.hits:
        return google.found_nothing(page, PAGE_SIZE)
    if any(hit.page_url.startswith("https://www.google.com/goto?") for hit in found.hits):
        found.warnings.append(HIDDEN_TARGETS)
    return google.placed(page, found, PAGE_SIZE)


def _around(title: LexborNode) -> LexborNode | None:
    """For a result in a box of another class, such as a featured snippet."""
    heading = closest(title, classes=("yuRUbf",))
    block = heading and heading.parent
    if block and not block.css_first(SNIPPET):
        block = block.parent
    return block if block and block.css_first(SNIPPET) and len(block.css("h3")) == 1 else heading


READER = Reader("Google", "documents", "q", read)
