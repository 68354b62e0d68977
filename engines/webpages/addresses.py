"""The addresses in a page."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, urljoin, urlsplit

MAX_ADDRESS = 4000  # characters
SHORT_TARGET = 48
WANTED_WIDTH = 800  # pixels
# Lazy loaders keep a stand-in in `src`, so theirs come first.
SOURCES = (
    *("data-srcset", "data-lazy-srcset", "data-src", "data-lazy-src", "data-original", "data-lazy"),
    *("srcset", "src", "poster"),
)
# An address may hold commas, but cannot end in one.
CANDIDATE = re.compile(r"([^\s,]\S*)(?:(?<=,)|\s*([^,]*))")
DESCRIPTOR = re.compile(r"(\d{1,5}(?:\.\d{1,5})?)([wx])")
REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*[\s;,]+(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)


def absolute(address: str, base: str) -> str:
    """Empty unless it is on the web."""
    if len(address) > MAX_ADDRESS:
        return ""
    try:
        url = urljoin(base or "https:", address.strip())
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.hostname else ""


def image_source(attributes: Mapping[str, str | None]) -> str:
    sources = [
        _from_srcset(value) if name.endswith("srcset") else value
        for name in SOURCES
        if (value := (attributes.get(name) or "").strip())
    ]
    return min(filter(None, sources), key=lambda source: source.startswith("data:"), default="")


def _from_srcset(srcset: str) -> str:
    """The smallest that fills the copy's column, else the largest."""
    widths = {}
    for address, descriptor in CANDIDATE.findall(srcset):
        size = DESCRIPTOR.match(descriptor)
        number, unit = size.groups() if size else (1, "x")
        widths[address.rstrip(",")] = float(number) * (1 if unit == "w" else WANTED_WIDTH / 2)
    return min(
        widths, key=lambda each: (widths[each] < WANTED_WIDTH, abs(widths[each] - WANTED_WIDTH)), default=""
    )


def refresh_target(content: str, base: str) -> tuple[int, str]:
    """The delay in seconds and the address of a meta refresh."""
    found = REFRESH.match(content)
    return (int(found[1]), absolute(found[2], base)) if found else (0, "")


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def short_target(url: str, page: str) -> str:
    """Where a link leads, in a few characters: without the host if that is the page's own."""
    parts = urlsplit(url)
    host = "" if parts.hostname == urlsplit(page).hostname else str(parts.hostname).removeprefix("www.")
    target = host + unquote(parts.path).rstrip("/") or "/"
    return target if len(target) <= SHORT_TARGET else f"{target[: SHORT_TARGET - 1]}…"
