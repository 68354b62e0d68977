"""Several typefaces made from the one font that Pillow carries."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from evalsite.demo.drawings.pen import Pen

# Letters are rendered once at this size, then scaled.
_EM = 96
_MARGIN = 12
_BASELINE = 92
_HEIGHT = 124


@dataclass(frozen=True)
class Face:
    weight: float = 0
    tracking: float = 0
    stretch: float = 1
    slant: float = 0
    capitals: bool = False


BOLD = Face(weight=2.3, tracking=-2)
POSTER = Face(weight=3.8, tracking=3, stretch=0.8, capitals=True)
ENGRAVED = Face(weight=1.5, tracking=10, capitals=True)
ITALIC = Face(weight=1.5, slant=0.2, stretch=0.95)
CAPTION = Face(weight=2, tracking=20, capitals=True)


def write(
    pen: Pen,
    text: str,
    x: float,
    y: float,
    size: float,
    colour: str,
    face: Face,
    *,
    within: float = 1000,
    centred: bool = True,
) -> None:
    """One upright line on the baseline `y`, made smaller if it would be wider than `within`."""
    mask = _line(text, face)
    scale = min(size, _size_to_fit(text, face, within)) / _EM * abs(pen.unit)
    width, height = round(mask.width * scale * face.stretch), round(mask.height * scale)
    anchor = pen.locate(x, y)
    left = anchor.real - (width / 2 if centred else _MARGIN * scale)
    corner = (round(left), round(anchor.imag - _BASELINE * scale))
    pen.image.paste(colour, corner, mask.resize((width, height), Image.Resampling.BILINEAR))


def write_block(
    pen: Pen,
    lines: tuple[str, ...],
    x: float,
    middle: float,
    space: tuple[float, float],
    colour: str,
    face: Face,
    *,
    centred: bool = True,
) -> None:
    """Lines of one size, as large as fits `space`, centred vertically on `middle`."""
    leading = 1.06
    size = min(space[1] / len(lines) / leading, *(_size_to_fit(line, face, space[0]) for line in lines))
    for number, line in enumerate(lines):
        baseline = middle + size * (0.35 + leading * (number - (len(lines) - 1) / 2))
        write(pen, line, x, baseline, size, colour, face, centred=centred)


def _size_to_fit(text: str, face: Face, width: float) -> float:
    return width * _EM / ((_line(text, face).width - 2 * _MARGIN) * face.stretch)


@lru_cache(maxsize=64)
def _line(text: str, face: Face) -> Image.Image:
    letters = [_letter(letter, face.weight) for letter in (text.upper() if face.capitals else text)]
    gap = face.tracking + 1.5 * face.weight
    width = sum(advance + gap for _, advance in letters) - gap
    mask = Image.new("L", (round(width) + 2 * _MARGIN, _HEIGHT))
    x = 0.0
    for shape, advance in letters:
        mask.paste(255, (round(x), 0), shape)
        x += advance + gap
    if not face.slant:
        return mask
    shear = (1, face.slant, -face.slant * _HEIGHT / 2, 0, 1, 0)
    return mask.transform(mask.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)


@cache
def _letter(letter: str, weight: float) -> tuple[Image.Image, float]:
    font = ImageFont.load_default(_EM)
    advance = font.getlength(letter)
    shape = Image.new("L", (round(advance) + 2 * _MARGIN, _HEIGHT))
    ImageDraw.Draw(shape).text((_MARGIN, _BASELINE), letter, 255, font, "ls", stroke_width=weight)
    return shape, advance
