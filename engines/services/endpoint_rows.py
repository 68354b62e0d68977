"""From the rows of a reply to results, by the paths that the researcher gave."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urljoin

from engines.listing import Hit, Kind, SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Setting, Values, chosen_kind
from engines.services.endpoint_paths import existing_paths, texts
from engines.services.fields import from_html, link, plain

FIELDS = (
    Setting(
        "image",
        "Path to the image’s address",
        help="Within a row, such as media.0.url. Put | between alternatives. "
        "To make an address from an id, write https://example.org/{id}.jpg.",
    ),
    Setting("thumbnail", "Path to the thumbnail’s address"),
    Setting("page", "Path to the web page’s address"),
    Setting("title", "Path to the title"),
    Setting("snippet", "Path to the snippet"),
    Setting("text", "Path to the full text", help="For documents that have no web page."),
)
BASE = Setting("base", "Base address", help="What relative addresses in the reply start from.")
CONTENT = {"images": ("image", "thumbnail"), "documents": ("page", "text")}
ADDRESSES = ("image", "thumbnail", "page")
SLOT = re.compile(r"\{([^{}]+)\}")
MARKUP = re.compile(r"</(?:p|a|i|b|em|strong|mark|span|div|li|h[1-6])>|<br ?/?>", re.IGNORECASE)
BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6])>|<br ?/?>", re.IGNORECASE)


@dataclass(frozen=True)
class RowReader:
    kind: Kind
    paths: Mapping[str, str]  # by field
    base: str = ""

    @classmethod
    def of(cls, values: Values, base: str = "") -> "RowReader":
        names = ["id", *(setting.name for setting in FIELDS)]
        paths = {name: values[name] for name in names if values[name]}
        return cls(chosen_kind(values), paths, values["base"] or base)

    def check(self) -> None:
        if not any(field in self.paths for field in CONTENT[self.kind]):
            first, second = CONTENT[self.kind]
            raise Refusal(f"Judges need something to look at: give the path “{first}” or “{second}”.")
        for field, path in self.paths.items():
            if len(path) > 500 or set(SLOT.sub("", path)) & set("{}"):
                raise Refusal(f"The path “{field}” is too long, or has a brace without its partner.")
        if self.base and not re.match(r"(?i)https?://[^/@]+(/|$)", self.base):
            raise Refusal("The base address must start with https:// or http://, and hold no login.")

    def hit(self, row: Any) -> Hit:
        name, page = self.first(row, "id"), self.first(row, "page")
        title = " ".join(_lines(self.first(row, "title")))
        snippet = " … ".join(" ".join(_lines(part)) for part in self.values(row, "snippet"))
        if self.kind == "images":
            return Hit(self.first(row, "image"), self.first(row, "thumbnail"), page, title, snippet, name)
        text = "" if page else "\n".join(line for part in self.values(row, "text") for line in _lines(part))
        if text and not name:
            name = f"text-{hashlib.sha256(repr((title, text)).encode()).hexdigest()[:16]}"
        return Hit(page_url=page, title=title, snippet=snippet, document=name, text=text)

    def first(self, row: Any, field: str) -> str:
        return next(iter(self.values(row, field)), "")

    def values(self, row: Any, field: str) -> list[str]:
        """Those of the first alternative that has any."""
        for path in filter(None, map(str.strip, self.paths.get(field, "").split("|"))):
            found = _made(path, row, encode=field in ADDRESSES) if SLOT.search(path) else texts(row, path)
            if field in ADDRESSES:
                found = list(filter(None, map(self._address, found)))
            if found:
                return found
        return []

    def _address(self, found: str) -> str:
        try:
            return link(found) or link(urljoin(self.base, found))
        except ValueError:
            return ""

    def remarks(self, rows: Sequence[Any]) -> list[str]:
        """Warnings about paths that found nothing. It is a failure if that leaves nothing to judge."""
        if not rows:
            return []
        idle = [field for field in self.paths if not any(self.values(row, field) for row in rows)]
        content = [field for field in CONTENT[self.kind] if field in self.paths]
        if set(content) <= set(idle):
            tried = " or ".join(f"the {field} path “{self.paths[field]}”" for field in content)
            relative = any(texts(row, self.paths[field]) for row in rows for field in content)
            advice = " What is there is no web address; a relative one needs the base address." * relative
            raise SearchFailed(
                f"No result has anything usable at {tried}.{advice} The rows have: {existing_paths(rows)}."
            )
        remarks = [f"No result has anything at the {field} path “{self.paths[field]}”." for field in idle]
        if bare := sum(not any(self.values(row, field) for field in content) for row in rows):
            remarks.append(f"{bare:,} of the results came with nothing to look at. They keep their ranks.")
        return remarks


def _lines(value: str) -> list[str]:
    """A field may hold text or HTML, and nothing says which."""
    lines = map(from_html, BLOCK_END.split(value)) if MARKUP.search(value) else map(plain, value.splitlines())
    return list(filter(None, lines))


def _made(template: str, row: Any, *, encode: bool) -> list[str]:
    """A template that lacks any of its parts gives nothing, not half an address."""
    made = ""
    for number, piece in enumerate(SLOT.split(template)):
        if number % 2:
            if not (found := texts(row, piece)):
                return []
            piece = found[0]
            if encode and (made or not link(piece)):  # a whole address may come first, as in {iiif}/full.jpg
                piece = quote(piece, safe="" if "?" in made else "/:,", errors="replace")
        made += piece
    return [made]
