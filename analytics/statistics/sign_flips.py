"""Sums of columns under one fixed matrix of random signs.

The columns hold whole numbers, so every sum is exact in whatever order it is added. A live page can then
mend the last sums for the few queries that changed, and still show the very figures of a fresh start.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SEED = 2015
ROWS_AT_ONCE, DRAWS_AT_ONCE = 256, 256  # a block of signs that stays in the processor's cache

Table = NDArray[np.float64]


class _Sums(NamedTuple):
    values: Table
    flipped: Table


_recent: deque[_Sums] = deque(maxlen=8)


def flipped_sums(values: Table, draws: int) -> Table:
    """Columns by draws: the sum of the rows whose sign the draw flips. `draws` is a multiple of 64."""
    start = _Sums(np.zeros_like(values), np.zeros((values.shape[1], draws)))
    rows = np.flatnonzero(values.any(axis=1))
    for earlier in list(_recent):
        if (earlier.values.shape, earlier.flipped.shape) == (values.shape, start.flipped.shape):
            changed = np.flatnonzero((earlier.values != values).any(axis=1))
            if len(changed) < len(rows):
                start, rows = earlier, changed
    if not len(rows):
        return start.flipped
    flipped = start.flipped.copy()
    for first in range(0, len(rows), ROWS_AT_ONCE):
        block = rows[first : first + ROWS_AT_ONCE]
        change, bits = (values[block] - start.values[block]).T, _random_bits(block.tolist(), draws)
        for draw in range(0, draws, DRAWS_AT_ONCE):
            flips = np.unpackbits(bits[:, draw // 8 : (draw + DRAWS_AT_ONCE) // 8], axis=1)
            flipped[:, draw : draw + DRAWS_AT_ONCE] += change @ flips.astype(np.float64)
    if flipped.size <= 1_000_000:
        _recent.append(_Sums(values, flipped))
    return flipped


def _random_bits(rows: list[int], draws: int) -> NDArray[np.uint8]:
    """These rows of the matrix, which ascend. NumPy promises the same raw stream in every release."""
    stream, words, position = np.random.PCG64(SEED), draws // 64, 0
    bits = np.empty((len(rows), words), dtype="<u8")
    for index, row in enumerate(rows):
        if row > position:
            stream.advance((row - position) * words)
        bits[index], position = stream.random_raw(words), row + 1
    return bits.view(np.uint8)
