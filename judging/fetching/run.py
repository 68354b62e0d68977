"""One process's share of the pictures. Workers and `evalsite fetch` both run this."""

import time

from django.conf import settings

from engines.http import FetchError, Reply
from engines.pictures import NotAPicture, preview
from judging.duplicates.queue import Stage, waiting
from judging.duplicates.run import GROUPING, compare_next
from judging.fetching import pending
from judging.fetching.downloads import Downloads
from judging.fetching.fetcher import Fetcher
from judging.fetching.pending import Job, Source, Status
from judging.files.batches import sweep_abandoned
from judging.pictures import own_group

CLAIM = 100


class PictureFetcher(Fetcher[Job]):
    job, claim_size, most_held = Job, CLAIM, 2000

    def receive(self, job: Job, outcome: Reply | FetchError) -> None:
        host = job.host
        if isinstance(outcome, FetchError):
            job.fail(str(outcome), retry=outcome.retry, retry_after=outcome.retry_after)
        else:
            self.keep(job, outcome.body)
        self.finish(job, host)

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

    def record(self, jobs: list[Job]) -> None:
        pending.record(jobs)

    def commit(self) -> None:
        if self.synced:
            super().commit()
            # Between downloads, so that the first queries can be judged while the later ones arrive.
            compare_next([Stage.QUERY], self.study_id)


def work_on_due(study_id: int | None = None) -> bool:
    """False if nothing was due. What others hold, or what waits for a retry, is left."""
    if not pending.due(study_id).exists():
        return compare_next(GROUPING, study_id)
    PictureFetcher(study_id, Downloads(settings.FETCH_ALLOW)).run()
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
