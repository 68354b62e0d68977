"""What someone says about a file, beside what the file says itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

KINDS = ("queries", "results", "judgements")
Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Options:
    kind: str = ""
    engine: str = ""
    query: str = ""
    judge: str = ""
    columns: Pairs = ()  # our field, and the file's column by its name or its number
    grades: Pairs = ()  # the file's word, and the grade that it stands for
    header_row: int | None = None  # 0 if there is no header; None to look for it
    encoding: str = ""


def for_page(message: object) -> str:
    """Without its mention of a command's options, since a page has fields in their place."""
    return re.sub(r" \(--[^)]*\)", "", str(message))
