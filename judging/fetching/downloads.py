"""Downloading on a thread of its own, so that decoding never makes a transfer miss its deadline."""

import asyncio
import queue
import threading
from collections import defaultdict
from collections.abc import Sequence
from types import TracebackType
from typing import Self

from engines.http import Client, FetchError
from judging.fetching.pending import Job

PER_HOST = 4  # requests at once, from one process
IN_FLIGHT = 128
WAITING_BYTES = 64_000_000  # downloaded and not yet decoded: beyond this, no new request starts

Arrival = tuple[Job, bytes | FetchError]


class Downloads:
    def __init__(self, allow: Sequence[str]) -> None:
        self._client = Client(allow=allow)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._arrivals: queue.SimpleQueue[Arrival | Exception] = queue.SimpleQueue()
        self._hosts: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(PER_HOST))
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

    def start(self, jobs: list[Job]) -> None:
        self._loop.call_soon_threadsafe(self._spawn, jobs)

    def next_arrival(self, timeout: float) -> Arrival | None:
        try:
            arrival = self._arrivals.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(arrival, Exception):
            raise arrival
        if isinstance(arrival[1], bytes):
            self._bytes_out += len(arrival[1])
        return arrival

    def _spawn(self, jobs: list[Job]) -> None:
        for job in jobs:
            task = self._loop.create_task(self._download(job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _download(self, job: Job) -> None:
        async with self._hosts[job.host], self._slots:
            while self._bytes_in - self._bytes_out > WAITING_BYTES:
                await asyncio.sleep(0.02)
            try:
                body = (await self._client.get(job.url, referer=job.page_url)).body
            except FetchError as failure:
                self._arrivals.put((job, failure))
            except Exception as fault:
                self._arrivals.put(fault)
            else:
                self._bytes_in += len(body)
                self._arrivals.put((job, body))

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._client.__aexit__(None, None, None)
