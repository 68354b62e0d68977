"""One engine's answer to one query, however it was obtained."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from engines.refusal import Refusal

Kind = Literal["images", "documents"]


@dataclass(frozen=True)
class Hit:
    """All text is plain: no markup and no entities. A hit with no address and no id is a gap in the ranks."""

    image_url: str = ""
    thumbnail_url: str = ""  # may be a data: URL
    page_url: str = ""
    title: str = ""
    snippet: str = ""
    document: str = ""  # the engine's own id, where its users know documents by that
    text: str = ""  # the whole of a document that has no page of its own


@dataclass(frozen=True)
class RawReply:
    """What the engine sent, with any key taken out."""

    body: bytes
    media_type: str


@dataclass
class Listing:
    kind: Kind
    hits: list[Hit]  # in the engine's order
    engine: str = ""  # its name, where the reply tells
    query: str = ""  # likewise
    first_rank: int = 1  # above 1 for a later page of results
    total: int | None = None  # the engine's hit count, unless that is capped or absent
    captured_at: datetime | None = None
    settings: dict[str, str] = field(default_factory=dict)  # what shaped the list; never a key
    replies: list[RawReply] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    picture: Callable[[str], bytes] | None = None  # reads an `image_url` that is a path


class SearchFailed(Refusal):
    """There is no whole list, which is not the same as an empty one.

    `hopeless` says that other queries would fail alike, as with a bad key or a spent allowance.
    """

    def __init__(self, reason: str, *, hopeless: bool = False, replies: list[RawReply] | None = None) -> None:
        super().__init__(reason)
        self.hopeless = hopeless
        self.replies = replies or []
