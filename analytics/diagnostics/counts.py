"""How many results of each list are in each class. Only changed queries are counted again."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.diagnostics.results import Listing, Numbers, Results
from analytics.labels import StudyLabels
from analytics.selection import Mask

Classes = dict[str, Results]  # by name, which must not depend on the results
Classify = Callable[[Results], Classes]


@dataclass(frozen=True)
class Counts:
    listing: Listing
    classify: Classify
    table: NDArray[Any]  # the queries in scope by engines, with a field for each class

    def __getitem__(self, name: str) -> Numbers:
        return self.table[name]

    def size(self, *names: str) -> int:
        return sum(int(self[name].sum()) for name in names)

    @cached_property
    def members(self) -> Classes:
        """The results behind the counts, which takes a pass over all in scope."""
        return self.classify(self.listing.results)


def count_classes(
    listing: Listing, classify: Classify, key: Hashable | None, stamps: Mapping[int, Hashable] | None = None
) -> Counts:
    """`key` holds all that the classes depend on besides a query's version, and its stamp (by its id).

    Without a key, nothing is kept.
    """

    def count(labels: StudyLabels, queries: Mask | None = None) -> NDArray[Any]:
        classes = classify(listing.results_of(labels, ~labels.excluded if queries is None else queries))
        table = np.zeros((len(labels.queries), len(labels.engines)), [(name, np.int32) for name in classes])
        for name, results in classes.items():
            cells = results.queries * len(labels.engines) + results.engines
            table[name] = np.bincount(cells, minlength=table.size).reshape(table.shape)
        return table

    labels = listing.selection.labels
    if key is None or labels.memory is None:
        table = count(labels, listing.in_scope)
    else:
        versions = labels.memory.versions.copy()
        for query_id, stamp in (stamps or {}).items():
            if query_id in labels.versions:
                versions[listing.places[query_id]] = hash((labels.versions[query_id], stamp))
        key = (key, listing.top, *(engine.id for engine in labels.engines))
        table = replace(labels.memory, versions=versions).per_query(key, count, labels)
    return Counts(listing, classify, table[listing.in_scope])
