"""Asking: one query after another, and for each all its engines at once. The database is not used here."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from engines.listing import Listing, SearchFailed
from engines.services.adapter import Adapter

if TYPE_CHECKING:
    from engines.services.asking import Asker

# An engine that is down would hold up the others with its retries, at every query.
GIVE_UP_AFTER = 20


@dataclass
class Line:
    """The way to one engine."""

    engine_id: int
    adapter: Adapter
    values: dict[str, str] = field(repr=False)  # with the keys
    depth: int
    failed_before: set[int]  # queries; their failing again says nothing about the engine
    failures_in_a_row: int = 0
    halted: str = ""


class Round(NamedTuple):
    query_id: int
    text: str
    lines: list[Line]


class Answer(NamedTuple):
    query_id: int
    text: str
    engine_id: int
    at: datetime
    outcome: Listing | SearchFailed


class Rounds:
    def __init__(self, asker: "Asker") -> None:
        self.asker = asker
        self.under_way: set[asyncio.Task[None]] = set()
        self.answers: list[Answer] = []  # not stored yet

    async def advance(self, upcoming: deque[Round], seconds: float) -> None:
        """Takes rounds off `upcoming` for so long. What is then under way goes on at the next call."""
        deadline = time.monotonic() + seconds
        while (self.under_way or upcoming) and (left := deadline - time.monotonic()) > 0:
            if self.under_way:
                done, self.under_way = await asyncio.wait(self.under_way, timeout=left)
                for task in done:
                    task.result()
            else:
                query_id, text, lines = upcoming.popleft()
                asked = (self._ask(line, query_id, text) for line in lines if not line.halted)
                self.under_way = set(map(asyncio.create_task, asked))

    async def cancel(self) -> None:
        for task in self.under_way:
            task.cancel()
        await asyncio.gather(*self.under_way, return_exceptions=True)

    async def _ask(self, line: Line, query_id: int, text: str) -> None:
        outcome: Listing | SearchFailed
        try:
            outcome = await self.asker.search(line.adapter, line.values, text, line.depth)
            line.failures_in_a_row = 0
        except SearchFailed as failure:
            outcome = failure
            line.failures_in_a_row += query_id not in line.failed_before
            if failure.hopeless:
                line.halted = str(failure) or "It failed."
            elif line.failures_in_a_row >= GIVE_UP_AFTER:
                line.halted = f"{GIVE_UP_AFTER} queries in a row failed. The last: {failure}"
        self.answers.append(Answer(query_id, text, line.engine_id, datetime.now(UTC), outcome))
