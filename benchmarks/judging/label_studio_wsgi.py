"""Label Studio as gunicorn loads it. This file runs in its environment, not in ours."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections

# As shipped it connects anew for each request, and has no variable to change that.
settings.DATABASES["default"]["CONN_MAX_AGE"] = None
label_studio = get_wsgi_application()
connections.close_all()  # before the workers fork


def application(request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # The one call home that no setting turns off: the server would fetch tips from GitHub for the page.
    if request["PATH_INFO"].startswith("/heidi-tips"):
        start_response("404 Not Found", [("Content-Length", "0")])
        return []
    return label_studio(request, start_response)
