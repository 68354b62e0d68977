"""Small operations on pictures as arrays of floats."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Plane = NDArray[np.float32]

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
CHROMA = np.array([[-0.1687, 0.5], [-0.3313, -0.4187], [0.5, -0.0813]], np.float32)


def resized(image: Image.Image, size: tuple[int, int]) -> Plane:
    """The triangle filter is soft enough to hide most of what other filters did before it."""
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR), np.float32)


def block_means(plane: Plane, side: int) -> Plane:
    return np.asarray(Image.fromarray(plane).reduce(side))


def bordered(plane: Plane) -> Plane:
    """With its outermost rows and columns repeated."""
    plane = np.concatenate((plane[:1], plane, plane[-1:]))
    return np.concatenate((plane[:, :1], plane, plane[:, -1:]), axis=1)


def _around(plane: Plane, combine: np.ufunc) -> Plane:
    plane = bordered(plane)
    plane = combine(combine(plane[:-2], plane[1:-1]), plane[2:])
    return combine(combine(plane[:, :-2], plane[:, 1:-1]), plane[:, 2:])


def local_mean(plane: Plane) -> Plane:
    """Over 3 × 3 cells, as are the two below."""
    return _around(plane, np.add) / np.float32(9)


def local_max(plane: Plane) -> Plane:
    return _around(plane, np.maximum)


def local_range(plane: Plane) -> Plane:
    return _around(plane, np.maximum) - _around(plane, np.minimum)
