"""Like `StudyLabels.per_query`, where a query has any number of records."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.labels import StudyLabels


class Records(NamedTuple):
    rows: NDArray[np.void]
    query: NDArray[np.int64]  # per row: the index of its query


def query_records(
    labels: StudyLabels, key: Hashable, dtype: np.dtype[np.void], compute: Callable[[StudyLabels], Records]
) -> Records:
    """In the order of the queries. A query's records must depend on that query alone."""

    def packed(some: StudyLabels) -> NDArray[np.object_]:
        rows, query = compute(some)
        ends = np.cumsum(np.bincount(query, minlength=len(some.queries)))
        parts = np.split(rows.take(np.argsort(query, kind="stable")), ends)[:-1]
        return np.array([part.tobytes() for part in parts], dtype=object)

    parts = labels.per_query(key, packed).tolist()
    sizes = np.fromiter(map(len, parts), np.int64) // dtype.itemsize
    return Records(np.frombuffer(b"".join(parts), dtype), np.repeat(np.arange(len(parts)), sizes))
