"""Telling saved results from other files by their content."""

import re
from collections.abc import Callable

from engines.listing import Listing, SearchFailed
from engines.saved import duckduckgo_images
from engines.saved.embedded import in_folder, read_mhtml
from engines.saved.reading import read_page
from engines.saved.values import parsed

MAX_BYTES = 50_000_000
FORMS = {
    "MHTML": re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE),
    "HTML": re.compile(
        rb"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|script|div|ul|table)[\s>])",
        re.IGNORECASE,
    ),
    "XML": re.compile(rb"<\?xml|<rsp\b"),
    "JSON": re.compile(rb'(?:\w+\()?(?:\[\s*)?\{\s*"'),
    "Safari": re.compile(rb"bplist00"),
}
CUT_OFF = "The page has no end tag, so the file may be cut off and its list incomplete."


def form_of(data: bytes) -> str:
    """A key of FORMS, or nothing for a file such as a table."""
    start = _ascii(data[:8000]).lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return next((form for form, pattern in FORMS.items() if pattern.match(start)), "")


def _ascii(data: bytes) -> bytes:
    return data.replace(b"\0", b"")  # as UTF-16 pads it


def read_saved(data: bytes, beside: Callable[[str], bytes] | None = None) -> Listing | None:
    """None if it is no page, reply or snapshot. `beside` reads a file near it, or gives no bytes."""
    form = form_of(data)
    if not form:
        return None
    if len(data) > MAX_BYTES:
        raise SearchFailed(f"This {form} file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    if form == "Safari":
        raise SearchFailed("Safari's web archives cannot be read. Save the page as “Page Source”.")
    if form == "MHTML":
        return read_mhtml(data)
    if form == "HTML":
        listing = read_page(data, embedded=in_folder(beside) if beside else None)
        if not re.search(rb"</(?:html|body)>", _ascii(data), re.IGNORECASE):
            listing.warnings.append(CUT_OFF)
        return listing
    return _read_reply(data)


def _read_reply(data: bytes) -> Listing | None:
    from engines.saved.snapshot import read_snapshot
    from engines.services import read_reply

    return read_snapshot(data) or duckduckgo_images.read(parsed(data)) or read_reply(data)
