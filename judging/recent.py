"""What a process keeps in memory for the few studies that it looked at last."""

import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

KEPT = 4

Value = TypeVar("Value")


class Recent(dict[Hashable, Value], Generic[Value]):
    def __init__(self) -> None:
        self._lock = threading.Lock()

    def keep(self, key: Hashable, value: Value) -> None:
        with self._lock:
            self.pop(key, None)
            self[key] = value
            if len(self) > KEPT:
                del self[next(iter(self))]
