"""The results and thumbnails that Google Images has carried in scripts since 2020."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from engines.listing import Hit
from engines.saved.values import dig, parsed, plain, web_address

STRING = r'"(?:[^"\\]|\\.){1,4000}"'
SIZED = rf"\[\s*({STRING})\s*,\s*\d+\s*,\s*\d+\s*\]"  # an address, a height and a width
AFTER_ID = re.compile(rf'"([\w:-]{{1,40}})"[^"]{{0,40}}?{SIZED}(?:[^"]{{0,20}}?{SIZED})?')
DATA = re.compile(r"AF_initDataCallback\(\{.{0,200}?data:\s*(?:function\(\)\s*\{\s*return\s*)?", re.DOTALL)
INLINE = (
    re.compile(r"_setImgSrc\('(?P<ids>\w+)',\s*'(?P<url>data:[^']+)'"),
    re.compile(r"var s='(?P<url>data:[^']+)';\s*var ii=\[(?P<ids>[^\]]{1,2000})\]"),
)


def grid(scripts: list[str]) -> dict[str, Hit]:
    """By id, in order. The path to the grid moves, so it is the level that has the most results."""
    levels: dict[tuple[int, int], list[Any]] = defaultdict(list)
    for number, script in enumerate(scripts):
        if start := DATA.search(script):
            with suppress(ValueError, RecursionError):
                _gather(json.JSONDecoder().raw_decode(script, start.end())[0], (number, 0), levels)
    return {record[1]: _hit(record) for record in max(levels.values(), key=len, default=[])}


def _gather(value: Any, level: tuple[int, int], levels: dict[tuple[int, int], list[Any]]) -> None:
    if dig(value, 0) == 1 and all(isinstance(dig(value, 1, *path), str) for path in [(1,), (2, 0), (3, 0)]):
        levels[level].append(value[1])
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            _gather(inner, (level[0], level[1] + 1), levels)


def _hit(record: list[Any]) -> Hit:
    about = next(filter(None, (dig(slot, "2003") for slot in record)), None)
    page_url, title = web_address(dig(about, 2)), plain(dig(about, 3))
    return Hit(web_address(record[3][0]), record[2][0], page_url, title)


def pictures(scripts: list[str]) -> dict[str, Hit]:
    """The thumbnail and the original that follow each id, wherever they stand."""
    found: dict[str, Hit] = {}
    for script in scripts:
        for name, *quoted in AFTER_ID.findall(script):
            first, second = (web_address(parsed(each)) for each in quoted)
            alone = not quoted[1] and "gstatic.com/images" not in first
            if name not in found or not found[name].image_url:
                found[name] = Hit(first) if alone else Hit(second, first)
    return found


def inline_thumbnails(scripts: list[str]) -> dict[str, str]:
    """By the id of the image that a script would put each into."""
    return {
        name.strip("'\" "): match["url"].replace("\\/", "/").replace("\\x3d", "=").replace("\\u003d", "=")
        for script in scripts
        for pattern in INLINE
        for match in pattern.finditer(script)
        for name in match["ids"].split(",")
    }


def as_script(hits: list[Hit]) -> str:
    """Only what `grid` reads: the real scripts hold the visitor's tokens too."""
    entries = [
        [
            1,
            [
                0,
                f"{at}",
                [hit.thumbnail_url],
                [hit.image_url],
                {"2003": [None, None, hit.page_url, hit.title]},
            ],
        ]
        for at, hit in enumerate(hits)
    ]
    data = json.dumps(entries).replace("<", "\\u003c")
    return f"<script>AF_initDataCallback({{data:{data}}});</script>"
