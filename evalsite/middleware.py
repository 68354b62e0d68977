import threading
import time
from collections.abc import Callable

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

# Plotly writes inline styles, and draws its downloads through data: and blob: images.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    """No page may load anything from a third party, or run a script that users' text smuggled in."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # What a member saw must not come back from a cache for the next person at that browser.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def refuse_nul(get_response: View) -> View:
    """No address of ours holds a NUL, and PostgreSQL cannot even look one up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            cause = "This address holds a character that is not text."
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": cause}, status=400)
            return HttpResponse(f"{cause}\n", "text/plain", status=400)
        return get_response(request)

    return middleware


def trust_busy_connection(get_response: View) -> View:
    """Django pings the database before each request. One that has just answered needs no ping."""
    thread = threading.local()

    def middleware(request: HttpRequest) -> HttpResponse:
        if time.monotonic() < getattr(thread, "trusted_until", 0):
            connection.health_check_done = True
            return get_response(request)
        response = get_response(request)
        if connection.health_check_done and not connection.errors_occurred:
            thread.trusted_until = time.monotonic() + 0.2
        return response

    return middleware
