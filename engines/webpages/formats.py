"""Tells what a web result is, from its first bytes and then from what its host claims, and reads it."""

import re
from html import escape

from w3lib.encoding import read_bom

from engines.saved.files import form_of
from engines.webpages.content import MAX_COPY_CHARACTERS, MAX_TITLE, Content, File, Forward, Unviewable
from engines.webpages.html_pages import read_html
from engines.webpages.mhtml import read_mhtml
from engines.webpages.parsing import decode
from engines.webpages.pdf import read_pdf
from engines.webpages.sanitising import sanitise
from engines.webpages.writing import CUT, note

HTML_TYPES = ("text/html", "application/xhtml+xml")
UNKNOWN_TYPES = ("", "application/octet-stream", "application/unknown", "unknown/unknown", "*/*")
TEXT_TYPE = re.compile(r"text/(?!rtf).*|application/(.*\+)?(json|xml)")
TAG = re.compile(rb"<(!doctype|!--|html|head|body|meta|title|script|div|table|h1|p|a|br)\b", re.IGNORECASE)
BINARY = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")
MOST_BINARY = 8  # such bytes in the first thousand
MOST_GARBLED = 0.2  # of the text


def read(file: File) -> Content | Forward:
    """Hostile bytes can make this slow: call it through `Reader`."""
    content = _by_format(file)
    if isinstance(content, Content):
        if content.text.count("\ufffd") > MOST_GARBLED * len(content.text):
            raise Unviewable("The text is unreadable, since the page names the wrong encoding")
        content.title = " ".join(_storable(content.title).split())[:MAX_TITLE]
        content.text, content.body = _storable(content.text), sanitise(_storable(content.body))
    return content


def _by_format(file: File) -> Content | Forward:
    start, claimed = file.data[:1000], file.media_type
    if not file.data.strip():
        raise Unviewable("The file is empty")
    if start.lstrip().startswith(b"%PDF-"):
        return read_pdf(file.data)
    if form_of(file.data) == "MHTML":
        return read_mhtml(file)
    if read_bom(start)[0] or len(BINARY.findall(start)) <= MOST_BINARY:
        if claimed in HTML_TYPES or (claimed in UNKNOWN_TYPES and TAG.search(start.replace(b"\0", b""))):
            return read_html(file)
        if claimed in UNKNOWN_TYPES or TEXT_TYPE.fullmatch(claimed):
            return _read_text(file)
    named = "" if claimed in (*HTML_TYPES, *UNKNOWN_TYPES) else f" ({_storable(claimed[:80])})"
    raise Unviewable(f"The file is not a web page, a picture, a PDF file or plain text{named}")


def _read_text(file: File) -> Content:
    whole = decode(file)
    text = whole[:MAX_COPY_CHARACTERS]
    return Content("text", "", text, f'<pre dir="auto">{escape(text)}</pre>{note(CUT) * (text != whole)}')


def _storable(text: str) -> str:
    """No database takes a NUL or half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
