"""Decodes pixels straight to the size that is wanted."""

import math

from PIL import Image

from engines.pictures.modes import is_deep_grey, stretched, to_eight_bits

STRIP_PIXELS = 2_000_000


def fitted(width: float, height: float, size: int) -> tuple[int, int]:
    """The same shape with `size` pixels on the long side."""
    scale = size / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def load_within(image: Image.Image, size: int) -> Image.Image:
    """The pixels of a freshly opened `image` as L, RGB, RGBA or CMYK, at most `size` on the long side."""
    if image.format == "TIFF" and is_deep_grey(image):
        image = stretched(image)
    width, height = image.size
    long_side = max(width, height)
    if long_side <= size:
        return to_eight_bits(image)
    if image.format == "JPEG":
        # Rounded down: half a pixel too many would cost a whole step of the decoder's own scaling.
        image.draft(None, (max(1, width * size // long_side), max(1, height * size // long_side)))
    scale = round(long_side / max(image.size))
    # Averaging whole blocks is fast; the last factor of two is left to a proper filter.
    factor = max(1, max(image.size) // (2 * size))
    image = _reduced(image, factor) if factor > 1 else to_eight_bits(image)
    if max(image.size) <= size:
        return image
    box = (0, 0, width / scale / factor, height / scale / factor)  # without the last block's padding
    return image.resize(fitted(width, height, size), Image.Resampling.HAMMING, box)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Works in strips, since converting a large picture whole would take several times its memory."""
    width, height = image.size
    rows = factor * math.ceil(STRIP_PIXELS / width / factor)
    strips = [
        to_eight_bits(image.crop((0, top, width, min(top + rows, height)))).reduce(factor)
        for top in range(0, height, rows)
    ]
    reduced = Image.new(strips[0].mode, (strips[0].width, math.ceil(height / factor)))
    for index, strip in enumerate(strips):
        reduced.paste(strip, (0, index * rows // factor))
    return reduced
