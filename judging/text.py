"""Users' names for things."""

import unicodedata

from engines.refusal import Refusal


def tidy(text: str) -> str:
    """One spelling for text that looks the same: composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    return tidy(text).casefold()


def checked_name(text: str, what: str, limit: int) -> str:
    name = tidy(text)
    if not name:
        raise Refusal(f"The {what} is empty.")
    if "\0" in name:
        raise Refusal(f"The {what} holds a character that is not text.")
    if len(name) > limit:
        raise Refusal(f"The {what} “{name[:40]}…” is longer than {limit:,} characters.")
    return name


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
