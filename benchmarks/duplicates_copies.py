"""Makes copies of a picture as the web does, and edits that are more than copies."""

import io
from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps
from PIL.Image import Resampling

Brighten = Callable[[Image.Image, float], Image.Image]


def _by_curve(curve: Callable[[np.ndarray, float], np.ndarray]) -> Brighten:
    def brighten(image: Image.Image, factor: float) -> Image.Image:
        levels = np.rint(255 * curve(np.linspace(0, 1, 256), factor).clip(0, 1))
        return image.point(levels.astype(int).tolist() * 3)

    return brighten


def _by_channel(mode: str, channel: int) -> Brighten:
    def brighten(image: Image.Image, factor: float) -> Image.Image:
        bands = list(image.convert(mode).split())
        bands[channel] = bands[channel].point(lambda level: min(255, round(level * factor)))
        return Image.merge(mode, bands).convert("RGB")

    return brighten


BRIGHTENERS: dict[str, Brighten] = {
    "gain": _by_curve(lambda level, factor: level * factor),
    "offset": _by_curve(lambda level, factor: level + factor - 1),
    "gamma": _by_curve(lambda level, factor: level ** (1 / factor)),
    "value": _by_channel("HSV", 2),
    "luma": _by_channel("YCbCr", 0),
    "none": lambda image, factor: image,
    "exposure": _by_curve(lambda level, factor: (level**2.2 * factor) ** (1 / 2.2)),
}
FILTERS = (Resampling.LANCZOS, Resampling.BICUBIC, Resampling.BILINEAR, Resampling.BOX, Resampling.HAMMING)


def encoded(image: Image.Image, format: str = "PNG", **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **({"compress_level": 1} | options))
    return file.getvalue()


def random_copy(
    image: Image.Image,
    rng: Random,
    *,
    brighteners: Sequence[str] = ("gain",),
    filters: Sequence[Resampling] = FILTERS,
) -> bytes:
    """Resized 0.3 to 1.5 times, brightened or darkened by up to 15% and saved again, all at once."""
    scale, factor = 0.3 * 5 ** rng.random(), rng.uniform(0.85, 1.15)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    brighten, resampling = BRIGHTENERS[rng.choice(brighteners)], rng.choice(filters)

    def brightened(picture: Image.Image) -> Image.Image:
        changed = brighten(picture.convert("RGB"), factor)
        if picture.mode == "RGBA":
            changed.putalpha(picture.getchannel("A"))
        return changed

    if rng.random() < 0.5:
        copy = brightened(image).resize(size, resampling)
    else:
        copy = brightened(image.resize(size, resampling))
    format = rng.choice(("PNG", "WEBP") if image.mode == "RGBA" else ("JPEG", "JPEG", "JPEG", "PNG", "WEBP"))
    if format == "JPEG":
        return encoded(copy, format, quality=rng.randint(35, 95), subsampling=rng.choice((0, 1, 2, 2)))
    return encoded(copy, format, quality=rng.randint(50, 95), method=1)


def written(
    image: Image.Image, text: str, at: tuple[float, float], height: float, ink: str = "white"
) -> Image.Image:
    """The place of the text's middle and its height are shares of the picture."""
    layer = Image.new("RGBA", image.size)
    font = ImageFont.load_default(max(6, round(height * image.height)))
    ImageDraw.Draw(layer).text((at[0] * image.width, at[1] * image.height), text, ink, font, anchor="mm")
    return Image.alpha_composite(image.convert("RGBA"), layer).convert("RGB")


def cropped(image: Image.Image, share: float, *, centred: bool = True) -> Image.Image:
    """In the same proportions, so that only the pixels can tell."""
    across, down = round(image.width * share), round(image.height * share)
    left, top = (across // 2, down // 2) if centred else (0, 0)
    return image.crop((left, top, image.width - across + left, image.height - down + top))


def _marked(image: Image.Image, at: tuple[float, float], height: float, opacity: str) -> Image.Image:
    """In white or black, whichever shows there."""
    x, y = at[0] * image.width, at[1] * image.height
    ground = np.asarray(image.convert("L").crop((x - 20, y - 6, x + 20, y + 6))).mean()
    return written(image, "© Photo stock", at, height, ("#000000" if ground > 140 else "#ffffff") + opacity)


EDITS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "crop of 2%": lambda image: cropped(image, 0.02),
    "crop of 4% at a corner": lambda image: cropped(image, 0.04, centred=False),
    "mirror image": ImageOps.mirror,
    "watermark": lambda image: _marked(image, (0.5, 0.5), 0.09, "59"),
    "caption": lambda image: _marked(image, (0.75, 0.94), 0.05, "ff"),
    "turned by 1°": lambda image: image.rotate(1, Resampling.BICUBIC),
    "contrast +50%": lambda image: ImageEnhance.Contrast(image).enhance(1.5),
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(max(image.size) / 100)),
}
