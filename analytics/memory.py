"""Per-list values that outlive a save: only the lists of the queries that changed are worked out again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Lists

MOST_ENTRIES = 200
Entries = dict[Hashable, tuple[NDArray[np.int64], NDArray[Any]]]  # the queries' versions, and the values


@dataclass(frozen=True)
class Memory:
    entries: Entries  # shared by all readings of a study whose queries and lists stayed in their places
    versions: NDArray[np.int64]  # per query, in this reading
    list_query: NDArray[np.int64]
    lists_of: Callable[[tuple[int, ...]], Lists]  # of the queries at these indexes

    def __call__(self, key: Hashable, compute: Callable[[Lists], NDArray[Any]], lists: Lists) -> NDArray[Any]:
        if held := self.entries.get(key):
            changed = held[0] != self.versions
            if not changed.any():
                return held[1]
            values = held[1].copy()
            values[changed[self.list_query]] = compute(self.lists_of(tuple(np.flatnonzero(changed).tolist())))
        else:
            values = compute(lists)
            if len(self.entries) >= MOST_ENTRIES:
                self.entries.clear()
        values.flags.writeable = False
        self.entries[key] = (self.versions, values)
        return values
