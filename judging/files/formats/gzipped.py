"""A gzipped file, unpacked within a bound."""

import gzip
import io
import zlib

from engines.refusal import Refusal
from judging.files.sources import MAX_TABLE_BYTES
from judging.files.zips import MB, check_size

# Runs and tables shrink to a tenth or so. A zip may hold many files, so each one's bound follows its size.
MOST_EXPANSION = 200
ALWAYS_ALLOWED = 1 * MB


def is_gzipped(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def unpacked(name: str, data: bytes) -> bytes:
    limit = ALWAYS_ALLOWED + MOST_EXPANSION * len(data)
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            content = file.read(min(limit, MAX_TABLE_BYTES) + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal(f"{name} is a damaged or incomplete gzip file.") from None
    check_size(f"{name}, unpacked,", len(content), MAX_TABLE_BYTES)
    if len(content) > limit:
        raise Refusal(f"{name} unpacks to over {MOST_EXPANSION} times its size. Unpack it, and import that.")
    return content
