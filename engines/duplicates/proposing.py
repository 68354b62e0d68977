"""Finds the pairs of pictures that are worth a comparison of pixels."""

from collections.abc import Iterator, Sequence

import numpy as np

from engines.duplicates.traits import Indices, Traits
from engines.duplicates.values import Picture

HASH_PAIRS_AT_ONCE = 250_000
NEIGHBOURS = 4
HASH_ORDERS = 4


def candidates(pictures: Sequence[Picture]) -> list[tuple[int, int]]:
    """Every such pair of positions, the lower first. In quadratic time, so for one query's pool."""
    traits, everyone = Traits(pictures), np.arange(len(pictures))
    rows = max(1, HASH_PAIRS_AT_ONCE // max(1, len(pictures)))
    pairs: list[tuple[int, int]] = []
    for start in range(0, len(pictures), rows):
        some, later = everyone[start : start + rows, None], everyone[None, start:]
        a, b = np.nonzero(traits.hashes_agree(some, later) & (some < later))
        pairs += _passing(traits, a + start, b + start)
    return pairs


def candidates_across(pictures: Sequence[Picture]) -> list[tuple[int, int]]:
    """Most of `candidates` for a whole study: a picture meets only its neighbours in a few sorted orders."""
    traits = Traits(pictures)
    by_name = np.array(sorted(range(len(pictures)), key=lambda index: pictures[index].sha256), np.intp)
    pairs: set[tuple[int, int]] = set()
    for key in _sort_keys(traits):
        order = by_name[np.argsort(key[by_name], kind="stable")]
        for step in range(1, NEIGHBOURS + 1):
            a, b = order[:-step], order[step:]
            pairs.update(_passing(traits, np.minimum(a, b), np.maximum(a, b)))
    return sorted(pairs)


def _sort_keys(traits: Traits) -> Iterator[np.ndarray]:
    # A flipped bit parts two copies only in the orders where it comes early.
    yield traits.hashes
    for turn in range(64 // HASH_ORDERS, 64, 64 // HASH_ORDERS):
        yield traits.hashes << np.uint64(turn) | traits.hashes >> np.uint64(64 - turn)
    # For flat and symmetric pictures, whose hashes are mostly noise.
    yield traits.hashes & traits.firm_bits
    yield traits.grey.sum(axis=1, dtype=np.uint32) + traits.colour.sum(axis=1, dtype=np.uint32)


def _passing(traits: Traits, a: Indices, b: Indices) -> list[tuple[int, int]]:
    passed = traits.could_be_same(a, b)
    return list(zip(a[passed].tolist(), b[passed].tolist(), strict=True))
