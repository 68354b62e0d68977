"""Brings Pillow's many pixel layouts down to four that can be resized: L, RGB, RGBA and CMYK."""

import numpy as np
from PIL import Image


def to_eight_bits(image: Image.Image) -> Image.Image:
    image.load()
    if is_deep_grey(image):
        return _from_deep_grey(image)
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def is_deep_grey(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def stretched(image: Image.Image) -> Image.Image:
    """Darkest to black and brightest to white. Instruments use a sliver of their range, which looks blank."""
    values = np.array(image, dtype=np.float32)
    np.nan_to_num(values, copy=False, posinf=0, neginf=0)
    low, high = float(values.min()), float(values.max())
    if low == high:
        return image
    values *= 255 / (high - low)
    values -= 255 * low / (high - low) - 0.5
    return Image.fromarray(values.astype(np.uint8))


def _from_deep_grey(image: Image.Image) -> Image.Image:
    # Pillow's own conversion clips at 255, which turns nearly everything white.
    values = np.asarray(image)
    grey = Image.fromarray((values // 256).clip(0, 255).astype(np.uint8))
    if "transparency" not in image.info:
        return grey
    opaque = Image.fromarray(values != image.info["transparency"]).convert("L")
    return Image.merge("RGBA", (grey, grey, grey, opaque))
