"""Showing archived pictures. People get our own rendering, never the bytes of the origin."""

import io

from django.conf import settings
from django.http import Http404, HttpResponse

from engines.archive import Archive

LARGE_PIXELS = 1600
BLURRED_CELLS = 4  # along a side: all that is left of a flagged picture
FLAG_SECONDS = 50  # how long a browser may keep a thumbnail that could be flagged


def archive() -> Archive:
    return Archive(settings.ARCHIVE_ROOT)


def own_group(sha256: str) -> int:
    """A group is named after its best picture, so the name does not depend on what arrived first."""
    return int(sha256[:16], 16) >> 1


def picture_response(sha256: str, size: str) -> HttpResponse:
    from engines import pictures

    store = archive()
    try:
        if size == "thumbnail":
            data = store.thumbnail(sha256)
        elif size == "large":
            data = pictures.render(store.read(sha256), LARGE_PIXELS)
        else:
            raise Http404
    except FileNotFoundError:
        raise Http404 from None
    # No date and no ETag: the order in which pictures were fetched would give their rank away.
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=86400, immutable"})


def _blurred(jpeg: bytes) -> bytes:
    from PIL import Image, ImageFilter

    image = Image.open(io.BytesIO(jpeg)).convert("RGB")
    cells = image.resize((BLURRED_CELLS, BLURRED_CELLS), Image.Resampling.BOX)
    wash = cells.resize(image.size, Image.Resampling.BILINEAR)
    file = io.BytesIO()
    wash.filter(ImageFilter.GaussianBlur(max(image.size) / 10)).save(file, "JPEG", quality=85)
    return file.getvalue()


def flaggable_thumbnail(sha256: str, *, flagged: bool) -> HttpResponse:
    response = picture_response(sha256, "thumbnail")
    if flagged:
        response.content = _blurred(response.content)
    response["Cache-Control"] = f"private, max-age={FLAG_SECONDS}"
    return response
