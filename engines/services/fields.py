"""Values out of a service's reply, where any of them may be missing, null or of another type."""

import re
from html import unescape
from typing import Any

from engines.services.answers import not_understood

ENTITY = re.compile(r"&#?\w{1,32};")
HIGHLIGHT = re.compile(r"<(b|strong|em|span|div)\b[^<>]*>([^<]*)</\1>")
BING_HIGHLIGHT = dict.fromkeys([0xE000, 0xE001])


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def rows_of(service: str, rows: Any) -> list[dict[str, Any]]:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise not_understood(service)
    return rows


def count(value: Any) -> int | None:
    """Services send numbers as numbers or as text."""
    whole = re.fullmatch(r"([0-9]{1,18})(\.0)?", str(value))
    return int(whole[1]) if whole else None


def link(*candidates: Any) -> str:
    """The first that is a web address."""
    for candidate in candidates:
        url = candidate.strip() if isinstance(candidate, str) else ""
        if url[:11].lower().startswith(("http://", "https://", "data:image/", "//")):
            return f"https:{url}" if url.startswith("//") else url
    return ""


def text(value: Any) -> str:
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def plain(value: Any) -> str:
    """For a field that is meant as text, but gets highlights and entities. "vector<int>" and "R&D" stay."""
    bare = HIGHLIGHT.sub(r"\2", text(value)).translate(BING_HIGHLIGHT)
    return text(ENTITY.sub(lambda entity: unescape(entity[0]), bare))


def from_html(value: Any) -> str:
    from selectolax.lexbor import LexborHTMLParser

    markup = text(value)
    if "<" not in markup:
        return text(unescape(markup))
    page = LexborHTMLParser(re.sub(r"(?i)<(?=/?(br|p|div|li)\b)", " <", markup).encode(errors="replace"))
    page.strip_tags(["script", "style"])
    return text(page.text())
