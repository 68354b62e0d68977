"""What goes into the reading of a page, what comes out, and the limits on both."""

from dataclasses import dataclass, field

from engines.refusal import Refusal

MAX_BYTES = 30_000_000  # of any file
MAX_HTML_BYTES = 10_000_000  # and of plain text
MAX_COPY_CHARACTERS = 2_000_000  # of markup; a longer copy is cut, and says so
MAX_IMAGES = 50
MAX_LINKS = 2000
MAX_TITLE = 500  # characters, and of an image's description


class Unviewable(Refusal):
    """A judge could not tell from this file what a visitor would have seen."""


@dataclass(frozen=True)
class File:
    data: bytes
    url: str = ""  # after redirects
    media_type: str = ""
    charset: str = ""


@dataclass(frozen=True)
class PageImage:
    url: str
    alt: str = ""
    data: bytes = b""  # if it came inside the file


@dataclass
class Content:
    format: str  # html, text, pdf or picture
    title: str = ""
    text: str = ""
    body: str = ""  # safe markup, in which the `src` of an image is its place in `images`
    images: list[PageImage] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Forward:
    """The page only sends its visitors on."""

    url: str
