"""One process's share of the fetching. Workers and `evalsite fetch` both run this."""

import time
from collections import Counter
from datetime import timedelta

from django.conf import settings

from engines.http import FetchError
from engines.pictures import NotAPicture, preview
from judging.fetching import pending
from judging.fetching.downloads import Downloads
from judging.fetching.pending import Job, Source, Status
from judging.pictures import archive

CLAIM = 100
HELD = 2000  # documents that one process holds at most
HELD_PER_HOST = 40  # past this a host's documents are passed over, so that a slow one blocks nobody
COMMIT_EVERY = 300  # documents
COMMIT_WITHIN = 0.7  # seconds


class Fetcher:
    def __init__(self, study_id: int | None, downloads: Downloads) -> None:
        self.study_id = study_id
        self.downloads = downloads
        self.archive = archive()
        self.held: set[int] = set()  # leased to us, and not yet committed
        self.under_way: Counter[str] = Counter()  # by host
        self.uploads: list[Job] = []
        self.finished: list[Job] = []
        self.committed_at = self.renewed_at = time.monotonic()
        self.claim_at = 0.0

    def run(self) -> None:
        while True:
            idle = len(self.held) == len(self.finished)
            if idle:
                self.commit()
            if (idle or time.monotonic() >= self.claim_at) and not self.claim() and idle:
                return
            self.work()
            now = time.monotonic()
            if len(self.finished) >= COMMIT_EVERY or now - self.committed_at > COMMIT_WITHIN:
                self.commit()
            if now - self.renewed_at > pending.LEASE.total_seconds() / 4:
                pending.renew(self.held)
                self.renewed_at = now

    def claim(self) -> bool:
        busy = [host for host, number in self.under_way.items() if number >= HELD_PER_HOST]
        room = min(CLAIM, HELD - len(self.held))
        claimed = pending.claim(self.study_id, limit=room, skip_hosts=busy) if room > CLAIM // 2 else []
        # Our own lease can run out during a long decode, and then we are handed what we already hold.
        jobs = [job for job in claimed if job.id not in self.held]
        self.claim_at = 0 if len(jobs) == CLAIM else time.monotonic() + 0.5
        self.held.update(job.id for job in jobs)
        self.under_way.update(job.host for job in jobs)
        self.uploads += reversed([job for job in jobs if job.source == Source.UPLOAD])
        self.downloads.start([job for job in jobs if job.source != Source.UPLOAD])
        return bool(jobs)

    def work(self) -> None:
        if self.uploads:
            job = self.uploads.pop()
            host = job.host
            try:
                self.keep(job, self.archive.read(job.sha256))
            except FileNotFoundError:
                job.fail("The uploaded file is missing from the archive")
        elif arrival := self.downloads.next_arrival(timeout=0.1):
            job, outcome = arrival
            host = job.host
            if isinstance(outcome, FetchError):
                job.fail(str(outcome), retry=outcome.retry, retry_after=outcome.retry_after)
            else:
                self.keep(job, outcome)
        else:
            return
        self.finished.append(job)
        self.under_way[host] -= 1
        if self.under_way[host] == HELD_PER_HOST - 1:
            self.claim_at = 0
        elif not self.under_way[host]:
            del self.under_way[host]

    def keep(self, job: Job, data: bytes) -> None:
        try:
            picture = preview(data)
        except NotAPicture as reason:
            job.fail(str(reason))
            return
        job.sha256 = self.archive.add(data)
        self.archive.add_thumbnail(job.sha256, picture.thumbnail)
        job.status, job.width, job.height, job.phash = (
            Status.OK.value,
            picture.width,
            picture.height,
            picture.phash,
        )
        job.group = int(job.sha256[:16], 16) >> 1
        if job.source != Source.THUMBNAIL:
            job.reason = ""

    def commit(self) -> None:
        if self.finished:
            self.archive.sync()
            pending.record(self.finished)
            self.held.difference_update(job.id for job in self.finished)
            self.finished = []
        self.committed_at = time.monotonic()


def fetch_due(study_id: int | None = None) -> None:
    """Work until nothing is due. What others hold, or what waits for a retry, is left."""
    with Downloads(settings.FETCH_ALLOW) as downloads:
        fetcher = Fetcher(study_id, downloads)
        try:
            fetcher.run()
        except (KeyboardInterrupt, SystemExit):
            pending.renew(fetcher.held, timedelta(0))
            raise


def fetch_all(study_id: int) -> None:
    """Work until nothing of the study is pending, whoever else is at it."""
    while pending.pending(study_id).exists():
        if pending.due(study_id).exists():
            fetch_due(study_id)
        else:
            time.sleep(0.05)
