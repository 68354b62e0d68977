"""Finds patches that look alike without comparing each with every other."""

import numpy as np

CELL_SIZE = 256
CELLS_SEARCHED = 2
BLOCK = 2048  # rows compared at once, to bound memory


def alike_patches(
    patches: np.ndarray, owners: np.ndarray, min_likeness: float, per_cell: int = 2
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Indices of first and second patches with different owners, each pair once, and their correlations."""
    found = [np.empty((2, 0), dtype=int)]
    for seekers, members in _cells(patches):
        likeness = patches[seekers] @ patches[members].T
        likeness[owners[seekers, None] == owners[members]] = -1
        rows = np.arange(len(seekers))
        for _ in range(per_cell):
            best = likeness.argmax(axis=1)
            found.append(np.stack([seekers, members[best]])[:, likeness[rows, best] >= min_likeness])
            likeness[rows, best] = -1
    low, high = np.sort(np.concatenate(found, axis=1), axis=0)
    first, second = np.divmod(np.unique(low * len(patches) + high), max(1, len(patches)))
    return first, second, np.einsum("ij,ij->i", patches[first], patches[second])


def _cells(patches: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Who searches each cell, and who is in it. Evenly drawn patches serve as the cells' centres."""
    centres = patches[::CELL_SIZE]
    if len(centres) <= CELLS_SEARCHED:
        return [(np.arange(len(patches)),) * 2] if len(patches) else []
    nearest = np.concatenate(
        [
            np.argpartition(-block @ centres.T, range(CELLS_SEARCHED), axis=1)[:, :CELLS_SEARCHED]
            for block in np.split(patches, range(BLOCK, len(patches), BLOCK))
        ]
    ).ravel()
    cells = []
    for entries in np.split(np.argsort(nearest, kind="stable"), np.bincount(nearest).cumsum()):
        # Only a crowd of identical patches overfills a cell, and any part of it holds partners enough.
        for part in np.split(entries, range(BLOCK, len(entries), BLOCK)):
            seekers, choice = np.divmod(part, CELLS_SEARCHED)
            if (choice == 0).any():
                cells.append((seekers, seekers[choice == 0]))
    return cells
