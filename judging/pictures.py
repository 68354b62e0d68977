"""Showing archived pictures. People get our own rendering, never the bytes of the origin."""

from django.conf import settings
from django.http import Http404, HttpResponse

from engines.archive import Archive

LARGE_PIXELS = 1600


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
