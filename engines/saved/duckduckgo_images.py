"""The JSON that DuckDuckGo's image search loads, as saved from a browser's developer tools."""

import json
from typing import Any

from engines.listing import Hit, Listing, RawReply
from engines.saved.failures import Blocked
from engines.saved.reading import NEXT_PAGE
from engines.saved.values import dig, parameter, plain, web_address, whole

FIELDS = {"image", "thumbnail", "url", "title"}
PAGE_SIZE = 100
UNPLACED = "The reply does not say which page of the results it is, and is taken for the first."


def read(reply: Any) -> Listing | None:
    if not isinstance(reply, dict):
        return None
    rows = reply.get("results")
    if "challenge" in reply and rows is None:
        raise Blocked("This is a block page: DuckDuckGo sent a challenge and no results. Search again.")
    if not isinstance(rows, list):
        return None
    shaped = rows and all(isinstance(row, dict) and row.keys() >= FIELDS for row in rows)
    if not shaped and not reply.keys() & {"vqd", "queryEncoded"}:
        return None
    hits = [
        Hit(
            web_address(dig(row, "image")),
            web_address(dig(row, "thumbnail")),
            web_address(dig(row, "url")),
            plain(dig(row, "title")),
        )
        for row in rows
    ]
    following = whole(parameter(plain(reply.get("next")), "s"))
    query = plain(reply.get("query"))
    kept = json.dumps({"query": query, "results": rows})  # without the visitor's token
    return Listing(
        "images",
        hits,
        engine="DuckDuckGo Images",
        query=query,
        first_rank=max(0, (following or 0) - max(PAGE_SIZE, len(rows))) + 1,
        settings={"source": "recorded reply", **({NEXT_PAGE: str(following + 1)} if following else {})},
        replies=[RawReply(kept.encode(), "application/json")],
        warnings=[UNPLACED] if rows and not following else [],
    )
