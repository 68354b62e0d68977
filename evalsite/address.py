"""Where this installation is reached, for the links that commands print."""

from django.conf import settings
from django.urls import reverse

DEFAULT_PORT = 8000


def remember_address(address: str) -> None:
    (settings.HOME / "address").write_text(address)


def link_to(view: str, *args: str) -> str:
    served = settings.HOME / "address"
    base = settings.PUBLIC_URL or (
        served.read_text() if served.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    )
    return base + reverse(view, args=args)
