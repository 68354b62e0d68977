"""Keeps decoding within a fixed amount of memory, whatever a header claims."""

import threading
from contextlib import AbstractContextManager, nullcontext

from PIL import Image

from engines.pictures.errors import NotAPicture

# The two formats that cameras write are accepted beyond any camera's size. The rest must be decoded
# whole, and their limits follow from the memory that each decoder needs for a pixel.
MAX_MEGAPIXELS = {
    "JPEG": 250,
    "HEIF": 250,
    "progressive JPEG": 110,
    "PNG": 80,
    "GIF": 80,
    "BMP": 80,
    "TIFF": 80,
    "WEBP": 50,
    "AVIF": 50,
    "ICO": 1,
}
MAX_SIDE = 65_535
LARGE_PIXELS = 8_000_000

_one_large_picture = threading.Lock()


def check_size(header: Image.Image, format: str) -> None:
    kind = "progressive JPEG" if header.info.get("progressive") else format
    width, height = header.size
    if width * height > MAX_MEGAPIXELS[kind] * 1_000_000:
        limit = f"{MAX_MEGAPIXELS[kind]} megapixels for {kind}"
    elif max(width, height) > MAX_SIDE:
        limit = f"{MAX_SIDE:,} on a side"
    else:
        return
    raise NotAPicture(f"The picture has too many pixels: {width:,} × {height:,}, and the limit is {limit}")


def turn_to_decode(header: Image.Image) -> AbstractContextManager[object]:
    """Large pictures take turns, so that memory does not grow with the number of threads."""
    return _one_large_picture if header.width * header.height > LARGE_PIXELS else nullcontext()
