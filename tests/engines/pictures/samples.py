"""Pictures made for the tests."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
from PIL import Image

from engines.pictures import preview

RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 160, 60), (30, 60, 200), (230, 210, 40)
WHITE = (255, 255, 255)
QUARTERS = np.array([RED, GREEN, BLUE, YELLOW])


def quarters(size=(120, 80)):
    """Four colours that show any turn or mirroring."""
    return Image.fromarray(QUARTERS.reshape(2, 2, 3).astype(np.uint8)).resize(size, Image.Resampling.NEAREST)


def clouds(size, seed=0):
    noise = np.random.default_rng(seed).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    return Image.fromarray(noise).resize(size, Image.Resampling.BICUBIC)


def encoded(image, format, **options):
    file = io.BytesIO()
    if format == "HEIF":
        pillow_heif.from_bytes(image.mode, image.size, image.tobytes()).save(file, **options)
    else:
        image.save(file, format, **options)
    return file.getvalue()


def png_chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def raw_png(size, rows=b"", depth=8, colour_type=0, extra=b""):
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + extra + png_chunk(b"IDAT", zlib.compress(rows))


def opened(data):
    return Image.open(io.BytesIO(data))


def shown(data):
    return opened(preview(data).thumbnail)


def quarter_colours(image):
    spots = [(image.width * x // 4, image.height * y // 4) for y in (1, 3) for x in (1, 3)]
    return np.array([image.getpixel(spot) for spot in spots])


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()
