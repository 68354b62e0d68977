"""Compares fine detail in grey."""

import numpy as np

from engines.duplicates.planes import Plane, local_mean, local_range


def detail_misfit(expected: Plane, seen: Plane) -> float:
    """The worst small window's difference, in units of what copying can cause."""
    error = np.sqrt(local_mean((seen - expected) ** 2))
    return float((error / (6 + 0.12 * local_range((seen + expected) / 2))).max())
