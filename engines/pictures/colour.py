"""Converts to sRGB by the picture's own description of its colours."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

PROFILE_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}


def to_srgb(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """From L, RGB, RGBA or CMYK to RGB or RGBA. `info` is the metadata of the file."""
    if profile := info.get("icc_profile"):
        converted = _by_profile(image, profile)
    elif "srgb" not in info and info.get("gamma"):
        converted = _by_gamma(image, info["gamma"])
    else:
        converted = image
    if image.mode != "RGBA":
        return converted if converted.mode == "RGB" else converted.convert("RGB")
    if converted is not image:
        converted.putalpha(image.getchannel("A"))
    return converted


def has_own_rgb(info: Mapping[Any, Any]) -> bool:
    """Whether the file has an RGB profile other than sRGB, without which it would look different."""
    profile = info.get("icc_profile") or b""
    return profile[16:20] == b"RGB " and _transform(profile, "RGB") is not None


def _by_profile(image: Image.Image, profile: bytes) -> Image.Image:
    """As in a browser, a profile that is damaged or meant for other pixels is ignored."""
    mode = PROFILE_MODES.get(profile[16:20])
    if mode is None or (mode == "CMYK") != (image.mode == "CMYK"):
        return image
    if mode == "L" and not _is_grey(image):
        return image
    transform = _transform(profile, mode)
    return transform.apply(image.convert(mode)) if transform else image


def _is_grey(image: Image.Image) -> bool:
    pixels = np.asarray(image.convert("RGB"))
    return bool((pixels == pixels[..., :1]).all())


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(ImageCms.core.profile_frombytes(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    # Most profiles are sRGB under another name, and applying one costs as much as decoding.
    return None if mode == "RGB" and _changes_nothing(transform) else transform


def _changes_nothing(transform: "ImageCmsTransform") -> bool:
    colours = np.mgrid[0:256:17, 0:256:17, 0:256:17].reshape(3, 1, -1).T
    converted = transform.apply(Image.fromarray(colours.astype(np.uint8)))
    return bool(np.abs(np.asarray(converted) - colours).max() <= 2)


def _by_gamma(image: Image.Image, gamma: float) -> Image.Image:
    if abs(gamma * 2.2 - 1) < 0.05:  # how PNG writers without colour management say "sRGB"
        return image
    light = np.linspace(0, 1, 256) ** (1 / gamma)
    encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return image.convert("RGB").point(np.rint(encoded * 255).astype(int).tolist() * 3)
