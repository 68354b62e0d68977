"""Signs that a host answered with its "image not available" picture."""

import io
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import Image

FEW_PIXELS = 8  # on the long side
GROUND_TOLERANCE, INK_CONTRAST, MAX_TINT = 5, 12, 32  # levels of 255
MIN_GROUND, MIN_INK, MAX_COLOURED = 0.6, 0.001, 0.04  # shares of the picture

COMPARED_SIZE = 16
MIN_TELLING_SIZE = 24  # pixels on the short side
MIN_CORRELATION = 0.6
FLAT_SPREAD, CLEAR_COLOUR_GAP = 4, 48

PLACEHOLDER_NAME = re.compile(
    r"""\b(
        removed | deleted | expired | missing | forbidden | blocked | placeholder | nopic\w* | 40[34]
        | (image|img|photo|picture)?\ ?(unavailable|not\ ?(available|found))
        | (no|default|broken)\ ?(image|img|photo|picture|pic|thumb|thumbnail|cover|preview)(available)?
        | (no|anti)?hot\ ?link\w* | (anti)?leech\w* | (access\ ?)?denied | bandwidth
    )\b""",
    re.VERBOSE,
)


def looks_like_notice(thumbnail: bytes) -> bool:
    """A little text or an icon on a flat, colourless ground, or a picture of a few pixels.

    Grey logos and line drawings look the same: this is a reason to look closer, and no proof.
    """
    image = Image.open(io.BytesIO(thumbnail), formats=["JPEG"])
    if max(image.size) <= FEW_PIXELS:
        return True
    image.draft("RGB", (max(1, image.width // 4), max(1, image.height // 4)))
    red, green, blue = np.asarray(image.convert("RGB"), dtype=np.int16).reshape(-1, 3).T
    tint = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if (tint > MAX_TINT).mean() > MAX_COLOURED:
        return False
    from_ground = np.abs(green - np.bincount(green).argmax())
    ground, ink = (from_ground <= GROUND_TOLERANCE).mean(), (from_ground >= INK_CONTRAST).mean()
    return bool(ground >= MIN_GROUND and ink >= MIN_INK)


def shows_something_else(thumbnail: bytes, engine_thumbnail: bytes) -> bool:
    """Whether the engine clearly saw another picture at this address. False when in doubt."""
    ours, theirs = (Image.open(io.BytesIO(data)).convert("RGB") for data in (thumbnail, engine_thumbnail))
    if min(theirs.size) < MIN_TELLING_SIZE or _is_flat(_small(theirs)):
        return False
    if _is_flat(_small(ours)):
        return True
    return not any(_alike(a, b) for a, b in _framings(ours, theirs))


def names_a_placeholder(asked_url: str, final_url: str) -> bool:
    """Whether a redirect led to a file such as removed.png, which is not what was asked for."""
    return _says_placeholder(final_url) and not _says_placeholder(asked_url)


def _says_placeholder(url: str) -> bool:
    name = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return bool(PLACEHOLDER_NAME.search(" ".join(words)))


def _framings(ours: Image.Image, theirs: Image.Image) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    yield _small(ours), _small(theirs)
    for whole, part in ((ours, theirs), (theirs, ours)):
        width = min(whole.width, whole.height * part.width / part.height)
        height = min(whole.height, width * part.height / part.width)
        for position in np.linspace(0, 1, 17):
            left, top = position * (whole.width - width), position * (whole.height - height)
            yield _small(whole.crop((left, top, left + width, top + height))), _small(part)


def _small(image: Image.Image) -> np.ndarray:
    small = image.resize((COMPARED_SIZE, COMPARED_SIZE), Image.Resampling.BILINEAR)
    return np.asarray(small, dtype=np.float32).reshape(-1, 3)


def _is_flat(pixels: np.ndarray) -> bool:
    return bool(pixels.std(axis=0).max() < 1)


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    a, b = first - first.mean(axis=0), second - second.mean(axis=0)
    return bool(abs((a * b).sum()) >= MIN_CORRELATION * np.linalg.norm(a) * np.linalg.norm(b))
