"""What the workers do. Each task finds its work in the database, so running it twice does no harm."""

from celery import shared_task

from judging.fetching.pending import due
from judging.fetching.run import CLAIM, fetch_due
from judging.files.batches import sweep_abandoned
from judging.jobs import wake


@shared_task
def fetch() -> None:
    waiting = due()[: CLAIM + 1].count()
    if waiting > CLAIM:
        wake("fetch", expires=5)  # enough to share with another process, if one is idle
    if waiting:
        fetch_due()


@shared_task
def sweep() -> None:
    sweep_abandoned()
    fetch()
