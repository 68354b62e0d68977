"""Politeness towards one host, and the limits of patience with it."""

import asyncio
import time

from engines.http import FetchError

PER_HOST = 4  # requests at once, from one process
DEADLINE = 30  # seconds for a whole transfer
SHORT_DEADLINE = 3  # after PER_HOST time-outs in a row, until something comes through
MOST_TIME_OUTS = 24  # in a row
MAX_WAIT = 120  # seconds; a host that asks for longer is reported instead
MOST_WAITING = 300  # seconds of being told to wait, with nothing coming through
GIVEN_UP_FOR = 120  # seconds


class Host:
    def __init__(self) -> None:
        self.turns = asyncio.Semaphore(PER_HOST)
        self._time_outs = 0
        self._busy_since: float | None = None
        self._closed_until = 0.0
        self._refusal = ""  # what its files get while it is closed, instead of a wait

    @property
    def deadline(self) -> float:
        return DEADLINE if self._time_outs < PER_HOST else SHORT_DEADLINE

    def note_success(self) -> None:
        self._time_outs, self._busy_since = 0, None

    def note_failure(self, failure: FetchError, *, timed_out: bool) -> None:
        now = time.monotonic()
        self._time_outs = self._time_outs + 1 if timed_out else 0
        if self._time_outs >= MOST_TIME_OUTS:
            self._close(GIVEN_UP_FOR, "Its host had stopped answering, so it was not asked for")
        elif wait := failure.retry_after:
            self._busy_since = self._busy_since or now
            if wait > MAX_WAIT or now - self._busy_since > MOST_WAITING:
                self._close(
                    max(wait, GIVEN_UP_FOR),
                    "Its host had told us to come back later, so it was not asked for",
                )
            else:
                self._close(wait, "")

    def _close(self, seconds: float, refusal: str) -> None:
        if (until := time.monotonic() + seconds) > self._closed_until:
            self._closed_until, self._refusal = until, refusal

    async def wait_until_welcome(self) -> None:
        while (left := self._closed_until - time.monotonic()) > 0:
            if self._refusal:
                raise FetchError(self._refusal)
            await asyncio.sleep(left)
