"""Gathering each picture's captions from all the files that give some."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

from engines.refusal import Refusal
from judging.collections.files import Files, suffix
from judging.collections.finding import Finder
from judging.collections.formats import Caption, coco_captions, table_captions
from judging.files.sources import MAX_TABLE_BYTES
from judging.files.tables import decoded
from judging.files.zips import check_size
from judging.text import count, tidy

READERS = {".csv": table_captions, ".tsv": table_captions, ".txt": table_captions, ".json": coco_captions}
ADVICE = (
    "Give a CSV file with the columns “file” and “caption”, a .txt file of the same name beside each "
    "picture, or COCO’s captions JSON."
)


class Found(NamedTuple):
    captions: dict[str, list[str]]  # by the path of their picture
    origin: str  # the files that gave them
    notes: list[str]  # on whatever was left out


def remark(what: str, names: Collection[str]) -> list[str]:
    examples = ", ".join(name[:80] for name in islice(names, 3)) + (", …" if len(names) > 3 else ".")
    return [f"{what} ({len(names):,}): {examples}"] if names else []


def read_captions(files: Files) -> Found:
    pictures, finder = files.pictures(), Finder(files)
    beside = defaultdict(list)
    for picture in pictures:
        for stem in (picture, posixpath.splitext(picture)[0]):
            beside[stem].append(picture)
    texts = [path for path in sorted(files.sizes) if suffix(path) in READERS]
    texts = [path for path in texts if files.caption_file in ("", path)]
    check_size(f"The text in {files.name}", sum(files.sizes[path] for path in texts), MAX_TABLE_BYTES)

    captions: dict[str, list[str]] = defaultdict(list)
    absent: dict[str, None] = {}
    used, unused = [], []
    for path in texts:
        text = decoded(path, files.read(path, MAX_TABLE_BYTES))
        if suffix(path) == ".txt" and (described := beside.get(path[:-4])):
            found = dict.fromkeys(described, text.splitlines())
        elif (listed := READERS[suffix(path)](path, text)) is not None:
            found = _by_picture(listed, path, finder, absent)
        else:
            unused.append(path)
            continue
        if found:
            used.append(path)
        for picture, lines in found.items():
            earlier = set(captions[picture])  # the same captions often come in two formats
            captions[picture] += [line for line in map(_plain, lines) if line and line not in earlier]

    captions = {path: lines for path, lines in captions.items() if lines}
    notes = [
        *remark("Captioned pictures that are not there", absent),
        *remark("Pictures left out for want of a caption", [p for p in pictures if p not in captions]),
        *remark("Files not read, since they pair no file names with captions", unused),
    ]
    if not captions:
        raise Refusal(" ".join([f"{files.name} holds no picture with a caption.", ADVICE, *notes]))
    return Found(captions, ", ".join(used) if len(used) <= 3 else count(len(used), "file"), notes)


def _plain(line: str) -> str:
    return tidy(line.replace("\ufeff", "").replace("\0", "").encode(errors="replace").decode())


def _by_picture(
    listed: Iterable[Caption], path: str, finder: Finder, absent: dict[str, None]
) -> dict[str, list[str]]:
    found = defaultdict(list)
    for place, name, text in listed:
        try:
            picture = finder.find(name, path)
        except Refusal as refusal:
            raise Refusal(f"{path}, {place}: {refusal}") from None
        if picture:
            found[picture].append(text)
        else:
            absent[_plain(name)] = None
    return found
