"""Counts of relevant results per page, drawn from a known second-order chain."""

import numpy as np


def rate(before, last, memory):
    """A result's chance of being relevant. `memory` is the weight of the page before last."""
    return 0.02 + 0.9 * (memory * before + (1 - memory) * last) / 20


def simulate(lists, seed, memory=0.7, pages=10):
    random = np.random.default_rng(seed)
    first = random.binomial(20, random.beta(3, 1.2, lists))
    counts = [first, random.binomial(20, rate(first, first, memory))]
    while len(counts) < pages:
        counts.append(random.binomial(20, rate(*counts[-2:], memory)))
    return np.column_stack(counts)
