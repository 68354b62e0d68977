"""Two judges at a time: their confusion matrix, raw agreement and Cohen's kappa."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.votes import Votes, numbered

Weights = Literal["none", "linear", "quadratic"]


@dataclass(frozen=True, eq=False)
class Confusions:
    """Many square tables of counts, as their filled cells in order of table. A side is a scale's grades."""

    tables: int
    size: int
    table: NDArray[np.int64]  # per cell
    row: NDArray[np.int64]
    column: NDArray[np.int64]
    count: NDArray[np.int64]

    def matrix(self, table: int) -> NDArray[np.int64]:
        cells = slice(*np.searchsorted(self.table, [table, table + 1]))
        matrix = np.zeros((self.size, self.size), dtype=np.int64)
        np.add.at(matrix, (self.row[cells], self.column[cells]), self.count[cells])
        return matrix

    @cached_property
    def margins(self) -> NDArray[np.float64]:
        """By side (rows, then columns), table and grade."""
        sums = [
            np.bincount(self.table * self.size + side, self.count, self.tables * self.size)
            for side in (self.row, self.column)
        ]
        return np.array(sums, dtype=np.float64).reshape(2, self.tables, self.size)

    @cached_property
    def items(self) -> NDArray[np.int64]:
        return self.margins[0].sum(axis=1).astype(np.int64)

    @cached_property
    def agreeing(self) -> NDArray[np.int64]:
        return np.bincount(self.table, self.count * (self.row == self.column), self.tables).astype(np.int64)

    @cached_property
    def varies(self) -> NDArray[np.bool_]:
        """By side and table: it holds more than one grade."""
        return (self.margins > 0).sum(axis=2) > 1

    def raw_agreement(self) -> NDArray[np.float64]:
        """NaN where neither side varies."""
        empty = np.full(self.tables, np.nan)
        return np.divide(self.agreeing, self.items, out=empty, where=self.varies.any(axis=0))

    def kappa(self, weights: Weights = "none") -> NDArray[np.float64]:
        """Cohen (1960, 1968). NaN unless both sides vary: it would be 0 whatever the other side did."""
        steps = np.abs(np.subtract.outer(np.arange(self.size), np.arange(self.size)))
        cost = {"none": np.sign(steps), "linear": steps, "quadratic": steps**2}[weights].astype(np.float64)
        observed = np.bincount(self.table, self.count * cost[self.row, self.column], self.tables)
        by_chance = (self.margins[0] @ cost * self.margins[1]).sum(axis=1)
        empty = np.full(self.tables, np.nan)
        return 1 - np.divide(observed * self.items, by_chance, out=empty, where=self.varies.all(axis=0))


class Pairs(NamedTuple):
    """The pairs of judges who share an item, in order. `a` has the lower id, and the rows."""

    a: NDArray[np.int64]
    b: NDArray[np.int64]
    confusions: Confusions


def pairs_of(votes: Votes, grades: Sequence[int]) -> Pairs:
    """`grades` is the whole scale, ascending."""
    from scipy.sparse import csr_array

    size, (judges, judge), shared = len(grades), votes.judges, votes.shared
    # With a column per judge and grade, the product with itself holds every confusion matrix as a block.
    columns = judge[shared] * size + np.searchsorted(grades, votes.grade[shared])
    marks = csr_array(
        (np.ones(len(columns), dtype=np.int32), (votes.items.place[shared], columns)),
        shape=(len(votes.items.values), len(judges) * size),
    )
    blocks = (marks.T @ marks).tocoo()
    (a, row), (b, column) = (np.divmod(side.astype(np.int64), size) for side in blocks.coords)
    cells = np.flatnonzero(a < b)
    keys = (a * len(judges) + b)[cells]
    order = np.argsort(keys)
    cells, (pairs, table) = cells[order], numbered(keys[order])
    confusions = Confusions(
        len(pairs), size, table, row[cells], column[cells], blocks.data[cells].astype(np.int64)
    )
    return Pairs(judges[pairs // len(judges)], judges[pairs % len(judges)], confusions)
