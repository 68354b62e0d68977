"""What a service answered to one request, and what its status means."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engines.listing import SearchFailed

MESSAGE_KEYS = ("error", "detail", "reason", "msg", "info", "message", "error_description")


class Busy(SearchFailed):
    """A failure that another try may mend. `wait` is the service's wish, in seconds."""

    def __init__(self, reason: str, *, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class Throttled(Busy):
    """Too many requests, so all others to the service must wait too."""


class Spent(SearchFailed):
    """The allowance is used up, and the service does not say for how long."""


@dataclass(frozen=True)
class Answer:
    service: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    media_type: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def parsed(self) -> Any:
        """The body as JSON, or None."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def json(self) -> Any:
        if self.parsed is None:
            raise SearchFailed(
                f"{self.service} did not answer in JSON. It may have sent a block page or a sign-in page, "
                "or the address may be wrong."
            )
        return self.parsed

    @property
    def said(self) -> str:
        """The service's own account of an error. Not shortened here, which could leave half a key in it."""
        found = self.parsed
        if found is None and self.media_type == "text/plain":
            return self.body.decode(errors="replace").strip()
        while isinstance(found, dict):
            found = next((found[key] for key in MESSAGE_KEYS if found.get(key)), None)
        return found if isinstance(found, str) else ""

    def failure(self) -> SearchFailed:
        """What a status other than success means at most services."""
        status = self.status

        def reason(what: str) -> str:
            return quoting(f"{self.service} {what} ({status})", self.said)

        if status == 429:
            return Throttled(reason("says there were too many requests"))
        if status >= 500 or status in (408, 425):
            return Busy(reason("has a fault of its own"))
        if status == 401:
            return SearchFailed(reason("did not accept the key or login"), hopeless=True)
        if status in (402, 403):
            return SearchFailed(reason("refuses access"), hopeless=True)
        if status in (404, 405, 410):
            return SearchFailed(reason("has no search at that address"), hopeless=True)
        if 300 <= status < 400:
            return SearchFailed(
                f"{self.service} answered with a redirect ({status}), which is not followed. "
                "Check its address, and whether that needs https."
            )
        return SearchFailed(reason("did not accept the request"))


def quoting(ours: str, theirs: object) -> str:
    said = str(theirs or "").strip().rstrip(".")
    return f"{ours}: {said}." if said else f"{ours}."


def not_understood(service: str) -> SearchFailed:
    return SearchFailed(f"The reply of {service} is not a list of results in the form expected.")
