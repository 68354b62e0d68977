"""What is stored of a page: its results, and nothing of whoever was signed in.

A whole page holds their name, e-mail address, place and tokens, in ever new spots. So this copies
what is wanted, and does not try to strike out the rest.
"""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engines.listing import RawReply
from engines.saved.page import Found, Reader

ATTRIBUTES = {
    *("class", "id", "href", "src", "alt", "title", "m", "data-src", "data-iurl", "data-idx", "data-ri"),
    *("data-id", "data-docid", "data-lpage", "data-ou", "data-ru", "data-pt", "data-origurl"),
    *("data-referenceurl", "aria-label"),
}
TRACKERS = re.compile(r"([?&])(?:ved|ei|usg|sxsrf|sstk|fclid|FPIG|IG|cvid|authuser|\.crumb)=[^&]*")


def kept_copy(found: Found, reader: Reader, query: str) -> RawReply:
    """A page that reads as the same results again."""
    parts = [part if isinstance(part, str) else _markup(part) for part in found.evidence]
    head = f"<!doctype html><meta charset=utf-8><title>{escape(reader.engine)}</title>"
    box = f'<input name={reader.query_field} value="{escape(query)}">'
    return RawReply("\n".join([head, box, *parts, "</html>"]).encode(errors="replace"), "text/html")


def _markup(node: LexborNode) -> str:
    html = node.html or ""
    copy = LexborHTMLParser(f"<table><tr>{html}</table>" if node.tag == "td" else html)
    copy.strip_tags(["input", "iframe", "template"], recursive=True)
    for element in copy.css("body *"):
        for name, value in element.attributes.items():
            if name not in ATTRIBUTES:
                del element.attrs[name]
            elif name == "href" and value:
                element.attrs[name] = TRACKERS.sub(r"\1", value)
    return (copy.body.inner_html or "") if copy.body else ""
