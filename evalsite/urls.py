from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from evalsite.api import api


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        connection.cursor().execute("SELECT 1")
    except OperationalError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


handler404 = "evalsite.api.not_found"
urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", api.urls),
    path("", include("judging.urls")),
    path("", include("analytics.urls")),
]
