"""A page that a browser saved as a single file, with its images."""

import email
from dataclasses import replace
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message

from engines.webpages.content import Content, File, Forward, Unviewable
from engines.webpages.html_pages import read_html


def read_mhtml(file: File) -> Content | Forward:
    message = email.message_from_bytes(file.data)
    parts = list(message.walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or CloseBoundaryNotFoundDefect in map(type, message.defects):
        raise Unviewable("The MHTML file is cut off or damaged")
    url = str(page.get("Content-Location", file.url))
    content = read_html(File(_bytes(page), url, "text/html", page.get_content_charset("")))
    if isinstance(content, Content):
        named = {str(part["Content-Location"]): part for part in parts}
        named |= {f"cid:{str(part['Content-ID']).strip('<>')}": part for part in parts}
        content.images = [
            replace(image, data=_bytes(named[image.url])) if image.url in named else image
            for image in content.images
        ]
    return content


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
