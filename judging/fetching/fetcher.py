"""The loop that leases documents, has them downloaded, and commits what became of them."""

import io
import math
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic

from django.db.models import QuerySet

from engines.http import FetchError, Reply
from judging.fetching import pending
from judging.fetching.downloads import Arrival, Downloads
from judging.fetching.pending import AnyJob, Job
from judging.models import Document
from judging.pictures import archive

HELD_PER_HOST = 30  # past this a host's documents are passed over, so that a slow one blocks nobody
COMMIT_EVERY = 0.7  # seconds


class Fetcher(ABC, Generic[AnyJob]):
    job: type[AnyJob]
    claim_size: int
    most_held: int  # documents, by one process

    def __init__(self, study_id: int | None, downloads: Downloads) -> None:
        self.study_id = study_id
        self.downloads = downloads
        self.flusher = ThreadPoolExecutor(1)
        self.archive = archive()
        self.held: set[int] = set()  # leased to us, and not yet committed
        self.under_way: Counter[str] = Counter()  # by host
        self.local: deque[AnyJob] = deque()  # need no download
        self.finished: list[AnyJob] = []
        self.syncing: list[AnyJob] = []
        self.synced: Future[None] | None = None
        self.committed_at = self.renewed_at = time.monotonic()
        self.claim_at = self.search_at = 0.0
        self.searched_without: set[str] = set()

    @abstractmethod
    def receive(self, job: Job, outcome: Reply | FetchError) -> None:
        """Deal with what arrived, and `finish` each job that needs nothing more."""

    @abstractmethod
    def record(self, jobs: list[AnyJob]) -> None:
        """Their files are durable by now."""

    def due(self) -> QuerySet[Document]:
        return pending.due(self.study_id, self.job.KIND)

    def run(self) -> None:
        with self.downloads, self.flusher:
            try:
                self.loop()
            except (KeyboardInterrupt, SystemExit, OSError):
                # Being stopped, or a full disk, is no fault of these documents.
                pending.release(self.held)
                raise

    def loop(self) -> None:
        while True:
            idle = len(self.held) == len(self.finished) + len(self.syncing)
            while idle and self.held:
                self.commit()
                if self.finished:
                    self.start_sync()
            if (idle or time.monotonic() >= self.claim_at) and not self.claim(alone=idle) and idle:
                return
            if arrival := self.from_archive() if self.local else self.downloads.next_arrival(timeout=0.1):
                self.receive(*arrival)
            if self.synced:
                if self.synced.done():
                    self.commit()
            elif self.finished and time.monotonic() - self.committed_at > COMMIT_EVERY:
                self.start_sync()
            self.keep_leases()

    def keep_leases(self) -> None:
        if (now := time.monotonic()) - self.renewed_at > pending.LEASE.total_seconds() / 4:
            pending.hold(self.held)
            self.renewed_at = now

    def claim(self, *, alone: bool) -> bool:
        busy = [host for host, number in self.under_way.items() if number >= HELD_PER_HOST]
        started, claimed = time.monotonic(), []
        searched = not alone and started < self.search_at and self.searched_without.issubset(busy)
        if len(self.held) + self.claim_size <= self.most_held and not searched:
            claimed = pending.claim(self.due(), self.job, limit=self.claim_size, skip_hosts=busy, alone=alone)
            if len(claimed) < self.claim_size:
                # Finding no other host's work means reading all that is pending, so it is done rarely.
                self.searched_without = set(busy)
                self.search_at = started + max(0.5, 30 * (time.monotonic() - started))
        # Our own lease can run out during a long decode, and then we are handed what we already hold.
        jobs = [job for job in claimed if job.id not in self.held]
        self.claim_at = 0 if len(jobs) == self.claim_size else time.monotonic() + 0.5
        if any(job.takes >= pending.SUSPECT_AFTER for job in jobs):
            self.claim_at = math.inf
        self.held.update(job.id for job in jobs)
        self.under_way.update(job.host for job in jobs)
        remote = [job for job in jobs if not job.sha256 and job.takes < pending.GIVE_UP_AFTER]
        self.local.extend(job for job in jobs if job.sha256 or job.takes >= pending.GIVE_UP_AFTER)
        self.downloads.start(remote)
        return bool(jobs)

    def finish(self, job: AnyJob, host: str) -> None:
        """`host` is the one that it was claimed under."""
        self.finished.append(job)
        self.under_way[host] -= 1
        if self.under_way[host] == HELD_PER_HOST - 1:
            self.claim_at = 0
        elif not self.under_way[host]:
            del self.under_way[host]

    def from_archive(self) -> Arrival:
        job = self.local.popleft()
        if job.takes >= pending.GIVE_UP_AFTER:
            return job, FetchError("Reading it stopped the worker each time")
        try:
            data = self.archive.read(job.sha256)
        except FileNotFoundError:
            return job, FetchError("The uploaded file is missing from the archive")
        return job, Reply(io.BytesIO(data), len(data), "", job.url)

    def start_sync(self) -> None:
        """The disk flushes on a thread of its own, while the next files are decoded."""
        self.syncing, self.finished = self.finished, []
        self.synced, self.committed_at = self.flusher.submit(self.archive.sync), time.monotonic()

    def commit(self) -> None:
        if self.synced is None:
            return
        self.synced.result()
        self.record(self.syncing)
        self.held.difference_update(job.id for job in self.syncing)
        self.syncing, self.synced = [], None
