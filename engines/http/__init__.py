"""The one guarded HTTP client."""

from engines.http.client import MAX_BYTES, Client
from engines.http.failures import FetchError
from engines.http.reply import Reply

__all__ = ["MAX_BYTES", "Client", "FetchError", "Reply"]
