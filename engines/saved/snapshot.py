"""The file that the bookmarklet makes."""

from engines.listing import Listing


def read_snapshot(data: bytes) -> Listing | None:
    """None if the data is not a snapshot."""
    return None
