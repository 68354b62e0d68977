"""A page that a browser saved as a single file, with its pictures."""

import email
from dataclasses import dataclass
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message


@dataclass(frozen=True)
class Bundle:
    page: bytes
    url: str
    charset: str  # Chromium names none here, but does in the page
    date: str
    _parts: dict[str, Message]

    def file(self, address: str) -> bytes:
        """Empty if the bundle lacks it."""
        return _body(self._parts[address]) if address in self._parts else b""


def unpack(data: bytes) -> Bundle | None:
    """None if it is cut off or damaged."""
    message = email.message_from_bytes(data)
    parts = list(message.walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or CloseBoundaryNotFoundDefect in map(type, message.defects):
        return None
    named = {_address(part): part for part in parts if _address(part)}
    named |= {f"cid:{str(part['Content-ID']).strip('<>')}": part for part in parts}
    return Bundle(
        _body(page), _address(page), page.get_content_charset(""), str(message.get("Date", "")), named
    )


def _address(part: Message) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _body(part: Message) -> bytes:
    body = part.get_payload(decode=True)
    return body if isinstance(body, bytes) else b""
