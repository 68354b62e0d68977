"""Waking the workers."""

import logging
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)


def wake(task: str, **options: Any) -> None:
    """A broker that is down is no error: workers sweep the database for pending work."""
    try:
        import_string(settings.CELERY_APP).send_task(f"judging.tasks.{task}", **options)
    except Exception as error:
        logger.warning("The queue could not be reached (%s). Workers will find the work themselves.", error)


def wake_on_commit(task: str) -> None:
    transaction.on_commit(lambda: wake(task))
