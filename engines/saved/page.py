"""A parsed page, and what a reader of one engine's pages is."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engines.listing import Hit, Kind, SearchFailed
from engines.saved.values import attribute, parameter, plain, text_of, web_address

SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
PLACEHOLDER = re.compile(r"data:image/(?:svg|gif.{0,200}$)")
BOXES = re.compile(rb"<(/?)(?:div|section|ul|ol|table)[\s>]", re.IGNORECASE)
MAX_DEPTH = 2000
MOST_LINKS_OUT = 8  # on a page without results: help, terms and the like
ENGINES_HOSTS = re.compile(r"google\.|bing\.|microsoft\.|live\.com|msn\.|yandex\.|ya\.ru|yahoo\.|youtube\.")

# From an image's `src` to a data: URL, if the picture was saved with the page.
Embedded = Callable[[str], str]


def _refuse_depth(html: bytes) -> None:
    """Parsing takes time by the square of the depth."""
    depths = accumulate(-1 if closing else 1 for closing in BOXES.findall(html))
    if max(depths, default=0) > MAX_DEPTH:
        raise SearchFailed(f"This web page is nested deeper than the limit of {MAX_DEPTH:,} elements.")


class Page:
    def __init__(self, html: str | bytes, url: str = "", embedded: Embedded | None = None) -> None:
        _refuse_depth(html.encode(errors="replace") if isinstance(html, str) else html)
        self.tree = LexborHTMLParser(html, encoding=True)
        self.embedded = embedded
        start = html[:2000] if isinstance(html, str) else html[:2000].decode(errors="replace")
        noted = SAVED_FROM.search(start)
        self.url = self.host = ""
        with suppress(ValueError):
            address = web_address(url or (noted[1] if noted else ""))
            self.host, self.url = urlsplit(address).hostname or "", address
        self.scripts = [script.text() for script in self.tree.css("script")]
        self.tree.strip_tags(["script", "style", "svg", "link"], recursive=True)
        self.title = text_of(self.tree.css_first("title"))

    def has(self, selector: str) -> bool:
        return self.tree.css_first(selector) is not None

    def first(self, selector: str) -> LexborNode | None:
        return self.tree.css_first(selector)

    def all(self, selector: str, *, outside: str = "", outermost: bool = False) -> list[LexborNode]:
        """In the page's order, each once. Not by `:not()`, in which lexbor mishandles nested lists."""
        passed: set[int] = set()

        def pass_over(box: LexborNode) -> None:
            if box.mem_id not in passed:
                passed.update(node.mem_id for node in box.traverse())

        for box in self.tree.css(outside) if outside else []:
            pass_over(box)
        found = []
        for node in self.tree.css(selector):
            if node.mem_id not in passed:
                found.append(node)
                if outermost:
                    pass_over(node)
                passed.add(node.mem_id)
        return found

    def setting(self, name: str) -> str:
        """From the page's address, or else from its search form."""
        fields = self.all(f"input[name={name}], textarea[name={name}]")
        values = [parameter(self.url, name), *(attribute(each, "value") or each.text() for each in fields)]
        return plain(next(filter(None, values), ""))

    def is_from(self, engine: str) -> bool:
        own = f'meta[property="og:url"][content*="{engine}."], a[href*="//www.{engine}."]'
        return engine in self.host or engine in self.title.lower() or self.has(own)

    def says(self, words: str) -> bool:
        """In a notice of its own: the query and other sites' titles can hold any words."""
        return self.is_bare and bool(re.search(words, self._text, re.IGNORECASE))

    @cached_property
    def is_bare(self) -> bool:
        links = {attribute(link, "href") for link in self.all('a[href^="http"]')}
        leading_out = sum(not ENGINES_HOSTS.search(link[:60]) for link in links)
        return leading_out <= MOST_LINKS_OUT and not self.has("a h3, h2 a") and len(self.all("img")) < 15

    @cached_property
    def _text(self) -> str:
        text = plain(self.tree.body.text(separator=" ")) if self.tree.body else ""
        for query in filter(None, map(self.setting, ("q", "text"))):
            text = text.replace(query, "") if len(query) > 10 else text
        return text

    def thumbnail(self, tile: LexborNode | None, *known: object, site: str = "") -> str:
        """The very picture that was shown if it was saved, since engines' thumbnails expire."""
        image = tile.css_first("img") if tile else None
        sources = [attribute(image, name).strip() for name in ("src", "data-src", "data-iurl")]
        sources += [each for each in known if isinstance(each, str)]
        for source in filter(None, sources):
            saved = self.embedded(source) if self.embedded and not source.startswith("data:") else source
            if saved.startswith("data:image/") and not PLACEHOLDER.match(saved):
                return saved
        # The addresses in an engine's data come first: the tile's own may be cropped.
        addresses = [*known, *(urljoin(site, each) if re.match(r"/\w", each) else each for each in sources)]
        return next(filter(None, map(web_address, addresses)), "")


@dataclass
class Found:
    layout: str
    hits: list[Hit]
    # The markup that they were read from, which is all that is kept of the page.
    evidence: list[LexborNode | str]
    first_rank: int = 1
    next_rank: int | None = None  # where the engine's link to the next page starts
    total: int | None = None
    query: str = ""  # where the search box does not tell
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    engine: str
    kind: Kind
    query_field: str
    # Gives no hits only for the engine's own notice that it found nothing, and None for any other page.
    read: Callable[[Page], Found | None]
