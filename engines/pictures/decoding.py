"""From bytes to an upright, opaque sRGB picture, as a browser would show it."""

import warnings
from dataclasses import dataclass

from PIL import Image

from engines.pictures.colour import has_own_rgb, to_srgb
from engines.pictures.errors import NotAPicture
from engines.pictures.formats import identify, read_header
from engines.pictures.ground import flatten
from engines.pictures.limits import admission
from engines.pictures.orientation import SIDEWAYS, turn_to_upright
from engines.pictures.quirks import mend_bytes, mend_header
from engines.pictures.scaling import load_within

# Pillow remarks on every damaged EXIF block, and the web is full of them.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")


@dataclass(frozen=True)
class Decoded:
    image: Image.Image  # RGB, without metadata
    width: int  # of the original, upright
    height: int
    format: str
    has_profile: bool  # one that changes its colours


def decode(data: bytes, size: int, *, use_profile: bool = True) -> Decoded:
    """The picture with at most `size` pixels on its long side. Only an SVG is ever drawn larger to fit."""
    format = identify(data)
    try:
        decoded = _draw(data, size) if format == "SVG" else _load(data, format, size, use_profile)
    except NotAPicture:
        raise
    except (Image.DecompressionBombError, MemoryError) as error:
        raise NotAPicture("The picture has too many pixels") from error
    except Exception as error:  # decoders raise errors of every kind on bad bytes
        fault = "cut short" if "truncated" in str(error).lower() else "damaged"
        raise NotAPicture(f"The {format} file is {fault}") from error
    decoded.image.info = {}
    return decoded


def _draw(data: bytes, size: int) -> Decoded:
    from engines.pictures.svg import draw

    image, (width, height) = draw(data, size)
    return Decoded(flatten(image), width, height, "SVG", has_profile=False)


def _load(data: bytes, format: str, size: int, use_profile: bool) -> Decoded:
    data = mend_bytes(data, format)
    source = read_header(data, format)
    width, height = source.size
    with admission(source, data, format):
        mend_header(source)
        image = load_within(source, size)
    # Colours and orientation come after shrinking, where they cost next to nothing.
    has_profile = has_own_rgb(source.info)
    image = to_srgb(image, {} if has_profile and not use_profile else source.info)
    turn = turn_to_upright(source)
    if turn is not None:
        image = image.transpose(turn)
    if turn in SIDEWAYS:
        width, height = height, width
    return Decoded(flatten(image), width, height, format, has_profile)
