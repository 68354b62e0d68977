"""From bytes to a tree, as a browser without scripts builds it."""

import re

import chardet
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode, resolve_encoding

from engines.webpages.content import MAX_HTML_BYTES, File, Unviewable

MAX_NESTING = 5000
CONTAINER = re.compile(r"<(/?)(?:div|ul|ol|dl|section|article|blockquote)[\s>]", re.IGNORECASE)


def parse_html(file: File) -> LexborHTMLParser:
    text = decode(file)
    _check_nesting(text)
    return LexborHTMLParser(text)


def decode(file: File) -> str:
    """By the byte order mark, else the header, else the page's own declaration, else a guess."""
    if len(file.data) > MAX_HTML_BYTES:
        raise Unviewable(f"The page is larger than the limit of {MAX_HTML_BYTES // 1_000_000} MB")
    return html_to_unicode(f"charset={file.charset}", file.data, auto_detect_fun=_guess)[1]


def _guess(data: bytes) -> str | None:
    return resolve_encoding(chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8")


def _check_nesting(text: str) -> None:
    """The standard's parser looks through all open elements at each of these tags."""
    depth = 0
    for closing in CONTAINER.findall(text):
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > MAX_NESTING:
            raise Unviewable(f"The page nests its elements more than {MAX_NESTING:,} deep")
