"""How alike two engines' lists are, for many queries at once. No list may hold an item twice."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
PERSISTENCE = 0.9  # the top 10 ranks carry 86% of the weight


def jaccard(shared: Ints, lengths: Ints, other_lengths: Ints) -> NDArray[np.float64]:
    return shared / (lengths + other_lengths - shared)


def rank_biased_overlap(
    query: Ints, depth: Ints, lengths: Ints, other_lengths: Ints, p: float = PERSISTENCE
) -> NDArray[np.float64]:
    """Extrapolated RBO for lists of uneven length (Webber, Moffat and Zobel, 2010).

    `query` and `depth` describe the shared items: whose they are, and the later of their two ranks.
    """
    short, long = np.minimum(lengths, other_lengths), np.maximum(lengths, other_lengths)
    ranks = np.arange(1, long.max(initial=0) + 1)
    weight = np.concatenate([[0], np.cumsum(p**ranks)])
    weight_per_rank = np.concatenate([[0], np.cumsum(p**ranks / ranks)])
    shared = np.bincount(query, minlength=len(long))
    shared_early = np.bincount(query, depth <= short[query], len(long))
    seen = np.bincount(query, weight_per_rank[long[query]] - weight_per_rank[depth - 1], len(long))
    beyond_short = weight[long] - weight[short] - short * (weight_per_rank[long] - weight_per_rank[short])
    beyond_long = ((shared - shared_early) / long + shared_early / short) * p**long
    return (1 - p) / p * (seen + shared_early / short * beyond_short) + beyond_long
