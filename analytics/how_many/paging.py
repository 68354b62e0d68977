"""A study's lists, cut into pages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.measures import Lists
from analytics.statistics.markov.chain import UNKNOWN, Counts
from analytics.statistics.markov.forecasts import Page


@dataclass(frozen=True, eq=False)
class Paging:
    page_size: int
    lengths: NDArray[np.int64]  # per list
    relevant: Counts  # per list and page
    settled: Counts  # per list and page: results whose label can be relied on
    listed_only: bool

    @classmethod
    def of(cls, lists: Lists, *, pages: int, page_size: int, finished: bool, listed_only: bool) -> "Paging":
        settled = lists.labelled
        if not finished:
            # A disputed result has the lower of its grades, so only a relevant one is sure to stay so.
            settled = settled & ~lists.early & (lists.relevant | ~lists.disputed)
        edges = lists.starts[:, None] + np.minimum(lists.lengths[:, None], np.arange(pages + 1) * page_size)

        def per_page(marks: NDArray[np.bool_]) -> Counts:
            running = np.zeros(len(marks) + 1, np.int32)
            np.cumsum(marks, out=running[1:])
            return np.diff(running[edges]).astype(np.int64)

        return cls(
            page_size, lists.lengths, per_page(settled & lists.relevant), per_page(settled), listed_only
        )

    @property
    def pages(self) -> int:
        return self.relevant.shape[1]

    def counts(self, lists: NDArray[np.int64]) -> Counts:
        """Of complete, fully judged pages."""
        return np.where(self.settled[lists] == self.page_size, self.relevant[lists], UNKNOWN)

    def depth(self, index: int) -> int:
        """How far down one list is forecast. Nothing follows an empty one."""
        length, depth = int(self.lengths[index]), self.pages * self.page_size
        return min(length, depth) if self.listed_only or not length else depth

    def known(self, index: int) -> list[Page]:
        """One list's pages, down to its depth."""
        tops = range(0, depth := self.depth(index), self.page_size)
        sizes = [min(self.page_size, depth - top) for top in tops]
        return [
            Page(relevant, size - settled, self.page_size - size)
            for size, relevant, settled in zip(
                sizes, self.relevant[index].tolist(), self.settled[index].tolist(), strict=False
            )
        ]
