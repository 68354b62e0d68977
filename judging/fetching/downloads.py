"""Downloading on a thread of its own, so that decoding never makes a transfer miss its deadline."""

import asyncio
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from types import TracebackType
from typing import Self

from engines.duplicates.placeholders import names_a_placeholder
from engines.http import MAX_BYTES, Client, FetchError, Reply
from judging.fetching.hosts import Host
from judging.fetching.pending import PLACEHOLDER, Job, Kind

IN_FLIGHT = 128
WAITING_BYTES = 64_000_000  # downloaded and not yet decoded: beyond this, no new request starts

Arrival = tuple[Job, Reply | FetchError]


class Downloads:
    def __init__(self, allow: Sequence[str], max_bytes: int = MAX_BYTES) -> None:
        self._client = Client(allow=allow, max_bytes=max_bytes)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._arrivals: queue.SimpleQueue[Arrival | Exception] = queue.SimpleQueue()
        self._hosts: defaultdict[str, Host] = defaultdict(Host)
        self._slots = asyncio.Semaphore(IN_FLIGHT)
        self._tasks: set[asyncio.Task[None]] = set()
        self._bytes_in = self._bytes_out = 0  # each is written by one thread only

    def __enter__(self) -> Self:
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._client.__aenter__(), self._loop).result()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self, jobs: Sequence[Job]) -> None:
        self._loop.call_soon_threadsafe(self._spawn, jobs)

    def next_arrival(self, timeout: float) -> Arrival | None:
        try:
            arrival = self._arrivals.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(arrival, Exception):
            raise arrival
        if isinstance(arrival[1], Reply):
            self._bytes_out += arrival[1].size
        return arrival

    def _spawn(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            task = self._loop.create_task(self._download(job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _download(self, job: Job) -> None:
        host = self._hosts[job.host]
        try:
            async with host.turns:
                await host.wait_until_welcome()
                async with self._slots:
                    while self._bytes_in - self._bytes_out > WAITING_BYTES:
                        await asyncio.sleep(0.02)
                    reply = await self._get(job, host)
        except FetchError as failure:
            self._arrivals.put((job, failure))
        except Exception as fault:
            self._arrivals.put(fault)
        else:
            self._bytes_in += reply.size
            self._arrivals.put((job, reply))

    async def _get(self, job: Job, host: Host) -> Reply:
        started, deadline = time.monotonic(), host.deadline
        try:
            reply = await self._client.get(job.url, referer=job.page_url, deadline=deadline)
        except FetchError as failure:
            timed_out = time.monotonic() - started > deadline * 0.9
            job.attempts += timed_out  # a long wait is repeated once, not twice
            host.note_failure(failure, timed_out=timed_out)
            raise
        host.note_success()
        if job.KIND == Kind.IMAGE and reply.url != job.url and names_a_placeholder(job.url, reply.url):
            raise FetchError(PLACEHOLDER)
        return reply

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._client.__aexit__(None, None, None)
