"""Values that outlive a save: only the rows of the queries that changed are worked out again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Lists

if TYPE_CHECKING:
    from analytics.labels import StudyLabels

MOST_ENTRIES = 200
Rows = NDArray[Any]
Entries = dict[Hashable, tuple[NDArray[np.int64], Rows]]  # the queries' versions, and the values


@dataclass(frozen=True)
class Memory:
    entries: Entries  # shared by all readings of a study whose queries and lists stayed in their places
    versions: NDArray[np.int64]  # per query, in this reading
    list_query: NDArray[np.int64]
    part_of: Callable[[tuple[int, ...]], "StudyLabels"]  # the queries at these indexes

    def per_list(self, key: Hashable, compute: Callable[[Lists], Rows], lists: Lists) -> Rows:
        return self._recall(key, lambda: compute(lists), lambda part: compute(part.lists), self.list_query)

    def per_query(
        self, key: Hashable, compute: Callable[["StudyLabels"], Rows], labels: "StudyLabels"
    ) -> Rows:
        return self._recall(key, lambda: compute(labels), compute, np.arange(len(self.versions)))

    def _recall(
        self, key: Hashable, whole: Callable[[], Rows], some: Callable[["StudyLabels"], Rows], owners: Rows
    ) -> Rows:
        if held := self.entries.get(key):
            changed = held[0] != self.versions
            if not changed.any():
                return held[1]
            values = held[1].copy()
            values[changed[owners]] = some(self.part_of(tuple(np.flatnonzero(changed).tolist())))
        else:
            values = whole()
            if len(self.entries) >= MOST_ENTRIES:
                self.entries.clear()
        values.flags.writeable = False
        self.entries[key] = (self.versions, values)
        return values
