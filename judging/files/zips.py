"""Reading from a zip file within limits. Nothing is ever unpacked to disk."""

import posixpath
import zipfile
import zlib
from contextlib import suppress
from typing import IO

from engines.refusal import Refusal
from judging.text import tidy

MB = 1_000_000


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(f"{name} is larger than the limit of {limit // MB:,} MB.")


def normal_path(path: str) -> str:
    return posixpath.normpath(tidy(path).replace("\\", "/"))


def _entry_path(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:
        # macOS and Info-ZIP write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normal_path(name)


class Zip:
    def __init__(self, name: str, file: IO[bytes], *, max_entries: int, max_bytes: int) -> None:
        self.name = name
        try:
            self._archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise Refusal(f"{name} is a damaged zip file.") from None
        listed = self._archive.filelist
        if len(listed) > max_entries:
            raise Refusal(f"{name} holds more than the limit of {max_entries:,} files.")
        check_size(f"{name}, unpacked,", sum(entry.file_size for entry in listed), max_bytes)
        self.entries = {_entry_path(entry): entry for entry in listed if not entry.is_dir()}

    def read(self, path: str, limit: int) -> bytes:
        entry = self.entries[path]
        check_size(f"{path} in {self.name}", entry.file_size, limit)
        try:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError  # the others unpack without a bound on memory
            with self._archive.open(entry) as packed:
                return packed.read(entry.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
            raise Refusal(
                f"{path} in {self.name} is damaged, encrypted or not compressed as usual."
            ) from None
