"""Compares colours on a coarse grid."""

import numpy as np

from engines.duplicates.planes import CHROMA, LUMA, Plane, local_range


def colour_misfit(darker: Plane, expected: Plane, brighter: Plane) -> float:
    """The worst difference in units of what copying can cause. `expected` is `darker`, brightened."""
    luma = expected @ LUMA
    grey_error = np.abs(brighter @ LUMA - luma) / (8 + 0.25 * local_range(luma))
    before, after, seen = darker @ CHROMA, expected @ CHROMA, brighter @ CHROMA
    # Some programs brighten the luma alone, so the chroma may be anywhere between the two.
    error = np.abs(seen - seen.clip(np.minimum(before, after), np.maximum(before, after)))
    chroma_error = error / (6 + 0.25 * local_range(after).max(axis=2, keepdims=True))
    return float(max(grey_error.max(), chroma_error.max()))
