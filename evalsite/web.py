"""The web server."""

from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from evalsite.processes import core_count


class WebServer(BaseApplication):
    def __init__(self, listener_fd: int) -> None:
        self.options = {
            "bind": f"fd://{listener_fd}",
            "workers": min(max(core_count(), 2), 4),
            "worker_class": "gthread",
            "threads": 6,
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
        return application
