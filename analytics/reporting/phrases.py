from collections.abc import Iterable


def listed(parts: Iterable[str]) -> str:
    """As in “a, b and c”. Empty parts are left out."""
    *others, last = list(filter(None, parts)) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def were(number: int) -> str:
    return "was" if number == 1 else "were"
