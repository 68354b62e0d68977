from PIL import ExifTags, Image
from PIL.Image import Transpose

TURNS = {
    2: Transpose.FLIP_LEFT_RIGHT,
    3: Transpose.ROTATE_180,
    4: Transpose.FLIP_TOP_BOTTOM,
    5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_270,
    7: Transpose.TRANSVERSE,
    8: Transpose.ROTATE_90,
}
SIDEWAYS = {TURNS[orientation] for orientation in (5, 6, 7, 8)}


def turn_to_upright(image: Image.Image) -> Transpose | None:
    """Reads EXIF alone: Pillow's `getexif` also obeys XMP, which browsers do not."""
    if not image.info.get("exif"):
        return None
    exif = Image.Exif()
    try:
        exif.load(image.info["exif"])
        return TURNS.get(exif.get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata is common, and no reason to refuse the picture
        return None
