"""An archive's zip, opened within limits. No name in it ever becomes a path on disk."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pydantic import ValidationError

from engines.refusal import Refusal
from judging.archives.manifest import FORMAT, MANIFEST, VERSION, Heading, Manifest, file_path
from judging.archives.tables import TABLES, Table

MB = 1_000_000
MAX_ENTRIES = 2_000_000
MAX_FILE = 100 * MB
MAX_LINE = 64 * MB
MAX_EXPANSION, ALWAYS_ALLOWED = 200, 100 * MB
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def first_problem(error: ValidationError) -> str:
    problem = error.errors(include_input=False, include_url=False)[0]
    place = ".".join(map(str, problem["loc"]))[:100]
    return f"{place}: {problem['msg']}." if place else f"{problem['msg']}."


def root_of(packed: zipfile.ZipFile) -> str | None:
    """Where the manifest is. An archive that was unpacked and zipped again has all of it in one folder."""
    names = (name for name in packed.namelist() if name.rpartition("/")[2] == MANIFEST)
    return min((name.removesuffix(MANIFEST) for name in names if name.count("/") <= 1), key=len, default=None)


class Package:
    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, io.SEEK_END)
        try:
            self._zip = zipfile.ZipFile(file)
        except UNREADABLE:
            raise Refusal("This is not a whole zip file. If it is a download, download it again.") from None
        self._check_entries(size)
        root = root_of(self._zip)
        if root is None:
            raise Refusal(f"This zip is not a study archive: it has no {MANIFEST}.")
        self._root = root
        self.manifest = self._read_manifest()
        self.unpacked_size = sum(entry.file_size for entry in self._zip.filelist)

    def _check_entries(self, size: int) -> None:
        entries = self._zip.filelist
        if len(entries) > MAX_ENTRIES:
            raise Refusal(f"The archive holds more than the limit of {MAX_ENTRIES:,} files.")
        if sum(entry.file_size for entry in entries) > MAX_EXPANSION * size + ALWAYS_ALLOWED:
            raise Refusal(f"The archive unpacks to more than the limit of {MAX_EXPANSION} times its size.")
        if len(self._zip.NameToInfo) < len(entries):
            raise Refusal("The archive holds two files of one name.")
        for entry in entries:
            parts = entry.filename.replace("\\", "/").split("/")
            if not parts[0] or ".." in parts:
                raise Refusal(f"“{entry.filename[:100]}” in the archive points outside it.")

    def _read_manifest(self) -> Manifest:
        data = self._read(MANIFEST)
        try:
            heading = Heading.model_validate_json(data)
            if heading.format != FORMAT or heading.version < 1:
                raise Refusal(f"This zip is not a study archive: its {MANIFEST} is of another format.")
            if heading.version > VERSION:
                raise Refusal(
                    f"This archive has format version {heading.version}, and this Evalsite reads up to "
                    f"version {VERSION}. Upgrade Evalsite to import it."
                )
            manifest = Manifest.model_validate_json(data)
        except ValidationError as error:
            raise Refusal(f"{MANIFEST} is not that of a study archive. {first_problem(error)}") from None
        if odd := sorted(manifest.tables.keys() ^ TABLES.keys()):
            verb = "lacks the table" if odd[0] in TABLES else "lists an unknown table,"
            raise Refusal(f"{MANIFEST} {verb} “{odd[0][:100]}”.")
        return manifest

    @contextmanager
    def _open(self, path: str, limit: int | None = None) -> Iterator[IO[bytes]]:
        entry = self._zip.NameToInfo.get(self._root + path)
        if entry is None:
            raise Refusal(f"The archive lacks {path}.")
        if limit and entry.file_size > limit:
            raise Refusal(f"{path} is larger than the limit of {limit // MB} MB.")
        try:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError  # the others unpack without a bound on memory
            with self._zip.open(entry) as opened:
                yield opened
        except UNREADABLE:
            raise Refusal(
                f"{path} in the archive is damaged, encrypted or not compressed as usual."
            ) from None

    def _read(self, path: str) -> bytes:
        with self._open(path, MAX_FILE) as entry:
            return entry.read(MAX_FILE)

    def file(self, sha256: str) -> bytes:
        data = self._read(file_path(sha256))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise Refusal(f"{file_path(sha256)} does not match its checksum.")
        return data

    def verify_tables(self) -> None:
        for table in TABLES.values():
            with self._open(table.path) as entry:
                digest = hashlib.file_digest(entry, "sha256").hexdigest()  # type: ignore[call-overload]
            if digest != self.manifest.tables[table.name].sha256:
                raise Refusal(f"{table.path} does not match its checksum: it was damaged or edited.")

    def lines(self, table: Table) -> Iterator[tuple[int, bytes]]:
        number, stated = 0, self.manifest.tables[table.name].rows
        with self._open(table.path) as entry:
            buffered = io.BufferedReader(entry, 2**16)  # type: ignore[type-var]
            while line := buffered.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise Refusal(
                        f"{table.path}, line {number}: It is over the limit of {MAX_LINE // MB} MB."
                    )
                yield number, line
        if number != stated:
            raise Refusal(f"{table.path} has {number:,} rows, and the manifest says {stated:,}.")
