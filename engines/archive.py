"""Bytes, stored once under their SHA-256."""

import ctypes
import hashlib
import os
import secrets
import sys
from pathlib import Path

JPEG_END = b"\xff\xd9"


class Archive:
    def __init__(self, root: Path) -> None:
        self.root = root

    def add(self, data: bytes) -> str:
        """Call `sync` before the database records the name that this returns."""
        sha256 = hashlib.sha256(data).hexdigest()
        self._write(self._path("originals", sha256), data)
        return sha256

    def read(self, sha256: str) -> bytes:
        with open(self._path("originals", sha256), "rb") as file:
            return file.read()

    def add_thumbnail(self, sha256: str, jpeg: bytes) -> None:
        self._write(self._path("thumbnails", sha256), jpeg)

    def thumbnail(self, sha256: str) -> bytes:
        """A thumbnail that is missing or torn is made again from the original."""
        try:
            with open(self._path("thumbnails", sha256), "rb") as file:
                jpeg = file.read()
        except FileNotFoundError:
            jpeg = b""
        if not jpeg.endswith(JPEG_END):
            from engines.pictures import preview

            jpeg = preview(self.read(sha256)).thumbnail
            self.add_thumbnail(sha256, jpeg)
        return jpeg

    def sync(self) -> None:
        """Make all that was added durable: one flush for many files costs far less than one each."""
        if sys.platform != "linux":
            os.sync()
            return
        self.root.mkdir(parents=True, exist_ok=True)
        folder = os.open(self.root, os.O_RDONLY)
        try:
            if ctypes.CDLL(None, use_errno=True).syncfs(folder):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(self.root))
        finally:
            os.close(folder)

    # Plain strings here: pathlib would take a tenth of the time that a small picture needs in all.
    def _path(self, shelf: str, sha256: str) -> str:
        return f"{self.root}/{shelf}/{sha256[:2]}/{sha256}"

    def _write(self, path: str, data: bytes) -> None:
        """A file that a crash or a full disk left short was never recorded, and is replaced here."""
        try:
            with open(path, "xb") as file:
                file.write(data)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            self._write(path, data)
        except FileExistsError:
            if Path(path).read_bytes() != data:
                draft = Path(f"{path}.{secrets.token_hex(4)}")
                try:
                    draft.write_bytes(data)
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
