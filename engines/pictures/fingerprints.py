"""What is kept of a picture to find its likely copies without opening it again."""

import imagehash
import numpy as np
from PIL import Image

from engines.pictures.decoding import Decoded

GREY_CELLS, COLOUR_CELLS = 10, 3
LAYOUT = np.dtype(
    [
        ("firm_bits", ">u8"),  # the bits of the pHash that saving the picture again is unlikely to flip
        ("grey", "u1", GREY_CELLS**2),
        ("colour", "u1", 2 * COLOUR_CELLS**2),  # Cb and Cr
        ("has_profile", "?"),
    ]
)

HASH_SIDE = 32
COSINES = np.cos(np.outer(np.arange(8), np.arange(HASH_SIDE) + 0.5) * np.pi / HASH_SIDE) * 2 / HASH_SIDE
NOISE_AMPLITUDE = 0.5  # of one cosine, in grey levels


def hash_and_fingerprint(decoded: Decoded) -> tuple[int, bytes]:
    """The pHash as a signed integer, and the bytes of one LAYOUT record."""
    image = decoded.image
    # ImageHash shrinks to 32 × 32 with a slow filter. Block averages get most of the way there.
    across, down = max(1, image.width // 64), max(1, image.height // 64)
    blocks = image.reduce((across, down))
    box = (0, 0, image.width / across, image.height / down)  # without the last block's padding
    grey = blocks.convert("L").resize((HASH_SIDE, HASH_SIDE), Image.Resampling.LANCZOS, box)
    colour = blocks.resize((COLOUR_CELLS, COLOUR_CELLS), Image.Resampling.BILINEAR, box).convert("YCbCr")
    fingerprint = (
        _firm_bits(grey)
        + grey.resize((GREY_CELLS, GREY_CELLS), Image.Resampling.HAMMING).tobytes()
        + np.asarray(colour)[..., 1:].tobytes()
        + bytes([decoded.has_profile])
    )
    return int.from_bytes(np.packbits(imagehash.phash(grey).hash).tobytes(), signed=True), fingerprint


def _firm_bits(grey: Image.Image) -> bytes:
    """A bit tells if a cosine is above the median. In flat or symmetric pictures most are right at it."""
    amplitudes = (COSINES @ np.asarray(grey) @ COSINES.T).ravel()
    median = np.sort(amplitudes)[31:33].sum() / 2
    return np.packbits(np.abs(amplitudes - median) > NOISE_AMPLITUDE).tobytes()
