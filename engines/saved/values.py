"""Plain text, numbers and addresses, out of markup and JSON that may hold anything."""

import json
import re
from html import unescape
from typing import Any
from urllib.parse import parse_qs

from selectolax.lexbor import LexborNode

UNSEEN = re.compile("[\ue000\ue001\u200e\u200f\u202a-\u202e]")  # Bing's highlights, and direction marks
EMPHASIS = re.compile(r"</?(?:b|em|strong)>")
SEPARATOR = r"[.,\s'’٬]"
NUMBER = re.compile(rf"\d{{1,3}}(?:{SEPARATOR}\d\d){{0,4}}(?:{SEPARATOR}\d{{3}}){{1,5}}(?!\d)|\d{{1,18}}")


def plain(value: Any) -> str:
    return " ".join(UNSEEN.sub("", value).split()) if isinstance(value, str) else ""


def unmarked(value: Any) -> str:
    """For text in JSON that has highlights and entities, which may be escaped twice."""
    return plain(unescape(unescape(EMPHASIS.sub("", plain(value)))))


def text_of(node: LexborNode | None) -> str:
    return plain(node.text()) if node else ""


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attrs.get(name) or "") if node else ""


def closest(node: LexborNode, *, tag: str = "", classes: tuple[str, ...] = ()) -> LexborNode | None:
    """The nearest ancestor with that tag, or with one of those classes."""
    parent = node.parent
    while parent and parent.is_element_node:
        if parent.tag == tag or not set(classes).isdisjoint(attribute(parent, "class").split()):
            return parent
        parent = parent.parent
    return None


def parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = value[step] if isinstance(value, dict | list) else None  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def parameter(url: str, name: str) -> str:
    return parse_qs(url.partition("?")[2].partition("#")[0]).get(name, [""])[0]


def web_address(value: Any) -> str:
    """Nothing but http and https: anything else would be taken for a path, or end up in a link."""
    url = value.strip() if isinstance(value, str) else ""
    if url.startswith("//"):
        return f"https:{url}"
    return url if url.lower().startswith(("http://", "https://")) else ""


def whole(value: Any) -> int | None:
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def hit_count(text: str) -> int | None:
    """The largest number outside brackets: the others are a page, a range of ranks or the time taken."""
    numbers = NUMBER.findall(re.split(r"[(（]", text)[0][:200])
    return max((int(re.sub(r"\D", "", number)) for number in numbers), default=None)
