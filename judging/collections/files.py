"""The files of a collection, whether they lie in a folder or in a zip."""

import os
import posixpath
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from engines.refusal import Refusal
from judging.files import sources
from judging.files.zips import check_size, normal_path

PICTURE_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".gif", ".avif"),
    *(".heic", ".heif", ".bmp", ".tif", ".tiff", ".ico", ".svg"),
}


@dataclass(frozen=True)
class Files:
    name: str
    sizes: Mapping[str, int]  # by path
    read: Callable[[str, int], bytes]  # from a path and the limit on its size
    caption_file: str = ""  # the only one to read, if the user chose one

    def pictures(self) -> list[str]:
        return [path for path in sorted(self.sizes) if suffix(path) in PICTURE_SUFFIXES]


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def zipped_files(name: str, file: IO[bytes]) -> Files:
    if file.read(4) != sources.ZIP_SIGNATURE:
        raise Refusal(f"{name} is not a zip file, or is an empty one. Zip the pictures with their captions.")
    archive = sources.open_zip(name, file)
    shown = (path for path in archive.entries if not any(map(_hidden, path.split("/"))))
    return Files(name, {path: archive.entries[path].file_size for path in shown}, archive.read)


@contextmanager
def files_at(path: Path) -> Iterator[Files]:
    """For the command line only: a folder, a zip, or a caption file that stands for its folder."""
    if path.is_dir():
        yield _folder(path)
    elif path.is_file() and suffix(path.name) in (".csv", ".tsv", ".txt", ".json"):
        yield _folder(path.parent, caption_file=normal_path(path.name))
    else:
        with path.open("rb") as file:
            yield zipped_files(str(path), file)


def _folder(root: Path, caption_file: str = "") -> Files:
    found: dict[str, str] = {}
    for file in _walk(str(root)):
        path = normal_path(os.path.relpath(file, root).encode(errors="replace").decode())
        if found.setdefault(path, file) != file:
            raise Refusal(f"Two files in {root} have names that read “{path}”. Rename one.")
        if len(found) > sources.MAX_ZIP_ENTRIES:
            raise Refusal(f"{root} holds more than the limit of {sources.MAX_ZIP_ENTRIES:,} files.")
    sizes = {path: Path(file).stat().st_size for path, file in found.items()}

    def read(path: str, limit: int) -> bytes:
        check_size(found[path], sizes[path], limit)
        return Path(found[path]).read_bytes()

    return Files(str(root), sizes, read, caption_file)


def _walk(root: str) -> Iterator[str]:
    """Data sets are often put together from links, so those are followed, to each folder once."""
    waiting, seen = deque([root]), set()
    while waiting:
        folder = waiting.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        for entry in sorted(os.scandir(folder), key=lambda each: (each.is_symlink(), each.name)):
            if _hidden(entry.name):
                continue
            if entry.is_dir():
                waiting.append(entry.path)
            elif entry.is_file():
                yield entry.path
