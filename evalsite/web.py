"""The web server."""

import gc
import socket
import sys
import time
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import ThreadWorker

from evalsite.processes import core_count


class SharingWorker(ThreadWorker):
    def accept(self, listener: socket.socket) -> None:
        """A browser keeps its connections, so the worker that has the fewest should get the next."""
        time.sleep(0.0002 * min(self.nr_conns, 10))
        super().accept(listener)


class WebServer(BaseApplication):
    def __init__(self, listener_fd: int) -> None:
        self.options = {
            "bind": f"fd://{listener_fd}",
            "workers": min(max(core_count(), 2), 4),
            "worker_class": SharingWorker,
            "threads": 8,
            "preload_app": True,
            "keepalive": 30,
            "timeout": 120,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "limit_request_line": 8190,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = get_wsgi_application()
        reverse("studies")  # imports every view once, before the workers fork
        connections.close_all()
        # Or the collector would walk all of Django, again and again, while a page reads a study's rows.
        gc.freeze()
        gc.set_threshold(20_000)
        # A thread that holds the database's lock would otherwise wait 5 ms for a busy one, at each statement.
        sys.setswitchinterval(0.0005)
        return application
