"""A stored collection of captioned pictures as an engine."""

import asyncio
import hashlib
import json
import math
import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engines.archive import Archive
from engines.listing import Hit, Listing, RawReply, SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Setting, Values

if TYPE_CHECKING:
    from engines.services.asking import Asker
    from engines.services.collection_index import CaptionIndex

SETTINGS = (
    Setting("list", "Stored caption list", required=True, help="Set when the collection was added."),
    Setting("seal", "Seal", required=True, secret=True, help="Set when the collection was added."),
    Setting("k1", "BM25 k1", "1.2", help="How much a word counts for occurring again: 0 to 100."),
    Setting("b", "BM25 b", "0.75", help="How much long captions are marked down: 0 to 1."),
)
_indexing = threading.Lock()  # a run asks many queries at once, and one index serves them all


@dataclass(frozen=True)
class Collection:
    pictures: Mapping[str, str]  # the SHA-256 of each path
    index: "CaptionIndex"


def _shelf(root: Path) -> Archive:
    """Apart from all that users upload, so that nobody can plant a list that names others' pictures."""
    return Archive(root / "collections")


def _ticket(caption_list: str, seal: str) -> bytes:
    """A list's hash shows in exports. It opens the list only with a seal that was issued for it."""
    return json.dumps([caption_list, seal]).encode()


def store_collection(
    archive: Archive, pictures: Mapping[str, str], captions: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """From pictures that were added to the archive to the settings of an engine that searches them."""
    rows = [{"path": path, "sha256": pictures[path], "captions": captions[path]} for path in sorted(pictures)]
    shelf, seal = _shelf(archive.root), secrets.token_hex(16)
    caption_list = shelf.add(json.dumps(rows).encode())
    shelf.add(_ticket(caption_list, seal))
    archive.sync()
    return {"list": caption_list, "seal": seal}


def open_collection(archive: Archive, values: Values) -> Collection:
    try:
        _shelf(archive.root).read(hashlib.sha256(_ticket(values["list"], values["seal"])).hexdigest())
        with _indexing:
            return _indexed(archive.root, values["list"], float(values["k1"]), float(values["b"]))
    except FileNotFoundError:
        raise SearchFailed("These settings name no stored collection. Add it again.", hopeless=True) from None


@lru_cache(maxsize=4)
def _indexed(root: Path, caption_list: str, k1: float, b: float) -> Collection:
    from engines.services.collection_index import CaptionIndex

    rows = json.loads(_shelf(root).read(caption_list))
    index = CaptionIndex({row["path"]: row["captions"] for row in rows}, k1=k1, b=b)
    return Collection({row["path"]: row["sha256"] for row in rows}, index)


async def _search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    archive = asker.archive
    collection = await asyncio.to_thread(open_collection, archive, values)
    matches = collection.index.search(query)
    best, captions = matches[:depth], collection.index.captions
    reply = {"query": query, "matches": len(matches), "results": [match._asdict() for match in best]}
    return Listing(
        "images",
        [Hit(image_url=path, title=captions[path][0]) for path, _ in best],
        total=len(matches),
        replies=[RawReply(json.dumps(reply).encode(), "application/json")],
        picture=lambda path: archive.read(collection.pictures[path]),
    )


def _check(values: Values) -> None:
    for name, most in (("k1", 100), ("b", 1)):
        try:
            number = float(values[name])
        except ValueError:
            number = math.nan
        if not 0 <= number <= most:
            raise Refusal(f"BM25’s {name} must be a number from 0 to {most}, with a point for decimals.")


ADAPTERS = [
    Adapter(
        "collection",
        "A local collection",
        "images",
        _search,
        SETTINGS,
        about="Your own pictures, searched by their captions with BM25.",
        check=_check,
    )
]
