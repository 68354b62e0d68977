"""Telling saved results from other files by their content."""

import re
from collections.abc import Callable

from engines.listing import Listing, SearchFailed
from engines.saved import duckduckgo_images
from engines.saved.embedded import in_folder, read_mhtml
from engines.saved.failures import UnknownLayout
from engines.saved.page import Embedded
from engines.saved.reading import NEXT_PAGE, read_page
from engines.saved.values import parsed

MAX_BYTES = 50_000_000
FORMS = {
    "MHTML": re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/related", re.IGNORECASE),
    "HTML": re.compile(
        rb"(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|!--|"
        rb"(?:html|head|body|meta|title|base|link|style|script|main|div|span|[uo]l|li|table)[\s>])",
        re.IGNORECASE,
    ),
    "XML": re.compile(rb"<\?xml|<rsp\b"),
    "JSON": re.compile(rb'(?:\w+\()?(?:\[\s*)?\{\s*"'),
    "Safari": re.compile(rb"bplist00"),
}
# Not one in a script's string or in an attribute, where a quotation mark follows.
END_TAG = re.compile(rb"</(?:html|body)>\s*(?:$|<(?!/))", re.IGNORECASE)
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
        return _read_html(data, in_folder(beside) if beside else None)
    return _read_reply(data)


def _read_html(data: bytes, embedded: Embedded | None) -> Listing:
    if END_TAG.search(_ascii(data)):
        return read_page(data, embedded=embedded)
    try:
        listing = read_page(data, embedded=embedded)
    except UnknownLayout as failure:
        raise UnknownLayout(f"{failure} This file has no end tag, so it may be cut off.") from None
    listing.warnings.append(CUT_OFF)
    # What was lost stays a gap: the next page must not move up into its ranks.
    listing.settings.setdefault(NEXT_PAGE, str(listing.first_rank + len(listing.hits)))
    return listing


def _read_reply(data: bytes) -> Listing | None:
    from engines.saved.snapshot import read_snapshot
    from engines.services import read_reply

    return read_snapshot(data) or duckduckgo_images.read(parsed(data)) or read_reply(data)
