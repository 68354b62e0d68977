"""Keeps decoding within a fixed amount of memory, whatever a header claims."""

import threading
from contextlib import AbstractContextManager, nullcontext

from PIL.Image import Image
from PIL.ImageFile import ImageFile

from engines.pictures.errors import NotAPicture

# What cameras write is accepted beyond any camera's size. For the rest, the limit follows from the memory
# that the decoder needs for a pixel: only a plain JPEG can be shrunk without ever being held whole.
MAX_MEGAPIXELS = {
    "JPEG": 250,
    "HEIF": 210,
    "progressive JPEG": 110,
    "PNG": 80,
    "GIF": 80,
    "TIFF": 80,
    "BMP": 50,
    "WEBP": 50,
    "AVIF": 50,
    "ICO": 1,
}
MAX_SIDE = 65_535
MAX_JPEG_SCANS = 1000  # each is a pass over the whole picture; encoders write about ten
LARGE_PIXELS = 8_000_000
START_OF_SCAN = b"\xff\xda"

_one_large_picture = threading.Lock()


def admission(header: Image, data: bytes, format: str) -> AbstractContextManager[object]:
    """Refuses a picture from its header, or returns the context in which to decode it.

    Large pictures take turns, so that memory does not grow with the number of threads.
    """
    kind = "progressive JPEG" if format == "JPEG" and _has_several_scans(header, data) else format
    _check_size(*header.size, kind)
    if kind == "progressive JPEG" and data.count(START_OF_SCAN) > MAX_JPEG_SCANS:
        raise NotAPicture("The JPEG file is too complex to decode")
    is_large = kind != "JPEG" and header.width * header.height > LARGE_PIXELS
    return _one_large_picture if is_large else nullcontext()


def _check_size(width: int, height: int, kind: str) -> None:
    if width * height > MAX_MEGAPIXELS[kind] * 1_000_000:
        limit = f"{MAX_MEGAPIXELS[kind]} megapixels for {kind}"
    elif max(width, height) > MAX_SIDE:
        limit = f"{MAX_SIDE:,} on a side"
    else:
        return
    raise NotAPicture(f"The picture has too many pixels: {width:,} × {height:,}, and the limit is {limit}")


def _has_several_scans(header: Image, data: bytes) -> bool:
    """A JPEG that stores its channels one after another costs as much as a progressive one."""
    assert isinstance(header, ImageFile) and header.fp
    # Pillow stops reading after the first scan's header, whose length tells how many channels it holds.
    full_header_start = header.fp.tell() - 8 - 2 * len(header.getbands())
    return "progressive" in header.info or not data.startswith(START_OF_SCAN, full_header_start)
