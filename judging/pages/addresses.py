"""Addresses that pages hand out, and those that they are asked to go on to."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def link_to(request: HttpRequest, view: str, secret: str) -> str:
    return (settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")) + reverse(view, args=[secret])


def only_local(request: HttpRequest) -> bool:
    return not settings.PUBLIC_URL and request.get_host().startswith(("127.", "localhost", "[::1]"))


def own_page(address: str) -> str | None:
    """The address, unless it could lead off this site."""
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else None
