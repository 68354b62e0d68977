"""Search services, and asking them."""

from engines.services.recordings import read_reply
from engines.services.registry import adapters
from engines.services.settings import checked_settings

__all__ = ["adapters", "checked_settings", "read_reply"]
