"""Turns URLs as engines and hosts write them into what a browser would send."""

import re
import socket
from contextlib import suppress
from urllib.parse import quote, urljoin, urlsplit

from yarl import URL

from engines.http.failures import INVALID_URL, FetchError

# Left as written, "%" included: quoting a signed URL again would break its signature.
KEPT_IN_PATH = "%!$&'()*+,/:;=@[]|"
KEPT_IN_QUERY = KEPT_IN_PATH + "?\\^`{}"
NUMERIC_HOST = re.compile(r"\d[\da-fx.]*")


def web_url(text: str, *, base: URL | None = None) -> URL:
    """The http or https URL that `text` means, on its own or as a redirect from `base`."""
    try:
        text = text.strip()
        parts = urlsplit(urljoin(str(base), text) if base else text, scheme="https")
        if parts.scheme not in ("http", "https"):
            raise FetchError("Only http and https addresses can be fetched")
        origin = URL(f"{parts.scheme}://{parts.netloc}")
        if not origin.raw_host:
            raise FetchError(INVALID_URL)
        if NUMERIC_HOST.fullmatch(origin.raw_host):
            with suppress(OSError):  # "127.1" and "0x7f000001" are addresses, "123.de" is not
                origin = origin.with_host(socket.inet_ntoa(socket.inet_aton(origin.raw_host)))
        return URL.build(
            scheme=parts.scheme,
            authority=origin.raw_authority,
            path=_quote(_without_dot_segments(parts.path.replace("\\", "/")), KEPT_IN_PATH) or "/",
            query_string=_quote(parts.query, KEPT_IN_QUERY),
            encoded=True,
        )
    except ValueError:
        raise FetchError(INVALID_URL) from None


def referer_for(url: URL, page: str) -> str:
    """The page that shows `url` if that is known, and else the front page of its own site."""
    try:
        return str(web_url(page).with_user(None))
    except FetchError:
        return f"{url.origin()}/"


def _without_dot_segments(path: str) -> str:
    return urljoin("/", "." + path) if "/./" in path or "/../" in path else path


def _quote(text: str, kept: str) -> str:
    # A Location header that is not UTF-8 arrives with surrogates, and must go back as the same bytes.
    return quote(text, safe=kept, errors="surrogateescape")
