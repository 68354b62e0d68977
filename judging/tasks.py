"""What the workers do. Each task finds its work in the database, so running it twice does no harm."""

import time

from celery import shared_task

from judging.duplicates.queue import Stage
from judging.duplicates.run import compare_next
from judging.fetching.pending import due
from judging.fetching.run import CLAIM, work_on_due
from judging.files.batches import sweep_abandoned
from judging.jobs import wake

SIMILAR_SECONDS = 3  # at a stretch, so that new pictures never wait long for it


@shared_task
def fetch() -> None:
    if due()[: CLAIM + 1].count() > CLAIM:
        wake("fetch", expires=5)  # enough to share with another process, if one is idle
    while work_on_due():
        pass


@shared_task
def sweep() -> None:
    sweep_abandoned()
    fetch()
    until = time.monotonic() + SIMILAR_SECONDS
    while time.monotonic() < until and compare_next([Stage.SIMILAR]):
        pass
