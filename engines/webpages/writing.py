"""One walk through a page's tree, which writes its copy and collects its text, images and links."""

import re
from collections.abc import Mapping
from html import escape
from itertools import islice

from selectolax.lexbor import LexborNode

from engines.webpages import addresses
from engines.webpages.content import MAX_COPY_CHARACTERS, MAX_IMAGES, MAX_LINKS, MAX_TITLE, PageImage
from engines.webpages.sanitising import BLOCKS, CARRIED_OVER, INLINE

MAX_DEPTH = 100  # of the copy; what lies deeper is kept, flattened
MAX_STEPS = 500_000  # tags and pieces of text, after which the copy is cut
ICON_PIXELS = 32  # no larger, and it is a tracker, a spacer or an icon
CUT = "The page is longer than this. The copy ends here."
UNSEEN = {
    *("annotation", "annotation-xml", "canvas", "datalist", "head", "input", "noembed", "noframes"),
    *("script", "select", "style", "svg", "template", "textarea", "title"),
}
EMBEDDED = {"audio": "A recording", "video": "A video", "iframe": "A frame", "embed": "Embedded content"}
RENAMED = {
    **dict.fromkeys(("body", "center", "details", "dialog", "fieldset", "form", "hgroup", "main"), "div"),
    **{"legend": "p", "summary": "p", "menu": "ul", "strike": "s", "tt": "code", "button": "small"},
    **dict.fromkeys(("listing", "plaintext", "xmp"), "pre"),
}
SET_APART = {"a", "button", "label"}  # by the site's styles, where the markup has no space
KEPT_EMPTY = {"td", "th"}
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
PIXELS = re.compile(r"\s*([0-9]{1,5})(?:px)?\s*")
Attributes = Mapping[str, str | None]


def note(text: str) -> str:
    """Our own words, set apart from the page's."""
    return f'<p class="note">{escape(text)}</p>'


