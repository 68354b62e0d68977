"""Puts a page's safe markup, its images and our typography together as one file that needs no other."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path

from engines.archive import Archive
from engines.webpages.images import SHOWN_PIXELS, ArchivedImage

MAX_EMBEDDED = 12_000_000  # characters of images in one copy, repeats included
# The sanitiser writes every `<` of text, and every `"` of an attribute, as an entity.
IMAGE = re.compile(r'<img src="(\d+)" alt="([^"]*)" width="(\d*)">')
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def assemble(title: str, body: str, images: Sequence[ArchivedImage], archive: Archive) -> str:
    room = MAX_EMBEDDED

    @cache
    def embedded(place: int) -> str:
        known = place < len(images) and images[place]["sha256"]
        return b64encode(archive.read(images[place]["rendering"])).decode() if known else ""

    def show(found: re.Match[str]) -> str:
        nonlocal room
        place, alt = int(found[1]), found[2].replace("<", "&lt;").replace(">", "&gt;")
        jpeg = embedded(place)
        if not jpeg or len(jpeg) > room:
            return f'<span class="missing">Picture not archived{": " * bool(alt)}{alt}</span>'
        room -= len(jpeg)
        width, height = images[place]["width"], images[place]["height"]
        shown = min(int(found[3] or width), max(1, SHOWN_PIXELS * width // max(width, height)))
        size = f'width="{shown}" height="{max(1, shown * height // width)}"'
        return f'<img src="data:image/jpeg;base64,{jpeg}" alt="{alt}" {size}>'

    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        # So that a copy that someone saves stays safe without our headers.
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title or 'Archived page')}</title><style>{_style()}</style></head>"
        f"<body>{IMAGE.sub(show, body)}</body></html>"
    )


@cache
def _style() -> str:
    return Path(__file__).with_name("copy.css").read_text("utf-8")
