"""Where a table comes from, and so where the pictures that it names by path are."""

import posixpath
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from engines.refusal import Refusal
from judging.text import tidy

MB = 1_000_000
MAX_TABLE_BYTES = 500 * MB
MAX_PICTURE_BYTES = 100 * MB
MAX_ZIP_BYTES = 10_000 * MB  # unpacked
MAX_ZIP_ENTRIES = 200_000
ZIP_SIGNATURE = b"PK\x03\x04"


class NoSuchPicture(Exception):
    """The message says where it was looked for."""


def _no_pictures(path: str) -> bytes:
    raise NoSuchPicture("The picture was not uploaded: send the table and its pictures in one zip")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    picture: Callable[[str], bytes] = _no_pictures


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(f"{name} is larger than the limit of {limit // MB:,} MB.")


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
            return _from_zip(str(path), file)  # stays open for its pictures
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


def _entry_path(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:
        # macOS and Info-ZIP write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _normal(name)


def _normal(path: str) -> str:
    return posixpath.normpath(tidy(path).replace("\\", "/"))


def _from_zip(name: str, file: IO[bytes]) -> list[Source]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refusal(f"{name} is a damaged zip file.") from None
    if len(archive.filelist) > MAX_ZIP_ENTRIES:
        raise Refusal(f"{name} holds more than the limit of {MAX_ZIP_ENTRIES:,} files.")
    check_size(f"{name}, unpacked,", sum(entry.file_size for entry in archive.filelist), MAX_ZIP_BYTES)
    entries = {_entry_path(entry): entry for entry in archive.filelist if not entry.is_dir()}
    if "[Content_Types].xml" in entries or "mimetype" in entries:
        raise Refusal(f"{name} is an office document. Save the sheet as CSV and import that.")

    def read(path: str, limit: int) -> bytes:
        entry = entries[path]
        check_size(f"{path} in {name}", entry.file_size, limit)
        try:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError  # the others unpack without a bound on memory
            with archive.open(entry) as packed:
                return packed.read(entry.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
            raise Refusal(f"{path} in {name} is damaged, encrypted or not compressed as usual.") from None

    def pictures_near(table: str) -> Callable[[str], bytes]:
        def picture(relative: str) -> bytes:
            for path in (_normal(posixpath.join(posixpath.dirname(table), relative)), _normal(relative)):
                if path in entries:
                    return read(path, MAX_PICTURE_BYTES)
            raise NoSuchPicture("The zip holds no file at that path")

        return picture

    tables = [
        path
        for path in sorted(entries)
        if path.lower().endswith((".csv", ".tsv")) and not posixpath.basename(path).startswith(".")
    ]
    if not tables:
        raise Refusal(f"{name} holds no CSV file to say which picture is which result.")
    check_size(f"The text in {name}", sum(entries[path].file_size for path in tables), MAX_TABLE_BYTES)
    return [Source(f"{path} in {name}", read(path, MAX_TABLE_BYTES), pictures_near(path)) for path in tables]
