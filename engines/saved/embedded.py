"""Pages that were saved with their pictures: in one MHTML file, or in a folder beside the page."""

import email
import io
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

from engines.listing import Listing, SearchFailed
from engines.saved.page import Embedded
from engines.saved.reading import read_page

MAX_THUMBNAIL_BYTES = 1_000_000
# One folder down and no further, since a page must not reach other files.
IN_FOLDER = re.compile(r"(?:\./)?((?!\.\./)[^/\\:]+/[^/\\:]+)")


def read_mhtml(data: bytes) -> Listing:
    message = email.message_from_bytes(data)
    parts = list(message.walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise SearchFailed("This MHTML file is cut off or damaged. Save the page again.")
    by_address = {_address(part): part for part in parts}

    def embedded(source: str) -> str:
        return _data_url(_body(by_address[source])) if source in by_address else ""

    html: str | bytes = _body(page)
    with suppress(LookupError, UnicodeError):  # Chromium names no charset here, but does in the page
        html = _body(page).decode(page.get_content_charset(""), "replace")
    listing = read_page(html, _address(page), embedded)
    with suppress(ValueError):
        saved_at = parsedate_to_datetime(str(message.get("Date", "")))
        listing.captured_at = saved_at if saved_at.tzinfo else saved_at.replace(tzinfo=UTC)
    return listing


def in_folder(beside: Callable[[str], bytes]) -> Embedded:
    def embedded(source: str) -> str:
        path = IN_FOLDER.fullmatch(unquote(source))
        return _data_url(beside(path[1])) if path else ""

    return embedded


def _address(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _body(part: Message) -> bytes:
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""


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
