"""Puts a picture with transparent parts on a ground against which it can be seen."""

import numpy as np
from PIL import Image, ImageFilter

from engines.pictures.scaling import fitted

WHITE, DARK, GREY = 255, 48, 144
# Judged at one small size, so that thumbnail and zoom agree and a thin pale fringe does not count.
SAMPLE_SIZE = 64
MIN_CONTRAST = 32
TOLERATED_LOSS = 0.15


def flatten(image: Image.Image) -> Image.Image:
    """From RGB or RGBA to RGB."""
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, (_ground_for(image),) * 3)
    flat.paste(image, mask=image)
    return flat


def _ground_for(image: Image.Image) -> int:
    """Only the outline meets the ground: white letters inside a blue disc are safe on white."""
    sample = image.resize(fitted(*image.size, SAMPLE_SIZE), Image.Resampling.BOX)
    alpha = sample.getchannel("A")
    outline = np.asarray(alpha) * (255.0 - np.asarray(alpha.filter(ImageFilter.MinFilter(3))))
    colours = np.asarray(sample)[..., :3].astype(np.int16)
    lost = {
        ground: outline[np.abs(colours - ground).max(axis=2) < MIN_CONTRAST].sum()
        for ground in (WHITE, DARK, GREY)
    }
    tolerated = max(TOLERATED_LOSS * outline.sum(), min(lost.values()))
    return next(ground for ground, loss in lost.items() if loss <= tolerated)
