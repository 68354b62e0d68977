"""From bytes to a tree, as a browser without scripts builds it."""

import codecs
import re

import chardet
from selectolax.lexbor import LexborHTMLParser

from engines.webpages.content import MAX_HTML_BYTES, File, Unviewable

MAX_NESTING = 5000
BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTAINER = re.compile(r"<(/?)(?:div|ul|ol|dl|section|article|blockquote)[\s>]", re.IGNORECASE)
NOT_PRINTABLE = re.compile(rb"[^ -}]")
DECLARED_WITHIN = 4096  # bytes


def parse_html(file: File) -> LexborHTMLParser:
    text = decode(file)
    _check_nesting(text)
    return LexborHTMLParser(text)


def decode(file: File) -> str:
    """By the byte order mark, else the header, else the page's own declaration, else a guess."""
    if len(file.data) > MAX_HTML_BYTES:
        raise Unviewable(f"The page is larger than the limit of {MAX_HTML_BYTES // 1_000_000} MB")
    # chardet takes no header, and disowns a declaration over one stray byte. So it first gets those alone.
    head = f'<meta charset="{file.charset}">'.encode(errors="replace") + file.data[:DECLARED_WITHIN]
    found = chardet.detect(NOT_PRINTABLE.sub(b" ", head), prefer_superset=True)
    if found["mime_type"] == "text/plain" or file.data.startswith(BOMS):
        found = chardet.detect(file.data, prefer_superset=True, max_bytes=len(file.data))
    encoding = found["encoding"] or "utf-8"
    return file.data.decode("cp932" if encoding == "SHIFT_JIS" else encoding, "replace")  # as browsers do


def _check_nesting(text: str) -> None:
    """The standard's parser looks through all open elements at each of these tags."""
    depth = 0
    for closing in CONTAINER.findall(text):
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > MAX_NESTING:
            raise Unviewable(f"The page nests its elements more than {MAX_NESTING:,} deep")
