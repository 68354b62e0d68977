"""Any JSON endpoint as an engine."""

from typing import Any

from engines.listing import Listing
from engines.services.adapter import Adapter

ADAPTERS: list[Adapter] = []


def read_reply(reply: Any) -> Listing | None:
    return None
