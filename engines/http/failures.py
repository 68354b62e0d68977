"""Every way a fetch can fail, in plain words. Library messages quote the URL, so none is passed on."""

import errno
import math
import socket
import time
from email.utils import mktime_tz, parsedate_tz

import aiohttp

from engines.http.guard import PrivateAddress
from engines.refusal import Refusal

INVALID_URL = "This is not a valid web address"
MAX_RETRY_AFTER = 3600.0
STATUS_REASONS = {
    400: "The host did not accept the request",
    401: "The host asks for a login",
    403: "The host refuses access",
    404: "The host says there is no such page",
    408: "The host gave up waiting for the request",
    410: "The host says the page has been removed",
    429: "The host says there were too many requests",
    451: "The host withholds the page for legal reasons",
    503: "The host is unavailable for now",
}


class FetchError(Refusal):
    """`retry` says whether a later try could succeed; `retry_after` is the host's wish, in seconds."""

    def __init__(self, reason: str, *, retry: bool = False, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry = retry
        self.retry_after = retry_after


class TooLarge(FetchError):
    pass


class TimedOut(FetchError):
    pass


def too_large(max_bytes: int) -> FetchError:
    limit = f"{max_bytes / 1e6:g} MB" if max_bytes >= 1e6 else f"{max_bytes:,} bytes"
    return TooLarge(f"The file is larger than the limit of {limit}")


def from_status(status: int, retry_after: str) -> FetchError:
    general = "The host has a fault of its own" if status >= 500 else "The host did not send the file"
    reason = f"{STATUS_REASONS.get(status, general)} ({status})"
    if status >= 500 or status in (408, 425, 429):
        wait = seconds_to_wait(retry_after)
        return FetchError(reason, retry=True, retry_after=wait and min(wait, MAX_RETRY_AFTER))
    return FetchError(reason)


def from_exception(error: Exception, deadline: float) -> FetchError:
    match error:
        case TimeoutError():
            return TimedOut(f"The download did not finish within {deadline:g} seconds", retry=True)
        case aiohttp.ClientConnectorCertificateError():
            return FetchError("The host's security certificate is not valid")
        case aiohttp.ClientSSLError():
            return FetchError("A secure connection to the host could not be set up")
        case aiohttp.ClientConnectorError():
            return _not_connected(error.host, error.os_error)
        case aiohttp.ClientPayloadError():
            return FetchError("The download was cut short or damaged on the way", retry=True)
        case aiohttp.ClientConnectionError() | OSError():
            return FetchError("The host dropped the connection", retry=True)
        case aiohttp.ClientResponseError() | aiohttp.http.HttpProcessingError():
            return FetchError("The host's reply could not be understood")
        case ValueError():
            return FetchError(INVALID_URL)
    return FetchError(f"The download failed unexpectedly ({type(error).__name__})")


def _not_connected(host: str, error: OSError) -> FetchError:
    if isinstance(error, PrivateAddress):
        return FetchError(f"{host} is not a public address. To fetch from it, add it to EVALSITE_FETCH_ALLOW")
    if isinstance(error, socket.gaierror):
        if error.errno == socket.EAI_AGAIN:
            return FetchError(f"The name {host} could not be looked up just now", retry=True)
        return FetchError(f"There is no host named {host}")
    if error.errno == errno.ECONNREFUSED:
        return FetchError("The host refused the connection", retry=True)
    return FetchError("The host could not be reached", retry=True)


def seconds_to_wait(header: str) -> float | None:
    """Retry-After holds either seconds or a date."""
    try:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - time.time() if date else math.ceil(min(float(header), 1e9))
    except (ValueError, OverflowError):
        return None
    return float(max(seconds, 0))