class Writer:
    def __init__(self, url: str, base: str) -> None:
        self.url, self.base = url, base
        self.markup: list[str] = []
        self.images: list[PageImage] = []
        self.links: dict[str, None] = {}
        self.linked_characters = 0
        self._text: list[str] = []
        self._places: dict[str, int] = {}
        self._open: list[str] = []
        self._starts: list[int] = []  # where in the markup each open element is
        self._last_seen = -1  # where the last thing is that shows
        self._length = 0

    @property
    def text(self) -> str:
        """A line for each block."""
        lines = (" ".join(line.split()) for line in "".join(self._text).split("\0"))
        return "\n".join(filter(None, lines))

    def write(self, root: LexborNode) -> None:
        # A stack and not recursion, since pages nest deeper than Python does. A string ends an element.
        to_do: list[LexborNode | str] = [root]
        for _ in range(MAX_STEPS):
            if not to_do or self._length >= MAX_COPY_CHARACTERS:
                break
            node = to_do.pop()
            if isinstance(node, str):
                self._end(node)
            elif node.is_text_node:
                self._words(node.text_content or "")
            elif node.is_element_node and (tag := self._element(node)) is not None:
                to_do.append(tag)
                to_do.extend(reversed(list(node.iter(include_text=True))))
        if to_do:
            self.markup += [f"</{tag}>" for tag in reversed(self._open) if tag] + [note(CUT)]

    def _add(self, markup: str, *, seen: bool = True) -> None:
        if seen:
            self._last_seen = len(self.markup)
        self.markup.append(markup)
        self._length += len(markup)

    def _words(self, text: str) -> None:
        text = text[: MAX_COPY_CHARACTERS - self._length]
        self._add(escape(text, quote=False), seen=bool(text.strip()))
        self._text.append(text)
        if "a" in self._open:
            self.linked_characters += len(text.strip())

    def _element(self, node: LexborNode) -> str | None:
        """The tag that it was opened with, which is empty if none. None leaves its content out."""
        tag, attributes = node.tag or "", node.attributes
        if tag in UNSEEN or _is_hidden(tag, attributes):
            return None
        if tag in ("img", "amp-img") or (tag == "video" and attributes.get("poster")):
            self._image(node, attributes)
        if tag in EMBEDDED:
            if not _is_icon(attributes):
                self._add(note(f"{EMBEDDED[tag]} was here. It is not in the copy."))
            return None
        if tag in SET_APART and node.prev and node.prev.is_element_node:
            self._words(" ")
        tag = "nav" if attributes.get("role") == "navigation" else RENAMED.get(tag, tag)
        if tag in BLOCKS:
            self._text.append("\0")
        if tag in ("br", "hr") or len(self._open) >= MAX_DEPTH:
            if tag in BLOCKS:
                self._add("<hr>" if tag == "hr" else "<br>")
            return ""
        kept = {name: attributes[name] for name in CARRIED_OVER if attributes.get(name)}
        if tag == "a":
            kept = self._link(attributes.get("href") or "")
        if (tag in ("a", "span") and not kept) or not (tag in BLOCKS or tag in INLINE or tag == "a"):
            return ""
        self._add(_start_tag(tag, kept), seen=False)
        self._open.append(tag)
        self._starts.append(len(self.markup) - 1)
        return tag

    def _end(self, tag: str) -> None:
        if tag:
            self._open.pop()
            start = self._starts.pop()
            if self._last_seen > start or tag in KEPT_EMPTY:
                self._add(f"</{tag}>")
            else:  # it held only icons, or what a script was to fill in
                self.markup[start] = ""
        if tag in BLOCKS:
            self._text.append("\0")

    def _link(self, href: str) -> dict[str, str | None]:
        url = addresses.absolute(href, self.base) if href else ""
        target = addresses.without_fragment(url)
        # The page's own address may carry the mark of the engine that listed it.
        if target in ("", addresses.without_fragment(self.url)):
            return {}
        if len(self.links) < MAX_LINKS:
            self.links[target] = None
        return {"title": url, "data-to": addresses.short_target(url, self.url)}

    def _image(self, node: LexborNode, attributes: Attributes) -> None:
        source = addresses.image_source(attributes)
        if (not source or source.startswith("data:")) and node.parent and node.parent.tag == "picture":
            alternative = next((each for each in islice(node.parent.iter(), 5) if each.tag == "source"), None)
            source = (alternative and addresses.image_source(alternative.attributes)) or source
        if not source or _is_icon(attributes):
            return
        url = source if source.startswith(("data:", "cid:")) else addresses.absolute(source, self.base)
        alt = " ".join((attributes.get("alt") or "").split())[:MAX_TITLE]
        place = self._places.get(url)
        if (
            place is not None
            and place == len(self.images) - 1
            and node.parent
            and node.parent.tag == "noscript"
        ):
            return  # a lazy loader's second copy
        if place is None and url and len(self.images) < MAX_IMAGES:
            place = self._places[url] = len(self.images)
            self.images.append(PageImage(url, alt))
        width = _pixels(attributes.get("width"))
        # A place past the last image shows as one that was not archived.
        shown = {"src": str(MAX_IMAGES if place is None else place), "alt": alt, "width": str(width or "")}
        self._add(_start_tag("img", shown))


def _start_tag(tag: str, attributes: Attributes) -> str:
    pairs = "".join(f' {name}="{escape(value or "")}"' for name, value in attributes.items())
    return f"<{tag}{pairs}>"


def _is_hidden(tag: str, attributes: Attributes) -> bool:
    # Some pages hide all until a script has run, and React sends late parts hidden, under such ids.
    if tag == "body" or (attributes.get("id") or "").startswith("S:"):
        return False
    if tag == "dialog" and "open" not in attributes:
        return True
    hidden = "hidden" in attributes and attributes["hidden"] != "until-found"
    return hidden or bool(HIDING.search(attributes.get("style") or ""))


def _pixels(length: str | None) -> int | None:
    found = PIXELS.fullmatch(length or "")
    return int(found[1]) if found else None


def _is_icon(attributes: Attributes) -> bool:
    sides = [side for name in ("width", "height") if (side := _pixels(attributes.get(name))) is not None]
    # A lazy loader's stand-in may be one pixel, whatever its picture is.
    return bool(sides) and max(sides) <= ICON_PIXELS and not attributes.get("data-src")
