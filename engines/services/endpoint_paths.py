"""Paths into JSON, such as `media.sizes[0].url`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

SHOWN_PATHS = 30
INDEX = re.compile(r"-?[0-9]{1,9}")


def find(value: Any, path: str) -> list[Any]:
    """All that lies at a path, which is `.` for the value itself. A step into a list visits every item."""
    path = re.sub(r"\[\*?\]", "", path.strip())
    path = re.sub(r"\[(-?[0-9]+)\]", r".\1", path)
    path = re.sub(r"^\$?\.|^\$$", "", path)
    return list(_descend(value, path.split(".") if path else []))


def _descend(value: Any, steps: list[str]) -> Iterator[Any]:
    if not steps:
        yield value
    elif isinstance(value, dict):
        for end in range(len(steps), 0, -1):  # a key may itself hold dots
            if (key := ".".join(steps[:end])) in value:
                yield from _descend(value[key], steps[end:])
    elif isinstance(value, list) and INDEX.fullmatch(steps[0]):
        if -len(value) <= int(steps[0]) < len(value):
            yield from _descend(value[int(steps[0])], steps[1:])
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                yield from _descend(item, steps)


def texts(value: Any, path: str) -> list[str]:
    """The strings and numbers at a path, without the empty ones."""
    items = (item for found in find(value, path) for item in (found if isinstance(found, list) else [found]))
    return [text for item in items if type(item) in (str, int, float) and (text := str(item).strip())]


def existing_paths(values: Iterable[Any]) -> str:
    """For a message: the paths that would have found something, the shallow ones first."""
    paths: dict[str, None] = {}
    level = [("", value) for value in islice(values, 20)]
    for _ in range(6):
        deeper = []
        for path, value in level[:1000]:
            inner = value[0] if isinstance(value, list) and value else value
            if not isinstance(inner, dict) or not inner or isinstance(value, list):
                paths[path or "."] = None
            if isinstance(inner, dict):
                deeper += [(f"{path}.{key}" if path else key, item) for key, item in inner.items()]
        level = deeper
    shown = ", ".join(path[:80] for path in islice(paths, SHOWN_PATHS))
    return shown + (", …" if len(paths) > SHOWN_PATHS else "")
