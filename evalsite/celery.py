"""The Celery app. The broker only wakes workers: the database says what is left to do."""

import os
from typing import Any

from celery import Celery, bootsteps
from django.conf import settings

SWEEP_SECONDS = 5

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("evalsite", include=["judging.tasks"])
app.set_default()
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
    )
else:
    app.conf.update(
        broker_url="filesystem://localhost//",
        broker_transport="evalsite.folder_queue:Transport",
        broker_transport_options={"data_folder_in": str(settings.HOME / "queue"), "polling_interval": 0.05},
    )


class Sweep(bootsteps.StartStopStep):
    """Has the worker look for pending work by itself, so that a lost message only delays it."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:
        from judging.jobs import wake

        parent.timer.call_after(0, wake, ("sweep",))
        parent.timer.call_repeatedly(SWEEP_SECONDS, wake, ("sweep",), {"expires": SWEEP_SECONDS})


app.steps["worker"].add(Sweep)
