"""What the workers do. Each task finds its work in the database, so running it twice does no harm."""

import time

from celery import shared_task

from judging.archives.staging import sweep_arrivals
from judging.capturing import work as capturing
from judging.duplicates.queue import Stage
from judging.duplicates.run import compare_next
from judging.fetching.pending import due
from judging.fetching.run import CLAIM, work_on_due
from judging.files.batches import sweep_abandoned
from judging.jobs import wake
from judging.saved.waiting import sweep_expired
from judging.webpages import work as webpages

SIMILAR_SECONDS = 3  # at a stretch, so that new pictures never wait long for it


@shared_task
def fetch() -> None:
    if due()[: CLAIM + 1].count() > CLAIM:
        wake("fetch", expires=5)  # enough to share with another process, if one is idle
    while work_on_due():
        pass


@shared_task
def capture() -> None:
    capturing.work_on_due()


@shared_task
def archive_pages() -> None:
    webpages.work_on_due()


@shared_task
def sweep() -> None:
    sweep_abandoned()
    sweep_arrivals()
    sweep_expired()
    for task, is_due in (("capture", capturing.is_due), ("archive_pages", webpages.is_due)):
        if is_due():
            wake(task, expires=5)
    fetch()
    started, worked_before = time.monotonic(), time.process_time()
    while compare_next([Stage.SIMILAR]):
        passed = time.monotonic() - started
        # Having had to wait for the processor means that judges need it.
        if passed > SIMILAR_SECONDS or (passed > 0.1 and time.process_time() - worked_before < 0.8 * passed):
            break
