"""A service's reply that someone saved to a file, read by the code that reads it live."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engines.listing import Listing, RawReply, SearchFailed
from engines.services.answers import quoting
from engines.services.flickr_formats import parse
from engines.services.paging import refuse_withheld
from engines.services.registry import adapters
from engines.services.secrets import Secrets

KEYS = re.compile(
    r"""(?:api_?key|access_token|client_secret|subscription[-_]token|vqd)
    (?:=|%3D|\\u003d|\\?"\s*:\s*\\?")([\w.~+/-]{8,300})""",
    re.IGNORECASE | re.VERBOSE,
)
MAX_KEYS = 20  # beyond that they are the tokens of results' own addresses


def read_reply(data: bytes) -> Listing | None:
    """None if this is no service's reply; SearchFailed if it is the reply of a search that failed."""
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, errors="replace")
    reply = parse(text)
    if not isinstance(reply, dict | list):
        return None
    secrets = Secrets(list(dict.fromkeys(KEYS.findall(text)))[:MAX_KEYS])
    raw = RawReply(text.encode(), "application/xml" if text.lstrip().startswith("<") else "application/json")
    try:
        listing = _recognised(reply)
        if listing and text != data.decode(encoding, errors="ignore"):
            raise SearchFailed(
                "This reply is not in UTF-8, so its titles would be misread. Save it as UTF-8."
            )
    except SearchFailed as error:
        failure = error
    else:
        return listing and secrets.listing(replace(listing, replies=[raw]))
    raise secrets.failure(failure, [raw])


def _readers() -> list[Callable[[Any], Listing | None]]:
    from engines.services import endpoint

    known = [adapter.read for adapter in adapters().values() if adapter.read]
    return [*known, endpoint.read_reply, _bare_error]


def _recognised(reply: Any) -> Listing | None:
    for read in _readers():
        try:
            if listing := read(reply):
                refuse_withheld(listing.total, listing.hits)
                return listing
        except SearchFailed:
            raise
        except Exception:  # a plug-in's reader must not keep other files from being read
            continue
    return None


def _bare_error(reply: Any) -> None:
    """SerpApi, SearXNG and Openverse send errors that do not tell whose they are."""
    if isinstance(reply, dict) and list(reply) in (["error"], ["detail"]):
        raise SearchFailed(quoting("This is a service's error message, not its results", *reply.values()))
