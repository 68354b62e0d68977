"""Pages that were saved with their pictures: in one MHTML file, or in a folder beside the page."""

import io
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

from engines.listing import Listing, SearchFailed
from engines.mhtml import unpack
from engines.saved.page import Embedded
from engines.saved.reading import read_page

MAX_THUMBNAIL_BYTES = 1_000_000
# One folder down and no further, since a page must not reach other files.
IN_FOLDER = re.compile(r"(?:\./)?((?!\.\./)[^/\\:]+/[^/\\:]+)")


def read_mhtml(data: bytes) -> Listing:
    bundle = unpack(data)
    if bundle is None:
        raise SearchFailed("This MHTML file is cut off or damaged. Save the page again.")
    html: str | bytes = bundle.page
    with suppress(LookupError, UnicodeError):
        html = bundle.page.decode(bundle.charset, "replace")
    listing = read_page(html, bundle.url, lambda source: _data_url(bundle.file(source)))
    with suppress(ValueError):
        saved_at = parsedate_to_datetime(bundle.date)
        listing.captured_at = saved_at if saved_at.tzinfo else saved_at.replace(tzinfo=UTC)
    return listing


def in_folder(beside: Callable[[str], bytes]) -> Embedded:
    def embedded(source: str) -> str:
        path = IN_FOLDER.fullmatch(unquote(source))
        return _data_url(beside(path[1])) if path else ""

    return embedded


def _data_url(data: bytes) -> str:
    from PIL import Image

    if len(data) > MAX_THUMBNAIL_BYTES:
        return ""
    try:
        image = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"])
    except (OSError, ValueError, Image.DecompressionBombError):
        return ""
    is_placeholder = image.size == (1, 1)
    return "" if is_placeholder else f"data:{image.get_format_mimetype()};base64,{b64encode(data).decode()}"
