"""When a service may be sent its next request."""

import asyncio
import math
import time
from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from engines.listing import SearchFailed

LONGEST_WAIT = 120  # seconds; a service that asks for more is given up on until then
YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Pace:
    at_once: int = 4
    per_minute: int = 0  # 0: as fast as it answers


class Gate:
    """One service's turns. All waits are multiplied by `scale`."""

    def __init__(self, pace: Pace, scale: float) -> None:
        self.turns = asyncio.Semaphore(pace.at_once)
        self.failures = 0  # requests in a row that ran out of tries
        self._scale = scale
        self._sent: deque[float] = deque(maxlen=pace.per_minute)
        self._paused_until = self._closed_until = 0.0
        self._why_closed = ""

    async def wait(self) -> None:
        while True:
            now = time.monotonic()
            if now < self._closed_until:
                raise SearchFailed(self._why_closed, hopeless=True)
            free_at = self._paused_until
            if self._sent and len(self._sent) == self._sent.maxlen:
                free_at = max(free_at, self._sent[0] + 61 * self._scale)  # a second for uneven delivery
            if now >= free_at:
                self._sent.append(now)
                return
            await asyncio.sleep(free_at - now)

    async def back_off(self, seconds: float) -> None:
        """Holds back one request, where `pause` holds back all."""
        await asyncio.sleep(seconds * self._scale)

    def pause(self, seconds: float, reason: str) -> None:
        if seconds > LONGEST_WAIT:
            self.close(seconds, f"{reason} {try_again(seconds)}")
        else:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds * self._scale)

    def close(self, seconds: float, reason: str) -> None:
        self._closed_until = time.monotonic() + seconds
        self._why_closed = reason


def try_again(seconds: float) -> str:
    """The clock time is for those who read the message later."""
    seconds = min(seconds, YEAR)
    unit, size = (
        ("days", 86400) if seconds > 2 * 86400 else ("hours", 3600) if seconds > 7200 else ("minutes", 60)
    )
    then = datetime.now(UTC) + timedelta(seconds=seconds + 59)
    return f"Try again in {math.ceil(seconds / size)} {unit}, after {then:%Y-%m-%d %H:%M} UTC."
