"""From bytes to a tree, as a browser without scripts builds it."""

import codecs
import re
from html import escape

from selectolax.lexbor import LexborHTMLParser

from engines.webpages.content import MAX_HTML_BYTES, File, Unviewable

MAX_NESTING = 5000
BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTAINER = re.compile(rb"<(/?)(?:div|ul|ol|dl|section|article|blockquote)[\s>]", re.IGNORECASE)


def parse_html(file: File) -> LexborHTMLParser:
    if len(file.data) > MAX_HTML_BYTES:
        raise Unviewable(f"The page is larger than the limit of {MAX_HTML_BYTES // 1_000_000} MB")
    _check_nesting(file.data)
    return LexborHTMLParser(_declaration(file).encode() + file.data, encoding=True)


def plain_text(file: File) -> str:
    """Decoded just as a page is."""
    return parse_html(file).raw_html.decode(errors="replace").removeprefix(_declaration(file))


def _declaration(file: File) -> str:
    """The parser takes no header. As the first declaration, the header's outranks the page's own."""
    return "" if file.data.startswith(BOMS) else f'<meta charset="{escape(file.charset[:40])}">'


def _check_nesting(data: bytes) -> None:
    """The standard's parser looks through all open elements at each of these tags."""
    depth = 0
    for closing in CONTAINER.findall(data):
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > MAX_NESTING:
            raise Unviewable(f"The page nests its elements more than {MAX_NESTING:,} deep")
