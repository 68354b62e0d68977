"""Files that browsers show but that Pillow, left alone, would refuse or show differently."""

from PIL import Image
from PIL.PngImagePlugin import PngImageFile

PNG_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
# Pillow scales these pixels to eight bits, but not the colour that stands for "transparent".
PNG_KEY_SCALES = {"L;2": 85, "L;4": 17}


def mend_bytes(data: bytes, format: str) -> bytes:
    if format == "JPEG" and not data.endswith(b"\xff\xd9"):
        # The decoder reads a little ahead. This makes up for a lost end mark, but not for lost rows.
        return data + bytes(16)
    return _without_text(data) if format == "PNG" else data


def mend_header(header: Image.Image) -> None:
    if not isinstance(header, PngImageFile):
        return
    layout, key = str(header.tile[0].args), header.info.get("transparency")
    if key and layout == "RGB;16B":
        header.info["transparency"] = tuple(value >> 8 for value in key)
    elif key and layout in PNG_KEY_SCALES:
        header.info["transparency"] = key * PNG_KEY_SCALES[layout]
    if header.default_image:  # a stand-in for programs that cannot animate
        header.seek(1)


def _without_text(png: bytes) -> bytes:
    """Pillow refuses a whole picture over a long or damaged comment, and lets one pose as other metadata."""
    kept, start = bytearray(png[:8]), 8
    while start < len(png):
        kind = png[start + 4 : start + 8]
        end = start + 12 + int.from_bytes(png[start : start + 4])
        if kind not in PNG_TEXT_CHUNKS:
            kept += png[start:end]
        start = end if kind.isalpha() else len(png)
    return bytes(kept)
