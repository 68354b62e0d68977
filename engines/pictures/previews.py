import io
from dataclasses import dataclass

from PIL import Image

from engines.pictures.decoding import decode
from engines.pictures.fingerprints import hash_and_fingerprint

THUMBNAIL_SIZE = 320


@dataclass(frozen=True)
class Preview:
    width: int  # of the original, upright
    height: int
    format: str  # JPEG, PNG, WEBP, GIF, AVIF, HEIF, BMP, TIFF, ICO or SVG
    thumbnail: bytes  # a JPEG
    dhash: int  # signed, to fit a database's 64-bit integer
    fingerprint: bytes  # of fixed length, for `engines.duplicates`


def preview(data: bytes) -> Preview:
    decoded = decode(data, THUMBNAIL_SIZE)
    # A tiny picture is shown enlarged, where the usual losses would be plain to see.
    thumbnail = _jpeg(decoded.image, fine=max(decoded.image.size) <= THUMBNAIL_SIZE // 2)
    dhash, fingerprint = hash_and_fingerprint(decoded)
    return Preview(decoded.width, decoded.height, decoded.format, thumbnail, dhash, fingerprint)


def render(data: bytes, size: int) -> bytes:
    """The picture as a JPEG with at most `size` pixels on its long side."""
    return _jpeg(decode(data, size).image, fine=True)


def _jpeg(image: Image.Image, *, fine: bool) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92 if fine else 85, subsampling="4:4:4" if fine else "4:2:0")
    return file.getvalue()
