"""A worker's share of the capture runs."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connections

from judging.capturing.leases import Lease, unheld
from judging.capturing.schedule import due_schedules, start_scheduled
from judging.models import Run

logger = logging.getLogger(__name__)
_places = threading.Semaphore(8)  # runs at once in one process


def is_due() -> bool:
    return unheld().exists() or due_schedules().exists()


def work_on_due() -> None:
    """Outside a worker, this returns when the runs have ended."""
    from celery import current_task

    from judging.capturing.carrying import carry_out

    start_scheduled()
    for run_id in unheld().order_by("id").values_list("id", flat=True):
        if not current_task:
            if lease := Lease.take(run_id):
                carry_out(lease)
        elif _places.acquire(blocking=False):
            # A run is hours of waiting. On a thread it leaves the process free to fetch its pictures.
            threading.Thread(target=_on_thread, args=[run_id], daemon=True).start()


def _on_thread(run_id: int) -> None:
    from judging.capturing.carrying import carry_out

    try:
        if lease := Lease.take(run_id):
            carry_out(lease)
    except Exception:
        logger.exception("Run %s broke off. It is taken up again when its lease runs out.", run_id)
    finally:
        _places.release()
        connections.close_all()


def see_through(run: Run, on_progress: Callable[[], None] = lambda: None) -> None:
    """Works on the run, or watches the worker that has it, until it has ended."""
    from judging.capturing.carrying import carry_out

    while Run.objects.filter(id=run.id, ended_at=None).exists():
        if lease := Lease.take(run.id):
            carry_out(lease, on_progress)
        else:
            time.sleep(0.5)
            on_progress()
