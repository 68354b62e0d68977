"""Where a table comes from, and so where the pictures that it names by path are."""

import mimetypes
import os
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from engines.refusal import Refusal
from judging.files.zips import MB, Zip, check_size, normal_path
from judging.text import count

MAX_TABLE_BYTES = 500 * MB
MAX_PICTURE_BYTES = 100 * MB
MAX_ZIP_BYTES = 10_000 * MB  # unpacked
MAX_ZIP_ENTRIES = 200_000
MOST_NAMED = 5
ZIP_SIGNATURE = b"PK\x03\x04"
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson", ".gz")
TREC_SUFFIXES = (".run", ".qrels", ".trec")
SAVED_SUFFIXES = (".html", ".htm", ".mhtml", ".mht", ".json", ".xml")
FOLDER_OF_PAGE = re.compile(r"(.+)[_.-][^\W_]+")


class NoSuchPicture(Exception):
    """The message says where it was looked for."""


def _no_pictures(path: str) -> bytes:
    raise NoSuchPicture("The picture was not uploaded: send the table and its pictures in one zip")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    picture: Callable[[str], bytes] = _no_pictures
    notes: tuple[str, ...] = ()  # on the zip that it came in


def from_path(path: Path) -> list[Source]:
    """For the command line only: here a table may name any file that its user can read."""

    def picture(relative: str) -> bytes:
        for spelling in (relative, relative.replace("\\", "/")):
            file = path.parent / spelling
            with suppress(OSError):
                if file.is_file():
                    check_size(relative, file.stat().st_size, MAX_PICTURE_BYTES)
                    return file.read_bytes()
        raise NoSuchPicture("There is no readable file at that path")

    try:
        file = path.open("rb")
        if file.peek(4).startswith(ZIP_SIGNATURE):
            if not file.seekable():
                raise Refusal(f"{path} is a pipe, and a zip can only be read from a file. Save it first.")
            return _from_zip(str(path), file, picture)  # stays open for its pictures
        with file:
            check_size(str(path), path.stat().st_size, MAX_TABLE_BYTES)
            return [Source(str(path), file.read(), picture)]
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None


def from_upload(name: str, file: IO[bytes], size: int) -> list[Source]:
    is_zip = file.read(4) == ZIP_SIGNATURE
    file.seek(0)
    if is_zip:
        return _from_zip(name, file)
    check_size(name, size, MAX_TABLE_BYTES)
    return [Source(name, file.read())]


def open_zip(name: str, file: IO[bytes]) -> Zip:
    return Zip(name, file, max_entries=MAX_ZIP_ENTRIES, max_bytes=MAX_ZIP_BYTES)


def _from_zip(name: str, file: IO[bytes], beside: Callable[[str], bytes] = _no_pictures) -> list[Source]:
    archive = open_zip(name, file)
    entries, read = archive.entries, archive.read
    if "[Content_Types].xml" in entries or "mimetype" in entries:
        check_size(name, file.seek(0, os.SEEK_END), MAX_TABLE_BYTES)  # an office document
        file.seek(0)
        return [Source(name, file.read(), beside)]

    def pictures_near(table: str) -> Callable[[str], bytes]:
        def picture(relative: str) -> bytes:
            for path in map(normal_path, (posixpath.join(posixpath.dirname(table), relative), relative)):
                if path in entries:
                    return read(path, MAX_PICTURE_BYTES)
            raise NoSuchPicture("The zip holds no file at that path")

        return picture

    wanted, left_out = _sorted_out(archive)
    if not wanted:
        raise Refusal(f"{name} holds no CSV file to say which picture is which result, and no saved page.")
    check_size(f"The text in {name}", sum(entries[path].file_size for path in wanted), MAX_TABLE_BYTES)
    first, *rest = (
        Source(f"{path} in {name}", read(path, MAX_TABLE_BYTES), pictures_near(path)) for path in wanted
    )
    if left_out:
        named = ", ".join(left_out[:MOST_NAMED]) + ", …" * (len(left_out) > MOST_NAMED)
        note = f"{name}: left out {count(len(left_out), 'file')} that did not look like a table ({named})."
        first = replace(first, notes=(note,))
    return [first, *rest]


def _sorted_out(archive: Zip) -> tuple[list[str], list[str]]:
    """The files to import, and those others that could be text."""
    from judging.files.formats import is_table  # which imports this module

    paths = [path for path in sorted(archive.entries) if not posixpath.basename(path).startswith(".")]

    def ending(*suffixes: str) -> set[str]:
        return {path for path in paths if path.lower().endswith(suffixes)}

    wanted = ending(*TABLE_SUFFIXES, *TREC_SUFFIXES) or _outermost(ending(*SAVED_SUFFIXES))
    others = [path for path in paths if path not in wanted and _may_be_text(path)]
    # TREC files have any ending or none, and a .txt or .json file may as well be a read-me.
    readable = (path for path in others if archive.entries[path].file_size <= MAX_TABLE_BYTES)
    wanted |= {path for path in readable if is_table(path, archive.read(path, MAX_TABLE_BYTES))}
    wanted = wanted or ending(".txt")
    return sorted(wanted), [path for path in others if path not in wanted]


def _may_be_text(path: str) -> bool:
    media_type = mimetypes.guess_type(path)[0] or ""
    return not media_type.startswith(("image/", "video/", "audio/"))


def _outermost(paths: set[str]) -> set[str]:
    """A browser saves the frames of `cats.html` in `cats_files`, or in that word of its own language."""
    pages = {posixpath.splitext(path)[0] for path in paths}

    def is_frame(path: str) -> bool:
        folder = FOLDER_OF_PAGE.fullmatch(posixpath.dirname(path))
        return bool(folder and folder[1] in pages)

    return {path for path in paths if not is_frame(path)}
