"""Brings Pillow's many pixel layouts down to four that can be resized: L, RGB, RGBA and CMYK."""

import numpy as np
from PIL import Image


def to_eight_bits(image: Image.Image) -> Image.Image:
    image.load()
    if image.mode.startswith(("I", "F")):
        return _from_deep_grey(image)
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _from_deep_grey(image: Image.Image) -> Image.Image:
    # Pillow's own conversion clips at 255, which turns nearly everything white.
    values = np.asarray(image)
    grey = Image.fromarray((values // 256).clip(0, 255).astype(np.uint8))
    if "transparency" not in image.info:
        return grey
    opaque = Image.fromarray(values != image.info["transparency"]).convert("L")
    return Image.merge("RGBA", (grey, grey, grey, opaque))
