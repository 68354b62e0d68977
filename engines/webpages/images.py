"""A page's images in the archive: the original, and the JPEG of ours that a copy shows."""

import io
from typing import NotRequired, TypedDict

from engines.archive import Archive

MAX_IMAGE_BYTES = 10_000_000
SHOWN_PIXELS = 800  # on the long side


class Stored(TypedDict):
    sha256: str  # of the original; empty if it could not be had
    reason: NotRequired[str]  # why not
    rendering: NotRequired[str]  # the SHA-256 of our JPEG
    width: NotRequired[int]
    height: NotRequired[int]


class ArchivedImage(Stored):
    url: str  # empty for one that was written into the page
    alt: str


def missing(reason: str) -> Stored:
    return {"sha256": "", "reason": reason}


def store_image(data: bytes, archive: Archive, *, limit: int = MAX_IMAGE_BYTES) -> Stored:
    from engines.pictures import NotAPicture
    from engines.pictures.decoding import decode

    if len(data) > limit:
        return missing(f"The picture is larger than the limit of {limit // 1_000_000} MB")
    try:
        decoded = decode(data, SHOWN_PIXELS)
    except NotAPicture as reason:
        return missing(str(reason))
    jpeg = io.BytesIO()
    decoded.image.save(jpeg, "JPEG", quality=82)
    return {
        "sha256": archive.add(data),
        "rendering": archive.add(jpeg.getvalue()),
        "width": decoded.width,
        "height": decoded.height,
    }
