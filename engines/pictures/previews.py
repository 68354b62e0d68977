import io
from dataclasses import dataclass

import imagehash
import numpy as np
from PIL import Image

from engines.pictures.decoding import decode

THUMBNAIL_SIZE = 320


@dataclass(frozen=True)
class Preview:
    width: int  # of the original, upright
    height: int
    format: str  # JPEG, PNG, WEBP, GIF, AVIF, HEIF, BMP, TIFF, ICO or SVG
    thumbnail: bytes  # a JPEG
    phash: int  # signed, to fit a database's 64-bit integer


def preview(data: bytes) -> Preview:
    decoded = decode(data, THUMBNAIL_SIZE)
    # A tiny picture is shown enlarged, where the usual losses would be plain to see.
    thumbnail = _jpeg(decoded.image, fine=max(decoded.image.size) <= THUMBNAIL_SIZE // 2)
    return Preview(decoded.width, decoded.height, decoded.format, thumbnail, _phash(decoded.image))


def render(data: bytes, size: int) -> bytes:
    """The picture as a JPEG with at most `size` pixels on its long side."""
    return _jpeg(decode(data, size).image, fine=True)


def _jpeg(image: Image.Image, *, fine: bool) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92 if fine else 85, subsampling="4:4:4" if fine else "4:2:0")
    return file.getvalue()


def _phash(image: Image.Image) -> int:
    # ImageHash shrinks to 32 × 32 with a slow filter. Block averages get most of the way there.
    grey = image.convert("L").reduce((max(1, image.width // 80), max(1, image.height // 80)))
    return int.from_bytes(np.packbits(imagehash.phash(grey).hash).tobytes(), signed=True)
