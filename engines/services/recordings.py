"""A service's reply that someone saved to a file, read by the code that reads it live."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engines.listing import Listing, RawReply, SearchFailed
from engines.services.answers import quoting
from engines.services.registry import adapters
from engines.services.secrets import Secrets

KEYS = re.compile(
    r"""(?:api_?key|access_token|client_secret|subscription[-_]token)
    (?:=|%3D|\\u003d|\\?"\s*:\s*\\?")([\w.~+/-]{8,300})""",
    re.IGNORECASE | re.VERBOSE,
)
MAX_KEYS = 20  # beyond that they are the tokens of results' own addresses


def read_reply(data: bytes) -> Listing | None:
    """None if this is no service's reply; SearchFailed if it is the reply of a search that failed."""
    from engines.services.flickr_formats import parse

    text = data.decode(json.detect_encoding(data), errors="replace")
    reply = parse(text)
    if not isinstance(reply, dict | list):
        return None
    secrets = Secrets(list(dict.fromkeys(KEYS.findall(text)))[:MAX_KEYS])
    raw = RawReply(text.encode(), "application/xml" if text.lstrip().startswith("<") else "application/json")
    try:
        listing = next(filter(None, (read(reply) for read in _readers())), None)
    except SearchFailed as error:
        failure = error
    else:
        return listing and secrets.listing(replace(listing, replies=[raw]))
    raise secrets.failure(failure, [raw])


def _readers() -> list[Callable[[Any], Listing | None]]:
    return [*(adapter.read for adapter in adapters().values() if adapter.read), _bare_error]


def _bare_error(reply: Any) -> None:
    """SerpApi, SearXNG and Openverse send errors that do not tell whose they are."""
    if isinstance(reply, dict) and list(reply) in (["error"], ["detail"]):
        raise SearchFailed(quoting("This is a service's error message, not its results", *reply.values()))
