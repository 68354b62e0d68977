"""DuckDuckGo has no API, but the replies that its image page loads (i.js) can be saved and imported."""

import re
from typing import Any

from engines.listing import Hit, Listing, SearchFailed
from engines.services.fields import at, link, plain, rows_of, text

TITLE = "DuckDuckGo Images"
STEP = 100


def read(reply: Any) -> Listing | None:
    if not isinstance(reply, dict):
        return None
    rows = reply.get("results")
    if "challenge" in reply and not rows:
        raise SearchFailed("DuckDuckGo blocked this request: the reply is a challenge, not results.")
    if not isinstance(rows, list) or not (
        {"vqd", "queryEncoded"} & reply.keys()
        or ("query" in reply and all(isinstance(at(row, "image"), str) and "url" in row for row in rows))
    ):
        return None
    hits = [
        Hit(link(row.get("image")), link(row.get("thumbnail")), link(row.get("url")), plain(row.get("title")))
        for row in rows_of(TITLE, rows)
    ]
    listing = Listing("images", hits, engine=TITLE, query=text(reply.get("query")))
    following = re.search(r"[?&]s=(\d{1,6})\b", text(reply.get("next")))
    if following and (before := int(following[1]) - max(STEP, len(hits))) > 0:
        listing.first_rank = before + 1
        listing.warnings.append(
            f"This is a later page. Its link to the next puts it at about rank {before + 1}."
        )
    return listing
