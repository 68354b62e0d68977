"""A recorded reply of Solr, Elasticsearch or OpenSearch. It comes with no paths, so usual names are tried."""

import re
from dataclasses import replace
from typing import Any

from engines.listing import Listing
from engines.services import presets_elastic as elastic
from engines.services import presets_solr as solr
from engines.services.endpoint_pages import Page
from engines.services.endpoint_paths import texts
from engines.services.endpoint_rows import RowReader
from engines.services.fields import at, count

USUAL_NAMES = {
    "image": "imageurl image imageuri imagelink imgurl img imgsrc pictureurl picture photourl photo",
    "thumbnail": "thumbnailurl thumbnail thumburl thumb previewurl",
    "page": "pageurl page url link sourcelink sourceurl foreignlandingurl permalink uri href",
    "title": "title dctitle name headline caption",
    "snippet": "snippet summary description dcdescription abstract excerpt",
    "text": "text content body fulltext",
}
SOLR_TYPE = re.compile(r"_(?:ss?|t|txt|tesim|ssim?|ssi)(?:_[a-z]{2})?$")  # as in title_t
PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)$", re.IGNORECASE)


def read_reply(reply: Any) -> Listing | None:
    if isinstance(at(reply, "response", "docs"), list) or isinstance(at(reply, "responseHeader"), dict):
        listing = _guessed(solr.page(reply), "id")
        query = next(iter(texts(reply, "responseHeader.params.q")), "")
        start = count(at(reply, "response", "start")) or 0
        return replace(listing, engine="Solr", query=re.sub(r"\\(.)", r"\1", query), first_rank=start + 1)
    is_error = at(reply, "error", "type") and isinstance(at(reply, "status"), int)
    if is_error or isinstance(at(reply, "hits", "hits"), list) or at(reply, "_shards"):
        return replace(_guessed(elastic.page(reply), "_id"), engine="Elasticsearch or OpenSearch")
    return None


def _guessed(page: Page, id_path: str) -> Listing:
    keys = dict.fromkeys(key for row in page.rows for key in row if not set(key) & set("{}|"))
    bare = {key: re.sub(r"[\W_]", "", SOLR_TYPE.sub("", key.lower())) for key in keys}
    paths = {"id": id_path}
    for field, names in USUAL_NAMES.items():
        found = [key for name in names.split() for key in keys if bare[key] == name]
        paths[field] = "|".join(f"{key}|{key}.url" for key in found)
    highlights = (row["highlight"] for row in page.rows if isinstance(row.get("highlight"), dict))
    cut_from = dict.fromkeys(key for each in highlights for key in each if bare.get(key) != "title")
    paths["snippet"] = "|".join([*(f"highlight.{key}" for key in cut_from), paths["snippet"]])

    reader = RowReader("images", paths)
    hits = list(map(reader.hit, page.rows))
    if hits and all(not hit.image_url and PICTURE.search(hit.page_url) for hit in hits):
        hits = [replace(hit, image_url=hit.page_url, page_url="") for hit in hits]
    elif not any(hit.image_url or (hit.thumbnail_url and not hit.page_url) for hit in hits):
        reader = replace(reader, kind="documents")
        hits = list(map(reader.hit, page.rows))
    warnings = []
    if hits and not any(hit.image_url or hit.thumbnail_url or hit.page_url or hit.text for hit in hits):
        warnings.append(
            "No field with a usual name holds an address or a text, so the results are known only by their "
            "ids. To choose the fields, connect the engine."
        )
    return Listing(reader.kind, hits, total=page.total, warnings=warnings)
