"""Bookmarklet files, written here without a browser."""

import json
from base64 import b64encode

from tests.cast import picture

PIXELS = f"data:image/jpeg;base64,{b64encode(picture('pixels')).decode()}"


def tile(n, **changes):
    """The Nth of a grid that is four wide."""
    return {
        "box": [(n - 1) % 4 * 200, (n - 1) // 4 * 150, 190, 140],
        "link": f"https://shop.example/item/{n}",
        "image": f"https://shop.example/{n}.jpg",
        "picture": 1,
        "title": f"Chair {n}",
        "text": "",
    } | changes


def snapshot(count=6, **changes):
    fields = {
        "format": "evalsite-snapshot",
        "version": 1,
        "url": "https://shop.example/find?q=chairs&visitor=SECRET",
        "title": "The shop",
        "query": "",
        "captured_at": "2026-03-04T05:06:07.000Z",
        "window": [1280, 720],
        "language": "en-GB",
        "kind": "images",
        "depth": 100,
        "ended": "end",
        "right_to_left": False,
        "tiles": [tile(n) for n in range(count, 0, -1)],
        "pictures": [{"address": "", "pixels": ""}, {"address": "", "pixels": PIXELS}],
        "html": "",
    }
    return json.dumps(fields | changes).encode()
