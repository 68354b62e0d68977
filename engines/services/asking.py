"""Asks any engine for a list, and gives adapters their way to the network."""

import copy
import json as jsonlib
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self
from urllib.parse import quote, urlencode

from engines.archive import Archive
from engines.http import Client
from engines.listing import Hit, Listing, RawReply, SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Values
from engines.services.answers import Answer, not_understood, quoting
from engines.services.pacing import Gate
from engines.services.retrying import Check, with_retries
from engines.services.secrets import Secrets
from engines.services.settings import checked_settings

MAX_REPLY_BYTES = 20_000_000


class Asker:
    """An adapter is handed a copy for its one search, which shares the connections and the pacing."""

    _gate: Gate
    _answered_at: datetime | None  # first, and so after any wait for its turn

    def __init__(self, *, allow: Sequence[str] = (), archive: Archive) -> None:
        self.archive = archive
        self.memory: dict[Any, Any] = {}  # for adapters: what outlives one search, such as a token
        self._client = Client(
            allow=allow, deadline=_number("EVALSITE_SEARCH_TIMEOUT", 30), max_bytes=MAX_REPLY_BYTES
        )
        self._scale = _number("EVALSITE_WAIT_SCALE", 1)
        self._gates: dict[tuple[str, ...], Gate] = {}

    async def __aenter__(self) -> Self:
        await self._client.__aenter__()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._client.__aexit__(*exception)

    async def search(self, adapter: Adapter, values: Values, query: str, depth: int) -> Listing:
        """The whole list down to `depth`. Raises only SearchFailed."""
        return await copy.copy(self)._search(adapter, values, query, depth)

    async def request(
        self,
        url: str,
        *,
        method: str = "",
        params: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
        json: Any = None,
        form: Mapping[str, str] | None = None,
        body: bytes | None = None,
        check: Check | None = None,
        record: bool = True,
    ) -> Answer:
        """A successful answer, or SearchFailed. Empty `params` are left out, and a body makes it a POST.

        `check` sees each answer before its status is judged, to raise SearchFailed, Busy or Throttled for
        the service's own ways of failing.
        """
        sent = {"Accept": "application/json"}
        if json is not None:
            body, sent["Content-Type"] = jsonlib.dumps(json).encode(), "application/json"
        elif form is not None:
            body, sent["Content-Type"] = urlencode(form).encode(), "application/x-www-form-urlencoded"
        sent |= {name.title(): value for name, value in (headers or {}).items()}
        if given := {name: value for name, value in (params or {}).items() if value not in ("", None)}:
            url += ("&" if "?" in url else "?") + urlencode(given, quote_via=quote)
        method = method or ("GET" if body is None else "POST")
        last: list[RawReply] = []

        async def send() -> Answer:
            reply = await self._client.send(method, url, headers=sent, body=body)
            self._answered_at = self._answered_at or datetime.now(UTC)
            last[:] = [RawReply(reply.body, reply.content_type)]
            return Answer(self._service, reply.status, reply.headers, reply.body, reply.content_type)

        try:
            return await with_retries(self._service, self._gate, send, check)
        finally:
            self._replies += last if record else []

    def hide(self, secret: str) -> None:
        """Treat what the adapter has obtained or derived, such as a token, like a secret setting."""
        self._secrets.add(secret)

    def pause(self, seconds: float, reason: str) -> None:
        """Hold back further requests, when a successful answer says that the allowance is used up."""
        self._gate.pause(seconds, reason)

    async def _search(self, adapter: Adapter, values: Values, query: str, depth: int) -> Listing:
        keys = {
            setting.name: str(values.get(setting.name) or "")
            for setting in adapter.settings
            if setting.secret
        }
        self._service = adapter.title
        self._secrets = Secrets(key.strip() for key in keys.values())
        self._replies: list[RawReply] = []
        self._answered_at = None
        try:
            values = _usable(adapter, values)
            if not query.strip():  # some services answer that with all that they have
                raise SearchFailed("The query is empty.")
            # An allowance belongs to a key, whichever of the service's engines is asked with it.
            account = (adapter.name, values.get("address", ""), *keys.values())
            self._gate = self._gates.setdefault(account, Gate(adapter.pace_with(values), self._scale))
            listing = await adapter.search(self, values, query, depth)
            _check_listing(listing, adapter, values)
            shown = {name: value for name, value in values.items() if value and name not in keys}
            return self._secrets.listing(
                replace(
                    listing,
                    hits=listing.hits[:depth],
                    captured_at=listing.captured_at or self._answered_at or datetime.now(UTC),
                    settings={"service": adapter.name, **shown, **listing.settings},
                    replies=self._replies or listing.replies,
                )
            )
        except SearchFailed as error:
            failure = error
        except Refusal as refusal:
            failure = SearchFailed(str(refusal))
        except (Exception, SystemExit) as error:
            reason = f"The reply of {adapter.title} could not be read ({type(error).__name__})"
            failure = SearchFailed(quoting(reason, error))
        # Out here it has no context, whose text a logged traceback would show with the key in it.
        raise self._secrets.failure(failure, self._replies or failure.replies)


def _usable(adapter: Adapter, values: Values) -> Values:
    try:
        return checked_settings(adapter, values)
    except Refusal as refusal:
        raise SearchFailed(str(refusal), hopeless=True) from None


def _check_listing(listing: Any, adapter: Adapter, values: Values) -> None:
    """A plug-in's mistake must fail this one search, not the transaction that stores many."""
    if not (
        isinstance(listing, Listing)
        and listing.kind == adapter.kind_with(values)
        and all(isinstance(hit, Hit) for hit in listing.hits)
        and all(isinstance(field, str) for hit in listing.hits for field in vars(hit).values())
        and (listing.total is None or (isinstance(listing.total, int) and 0 <= listing.total < 2**63))
        and isinstance(listing.captured_at, datetime | None)
        and isinstance(listing.first_rank, int)
        and listing.first_rank > 0
    ):
        raise not_understood(adapter.title)


def _number(variable: str, default: float) -> float:
    try:
        number = float(os.environ.get(variable) or default)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise Refusal(f"{variable} must be a number above 0.")
    return number
