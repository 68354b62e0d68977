"""Kombu's filesystem transport, made safe against half-written messages and a wiped folder."""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    supports_fanout = False

    def _folder(self, queue: str) -> Path:
        folder = Path(self.data_folder_in) / queue
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(".msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for message in sorted(self._folder(queue).glob("*.msg")):
            taken = message.with_suffix(f".{os.getpid()}")
            try:
                return loads(message.rename(taken).read_bytes())
            except (FileNotFoundError, ValueError):
                # Another worker took it, or a power cut emptied it. The sweep finds the work again.
                continue
            finally:
                taken.unlink(missing_ok=True)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(list(self._folder(queue).glob("*.msg")))

    # Bindings stay in memory: every process declares the same ones, and a file of them can be torn.
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _queue_bind(self, *args: Any) -> None:
        pass


class Transport(filesystem.Transport):
    Channel = Channel
