"""The numbers by which a query and a document are drawn for the overlap sample.

They are the rows' ids, except in a study that came from an archive, which keeps those of its first home.
"""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from judging.models import Origin, Study

_start = itemgetter(0)


class Lots:
    def __init__(self, stretches: Iterable[list[int]] = ()) -> None:
        self.stretches = list(stretches)
        # Rows that were added since count on from here, so that no two share a number.
        self._highest = max((lot + length for _, lot, length in self.stretches), default=0)

    def add(self, row_id: int, lot: int) -> None:
        """In the order of the ids."""
        if self.stretches:
            first_id, first_lot, length = last = self.stretches[-1]
            if (row_id, lot) == (first_id + length, first_lot + length):
                last[2] += 1
                return
        self.stretches.append([row_id, lot, 1])

    def of(self, row_id: int) -> int:
        if place := bisect_right(self.stretches, row_id, key=_start):
            first_id, first_lot, length = self.stretches[place - 1]
            if row_id < first_id + length:
                return first_lot + row_id - first_id
        return self._highest + row_id


class StudyLots(NamedTuple):
    queries: Lots
    documents: Lots


def lots_of(study: Study) -> StudyLots:
    """They never change, so each instance of the study reads them once."""
    known = vars(study)
    if "_lots" not in known:
        stored = Origin.objects.filter(study=study.id).values_list("queries", "documents").first()
        known["_lots"] = StudyLots(*map(Lots, stored or ((), ())))
    return known["_lots"]
