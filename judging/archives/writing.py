"""Writing a study as an archive, piece by piece."""

import hashlib
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.utils import timezone
from pydantic_core import to_json

from judging import bulk
from judging.archives.anonymity import Disguise
from judging.archives.kinds import NUL, Passage
from judging.archives.manifest import (
    FORMAT,
    LABEL,
    LABEL_TEXT,
    MANIFEST,
    VERSION,
    Contents,
    Manifest,
    file_path,
)
from judging.archives.snapshot import outgoing_rows, snapshot
from judging.archives.tables import TABLES, Table
from judging.models import Study
from judging.pictures import archive

PIECE = 2**20


class Leaving(Passage):
    def __init__(self, disguise: Disguise | None) -> None:
        self.disguise = disguise
        self.files: dict[str, None] = {}

    def file(self, sha256: str) -> str:
        self.files[sha256] = None
        return sha256

    def personal(self, what: str, text: str) -> str:
        return self.disguise(what, text) if self.disguise else text


class Outlet:
    """Holds what was written until it is sent. It cannot seek, so `ZipFile` never goes back."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self.write, self.flush, self.close = spool.write, spool.flush, spool.close

    def drain(self, at_least: int = 0) -> Iterator[bytes]:
        if self._spool.tell() >= at_least:
            self._spool.seek(0)
            yield from iter(lambda: self._spool.read(PIECE), b"")
            self._spool.seek(0)
            self._spool.truncate()


def archive_pieces(study: Study, *, anonymous: bool) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as spool:
        outlet = Outlet(spool)
        with ZipFile(outlet, "w", ZIP_DEFLATED, compresslevel=1) as packed:
            packed.writestr(LABEL, LABEL_TEXT)
            # Nothing is sent meanwhile, so that a slow download holds no transaction open.
            with snapshot():
                made_at, leaving = timezone.now(), Leaving(Disguise(study) if anonymous else None)
                tables = {name: _write_table(packed, table, study, leaving) for name, table in TABLES.items()}
            lost = []
            for sha256 in leaving.files:
                yield from outlet.drain(PIECE)
                if not _write_file(packed, sha256):
                    lost.append(sha256)
            manifest = Manifest(
                format=FORMAT,
                version=VERSION,
                evalsite=version("evalsite"),
                made_at=made_at,
                anonymous=anonymous,
                tables=tables,
                lost_files=lost,
            )
            packed.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        yield from outlet.drain()


def _write_table(packed: ZipFile, table: Table, study: Study, leaving: Leaving) -> Contents:
    digest, rows = hashlib.sha256(), 0
    with packed.open(table.path, "w", force_zip64=True) as entry:
        for lines in bulk.chunks(map(to_json, outgoing_rows(table, study, leaving)), 50):
            data = b"\n".join(lines) + b"\n"
            if rb"\u0000" in data:
                data = NUL.sub(rb"\1\\ufffd", data)
            digest.update(data)
            entry.write(data)
            rows += len(lines)
    return Contents(rows=rows, sha256=digest.hexdigest())


def _write_file(packed: ZipFile, sha256: str) -> bool:
    """False if it is lost or damaged, which must not cost a study its backup."""
    try:
        data = archive().read(sha256)
    except FileNotFoundError:
        return False
    if hashlib.sha256(data).hexdigest() != sha256:
        return False
    is_text = data[:200].lstrip().startswith((b"<", b"{", b"["))
    packed.writestr(file_path(sha256), data, ZIP_DEFLATED if is_text else ZIP_STORED)
    return True
