"""One process's share of the fetching. Workers and `evalsite fetch` both run this."""

import math
import time
from collections import Counter, deque
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from django.conf import settings

from engines.http import FetchError
from engines.pictures import NotAPicture, preview
from judging.duplicates.queue import Stage, waiting
from judging.duplicates.run import GROUPING, compare_next
from judging.fetching import pending
from judging.fetching.downloads import Arrival, Downloads
from judging.fetching.pending import Job, Source, Status
from judging.files.batches import sweep_abandoned
from judging.pictures import archive, own_group

CLAIM = 100
HELD = 2000  # documents that one process holds at most
HELD_PER_HOST = 30  # past this a host's documents are passed over, so that a slow one blocks nobody
COMMIT_EVERY = 0.7  # seconds


class Fetcher:
    def __init__(self, study_id: int | None, downloads: Downloads, flusher: Executor) -> None:
        self.study_id = study_id
        self.downloads = downloads
        self.flusher = flusher
        self.archive = archive()
        self.held: set[int] = set()  # leased to us, and not yet committed
        self.under_way: Counter[str] = Counter()  # by host
        self.local: deque[Job] = deque()  # need no download
        self.finished: list[Job] = []
        self.syncing: list[Job] = []
        self.synced: Future[None] | None = None
        self.committed_at = self.renewed_at = time.monotonic()
        self.claim_at = self.search_at = 0.0
        self.searched_without: set[str] = set()

    def run(self) -> None:
        while True:
            idle = len(self.held) == len(self.finished) + len(self.syncing)
            while idle and self.held:
                self.commit()
                if self.finished:
                    self.start_sync()
            if (idle or time.monotonic() >= self.claim_at) and not self.claim(alone=idle) and idle:
                return
            self.work()
            now = time.monotonic()
            if self.synced:
                if self.synced.done():
                    self.commit()
            elif self.finished and now - self.committed_at > COMMIT_EVERY:
                self.start_sync()
            if now - self.renewed_at > pending.LEASE.total_seconds() / 4:
                pending.hold(self.held)
                self.renewed_at = now

    def claim(self, *, alone: bool) -> bool:
        busy = [host for host, number in self.under_way.items() if number >= HELD_PER_HOST]
        started, claimed = time.monotonic(), []
        searched = not alone and started < self.search_at and self.searched_without.issubset(busy)
        if len(self.held) + CLAIM <= HELD and not searched:
            claimed = pending.claim(self.study_id, limit=CLAIM, skip_hosts=busy, alone=alone)
            if len(claimed) < CLAIM:
                # Finding no other host's work means reading all that is pending, so it is done rarely.
                self.searched_without = set(busy)
                self.search_at = started + max(0.5, 30 * (time.monotonic() - started))
        # Our own lease can run out during a long decode, and then we are handed what we already hold.
        jobs = [job for job in claimed if job.id not in self.held]
        self.claim_at = 0 if len(jobs) == CLAIM else time.monotonic() + 0.5
        if any(job.takes >= pending.SUSPECT_AFTER for job in jobs):
            self.claim_at = math.inf
        self.held.update(job.id for job in jobs)
        self.under_way.update(job.host for job in jobs)
        remote = [job for job in jobs if not job.sha256 and job.takes < pending.GIVE_UP_AFTER]
        self.local.extend(job for job in jobs if job.sha256 or job.takes >= pending.GIVE_UP_AFTER)
        self.downloads.start(remote)
        return bool(jobs)

    def work(self) -> None:
        arrival = self.from_archive() if self.local else self.downloads.next_arrival(timeout=0.1)
        if arrival is None:
            return
        job, outcome = arrival
        host = job.host
        if isinstance(outcome, FetchError):
            job.fail(str(outcome), retry=outcome.retry, retry_after=outcome.retry_after)
        else:
            self.keep(job, outcome)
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
            return job, self.archive.read(job.sha256)
        except FileNotFoundError:
            return job, FetchError("The uploaded file is missing from the archive")

    def keep(self, job: Job, data: bytes) -> None:
        try:
            picture = preview(data)
        except NotAPicture as reason:
            job.fail(str(reason))
            return
        job.sha256 = self.archive.add(data)
        self.archive.add_thumbnail(job.sha256, picture.thumbnail)
        job.status, job.group = Status.OK.value, own_group(job.sha256)
        job.width, job.height = picture.width, picture.height
        job.dhash, job.fingerprint = picture.dhash, picture.fingerprint
        if job.source != Source.THUMBNAIL:
            job.reason = ""

    def start_sync(self) -> None:
        """The disk flushes on a thread of its own, while the next pictures are decoded."""
        self.syncing, self.finished = self.finished, []
        self.synced, self.committed_at = self.flusher.submit(self.archive.sync), time.monotonic()

    def commit(self) -> None:
        if self.synced is None:
            return
        self.synced.result()
        pending.record(self.syncing)
        self.held.difference_update(job.id for job in self.syncing)
        self.syncing, self.synced = [], None
        # Between downloads, so that the first queries can be judged while the later ones arrive.
        compare_next([Stage.QUERY], self.study_id)


def work_on_due(study_id: int | None = None) -> bool:
    """False if nothing was due. What others hold, or what waits for a retry, is left."""
    if not pending.due(study_id).exists():
        return compare_next(GROUPING, study_id)
    with Downloads(settings.FETCH_ALLOW) as downloads, ThreadPoolExecutor(1) as flusher:
        fetcher = Fetcher(study_id, downloads, flusher)
        try:
            fetcher.run()
        except (KeyboardInterrupt, SystemExit, OSError):
            # Being stopped, or a full disk, is no fault of these pictures.
            pending.release(fetcher.held)
            raise
    return True


def has_work(study_id: int) -> bool:
    # In this order, and again: finishing a download makes comparing, and comparing can make a download.
    return (
        pending.pending(study_id).exists()
        or waiting(GROUPING, study_id).exists()
        or pending.pending(study_id).exists()
    )


def fetch_all(study_id: int) -> None:
    """Work until the study's pictures are all in and grouped, whoever else is at it."""
    while has_work(study_id):
        if not work_on_due(study_id):
            sweep_abandoned()
            time.sleep(0.03)
