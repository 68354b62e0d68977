"""What is kept of a picture to find its likely copies without opening it again."""

import imagehash
import numpy as np
from PIL import Image

from engines.pictures.decoding import Decoded

GREY_CELLS, COLOUR_CELLS = 10, 3
LAYOUT = np.dtype(
    [
        ("firm_bits", ">u8"),  # the bits of the hash that saving the picture again is unlikely to flip
        ("grey", "u1", GREY_CELLS**2),
        ("colour", "u1", 2 * COLOUR_CELLS**2),  # Cb and Cr
        ("has_profile", "?"),
    ]
)
NOISE = 2  # grey levels


def hash_and_fingerprint(decoded: Decoded) -> tuple[int, bytes]:
    """The dHash as a signed integer, and the bytes of one LAYOUT record.

    dHash proposes copies as well as pHash does, whose cosine transform makes every process load SciPy.
    """
    image = decoded.image
    # ImageHash would shrink the whole picture with a slow filter. Block averages get most of the way there.
    across, down = max(1, image.width // 64), max(1, image.height // 64)
    blocks = image.reduce((across, down))
    box = (0, 0, image.width / across, image.height / down)  # without the last block's padding
    grey = blocks.convert("L")
    cells = grey.resize((9, 8), Image.Resampling.LANCZOS, box)
    # A bit tells if a cell is brighter than the one on its left. Where the picture is flat, that is chance.
    steps = np.diff(np.asarray(cells, dtype=np.int16))
    colour = blocks.resize((COLOUR_CELLS, COLOUR_CELLS), Image.Resampling.BILINEAR, box).convert("YCbCr")
    fingerprint = (
        np.packbits(np.abs(steps) > NOISE).tobytes()
        + grey.resize((GREY_CELLS, GREY_CELLS), Image.Resampling.HAMMING, box).tobytes()
        + np.asarray(colour)[..., 1:].tobytes()
        + bytes([decoded.has_profile])
    )
    return int.from_bytes(np.packbits(imagehash.dhash(cells).hash).tobytes(), signed=True), fingerprint
