"""Signs that a host answered with its "image not available" picture."""

import io
import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import Image

from engines.duplicates.similar import find_similar
from engines.pictures.scaling import fitted

FEW_PIXELS = 8  # on the long side
GROUND_TOLERANCE, INK_CONTRAST, MAX_TINT = 5, 12, 32  # levels of 255
MIN_GROUND, MIN_INK, MAX_COLOURED = 0.6, 0.001, 0.04  # shares of the picture

WORKING_SIZE, COMPARED_SIZE = 160, 24
MIN_TELLING_SIZE = 24  # pixels on the short side
MIN_TELLING_SPREAD, PADDING_TOLERANCE = 6, 24  # levels of 255
MAX_CROP_POSITIONS = 100
MIN_CORRELATION = 0.65

# Matched against a whole name's letters, so that missing-dog.jpg is still a photo.
FILLER = (
    "(?:image|img|photo|picture|pic|thumbnail|thumb|cover|preview|file|media|content|product|default|error"
    "|sorry|this|is|was|has|been|available|small|medium|large|px|[xsmlz]|en)"
)
VERDICT = (
    "(?:removed|deleted|expired|missing|forbidden|blocked|broken|placeholder|unavailable|(?:access)?denied"
    "|(?:not|nolonger)(?:available|found)|(?:no|default)(?:image|img|photo|picture|pic|thumb(?:nail)?|cover|preview)"
    "|(?:no|anti|stop)?(?:hotlink|leech)(?:s|ing|ed|ers?)?(?:protection|notallowed)?|bandwidth(?:exceeded)?)"
)
PLACEHOLDER_NAME = re.compile(f"{FILLER}{{0,4}}{VERDICT}{{1,2}}{FILLER}{{0,4}}")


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
    ours, theirs = _working_copy(thumbnail), _working_copy(engine_thumbnail)
    if min(Image.open(io.BytesIO(engine_thumbnail), formats=["JPEG"]).size) < MIN_TELLING_SIZE:
        return False
    if _small(_trimmed(theirs)).std(axis=(1, 2)).max() < MIN_TELLING_SPREAD:
        return False
    versions = (ours, theirs), (ours, _trimmed(theirs)), (_trimmed(ours), _trimmed(theirs))
    for first, second in versions:
        # Cutting our picture allows for the engine's crop, and cutting the engine's allows for its padding.
        if _holds(first, second) or _holds(second, first):
            return False
    return not find_similar([thumbnail, engine_thumbnail])  # some engines zoom in on the subject


def names_a_placeholder(asked_url: str, final_url: str) -> bool:
    """Whether a redirect led to a file such as removed.png, which is not what was asked for."""
    return _says_placeholder(final_url) and not _says_placeholder(asked_url)


def _says_placeholder(url: str) -> bool:
    stem = PurePosixPath(unquote(urlsplit(url).path)).stem.lower()
    return bool(PLACEHOLDER_NAME.fullmatch(re.sub(r"[\W\d_]", "", stem)))


def _working_copy(thumbnail: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(thumbnail), formats=["JPEG"]).convert("RGB")
    return image.resize(fitted(*image.size, WORKING_SIZE), Image.Resampling.BILINEAR)


def _trimmed(image: Image.Image) -> Image.Image:
    """Without margins in the colour of its corner."""
    pixels = np.asarray(image, dtype=np.int16)
    box = Image.fromarray(np.abs(pixels - pixels[0, 0]).max(axis=2) > PADDING_TOLERANCE).getbbox()
    if box is None:
        return image
    # The outermost pixels are still mixed with the margin.
    inset = min(2, (min(box[2] - box[0], box[3] - box[1]) - 1) // 2)
    return image.crop((box[0] + inset, box[1] + inset, box[2] - inset, box[3] - inset))


def _holds(whole: Image.Image, part: Image.Image) -> bool:
    """Whether `part` looks like `whole`, or like a cut of it in the shape of `part`."""
    width = max(1, min(whole.width, round(whole.height * part.width / part.height)))
    height = max(1, min(whole.height, round(whole.width * part.height / part.width)))
    # Steps of about one compared pixel, and an odd number of places, so that one is the centre.
    steps = COMPARED_SIZE * max(whole.width / width - 1, whole.height / height - 1)
    places = min(round(steps), MAX_CROP_POSITIONS) | 1
    corners = np.linspace((0, 0), (whole.width - width, whole.height - height), places)
    cuts = [whole.crop((left, top, left + width, top + height)) for left, top in corners]
    views = np.stack([_small(view) for view in (part, whole, *cuts)])
    # On another ground, a logo keeps only its outlines.
    return _first_recurs(views) or _first_recurs(_outlines(views))


def _small(image: Image.Image) -> np.ndarray:
    """By channel, row and column."""
    small = image.resize((COMPARED_SIZE, COMPARED_SIZE), Image.Resampling.BILINEAR)
    return np.asarray(small).transpose(2, 0, 1).astype(np.float32, order="C")


def _outlines(views: np.ndarray) -> np.ndarray:
    """Down and across. The root evens out edges that one ground makes strong and another faint."""
    return np.sqrt(np.stack([np.abs(np.gradient(views, axis=axis)).max(axis=1) for axis in (2, 3)], axis=1))


def _first_recurs(views: np.ndarray) -> bool:
    centred = (views - views.mean(axis=(2, 3), keepdims=True)).reshape(len(views), -1)
    unit = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3)
    return bool((unit[1:] * unit[0]).sum(axis=1).max() >= MIN_CORRELATION)
