"""Tells formats apart by their first bytes, since hosts and file names often lie."""

import io
import re
from importlib import import_module

from PIL import Image

from engines.pictures.errors import NotAPicture

# Format: (signature, module, reader). No other of Pillow's readers ever sees downloaded bytes, and each
# is imported only when its format is met.
READERS = {
    "JPEG": (rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    "PNG": (rb"\x89PNG\r\n\x1a\n", "PIL.PngImagePlugin", "PngImageFile"),
    "WEBP": (rb"RIFF....WEBP", "PIL.WebPImagePlugin", "WebPImageFile"),
    "GIF": (rb"GIF8[79]a", "PIL.GifImagePlugin", "GifImageFile"),
    "AVIF": (rb"....ftyp(....){0,10}avi[fs]", "PIL.AvifImagePlugin", "AvifImageFile"),
    "HEIF": (rb"....ftyp(he[iv][cxms]|mif1|msf1)", "pillow_heif", "HeifImageFile"),
    "BMP": (rb"BM.{12}.\0\0\0", "PIL.BmpImagePlugin", "BmpImageFile"),
    "TIFF": (rb"II[*+]\0|MM\0[*+]", "PIL.TiffImagePlugin", "TiffImageFile"),
    "ICO": (rb"\0\0\x01\0[^\0]\0", "PIL.IcoImagePlugin", "IcoFile"),
}
COMMENT_OR_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:!doctype\s+)?(?:\w+:)?(\w+)", re.DOTALL | re.IGNORECASE)
HTML_TAGS = {"html", "head", "body", "meta", "title", "script", "link", "style", "div", "p", "h1", "a", "br"}


def identify(data: bytes) -> str:
    """One of the keys of READERS, or "SVG"."""
    for name, (signature, _, _) in READERS.items():
        if re.match(signature, data, re.DOTALL):
            return name
    if not data or data.isspace():
        raise NotAPicture("The file is empty")
    tag = _first_tag(data)
    if tag == "svg":
        return "SVG"
    if tag in HTML_TAGS:
        raise NotAPicture("This is a web page, not a picture")
    raise NotAPicture("This is not a picture in any format that the web uses")


def read_header(data: bytes, format: str) -> Image.Image:
    """The first frame, with its pixels not yet decoded."""
    _, module, reader = READERS[format]
    opened = getattr(import_module(module), reader)(io.BytesIO(data))
    # An icon is a set of pictures, largest first, and its directory may lie about their sizes.
    return opened.frame(0) if format == "ICO" else opened


def _first_tag(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    text = data[:65_536].decode(encoding, errors="replace").lstrip()
    if not text.startswith("<"):
        return ""
    return next((found[1].lower() for found in COMMENT_OR_TAG.finditer(text) if found[1]), "")
