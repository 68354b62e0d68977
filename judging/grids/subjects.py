"""What a judge is told of a snippet or a page, and where the rest of it is."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from django.urls import reverse

from judging.compiled import compiled
from judging.models import Document, Grid

SIZES = {"thumbnail": "thumbnail", "image": "large"}
COPY = "copy"
ADDRESS_LIMIT = 200
PICTURE_KINDS = (Document.Kind.IMAGE.value, Document.Kind.ON_PAGE.value)

_texts = compiled(
    lambda ids: (
        Document.with_unready.filter(id__in=ids)
        .exclude(kind__in=PICTURE_KINDS)
        .values_list("id", "kind", "title", "text", "page_url")
    )
)


def display_address(url: str) -> str:
    """Host and path alone: engines leave their names in the parameters."""
    place = url.partition("#")[0].partition("?")[0].partition("://")[2]
    host, _, path = place.partition("/")
    return unquote(f"{host.rpartition('@')[2]}/{path}").removesuffix("/")[:ADDRESS_LIMIT]


def subjects(grid: Grid) -> Iterator[dict[str, Any]]:
    """In the grid's order."""
    folder = reverse("grid-picture", args=[grid.key, 0, COPY]).removesuffix(f"0/{COPY}")
    texts = {document: rest for document, *rest in _texts(grid.documents)}
    for position, document in enumerate(grid.documents):
        if document not in texts:
            yield {"kind": "image", **{name: f"{folder}{position}/{size}" for name, size in SIZES.items()}}
            continue
        kind, title, text, url = texts[document]
        rest = {"text": text} if kind == Document.Kind.SNIPPET else {"copy": f"{folder}{position}/{COPY}"}
        yield {"kind": kind, "thumbnail": None, "title": title, "address": display_address(url), **rest}
