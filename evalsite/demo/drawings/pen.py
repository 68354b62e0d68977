"""Smooth vector shapes on a Pillow image. An SVG renderer takes several times as long per picture."""

import cmath
import math
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

# Pillow's polygons have hard edges, so we draw this much larger and shrink.
OVERSAMPLING = 3
SHADOW = "#10182022"
WHITE = "#ffffff"
BLACK = "#000000"

# A point is x + yj, so that one multiplication both scales and turns it.
Points = NDArray[np.complex128]

_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 97))
_T = np.linspace(0, 1, 13)[1:]


@cache
def mix(colour: str, other: str, share: float) -> str:
    """`colour` moved `share` of the way to `other`."""
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def polar(radius: float, degrees: float) -> tuple[float, float]:
    """A point at an angle measured clockwise from straight up, as `Pen.at` turns."""
    return radius * math.sin(math.radians(degrees)), -radius * math.cos(math.radians(degrees))


@cache
def _trace(path: str) -> Points:
    points: list[complex] = []
    for command, arguments in re.findall(r"([MLQC])([^MLQC]+)", path):
        given = np.array(arguments.split(), dtype=float).view(complex)
        if command in "ML":
            points.extend(given)
            continue
        degree = 2 if command == "Q" else 3
        for controls in given.reshape(-1, degree):
            weights = (math.comb(degree, i) * _T**i * (1 - _T) ** (degree - i) for i in range(degree + 1))
            points.extend(np.dot([points[-1], *controls], list(weights)))
    return np.array(points)


@dataclass(frozen=True)
class Pen:
    """Draws on a sheet in its own coordinates. Paths are SVG's absolute M, L, Q and C commands."""

    image: Image.Image
    origin: complex = 0
    unit: complex = OVERSAMPLING
    mirrored: bool = False

    @classmethod
    def on_sheet(cls, width: int, height: int, colour: str, fading_to: str | None = None) -> "Pen":
        size = (width * OVERSAMPLING, height * OVERSAMPLING)
        image = Image.new("RGB", size, colour)
        if fading_to:
            bands = 48
            for band in range(bands):
                box = (0, size[1] * band // bands, size[0], size[1] * (band + 1) // bands)
                image.paste(mix(colour, fading_to, band / bands), box)
        return cls(image)

    def finish(self) -> Image.Image:
        return self.image.reduce(OVERSAMPLING)

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, mirror: bool = False) -> "Pen":
        """A pen whose origin is at (x, y), scaled, turned clockwise in degrees, then mirrored."""
        unit = self.unit * cmath.rect(scale, math.radians(-turn if self.mirrored else turn))
        return Pen(self.image, self.locate(x, y), unit, self.mirrored != mirror)

    def both_sides(self) -> tuple["Pen", "Pen"]:
        return self, self.at(0, 0, mirror=True)

    def locate(self, x: float, y: float) -> complex:
        return self.origin + self.unit * complex(-x if self.mirrored else x, y)

    def fill(self, path: str, colour: str) -> None:
        self._polygon(_trace(path), colour)

    def stroke(self, path: str, colour: str, width: float) -> None:
        self._ribbon(_trace(path), colour, width)

    def line(self, x: float, y: float, to_x: float, to_y: float, colour: str, width: float) -> None:
        self._ribbon(np.array([complex(x, y), complex(to_x, to_y)]), colour, width)

    def disc(self, x: float, y: float, radius: float, colour: str, squash: float = 1) -> None:
        circle = _CIRCLE if radius * abs(self.unit) > 60 else _CIRCLE[::4]
        self._polygon(complex(x, y) + radius * (circle.real + 1j * squash * circle.imag), colour)

    def box(self, x: float, y: float, width: float, height: float, colour: str, rounding: float = 0) -> None:
        inner_width, inner_height = width - 2 * rounding, height - 2 * rounding
        centres = np.array([inner_width + 1j * inner_height, 1j * inner_height, 0, inner_width])
        if rounding:
            centres = np.concatenate(
                [centre + rounding * _CIRCLE[24 * i : 24 * i + 25 : 2] for i, centre in enumerate(centres)]
            )
        self._polygon(centres + complex(x + rounding, y + rounding), colour)

    def frame(self, x: float, y: float, width: float, height: float, colour: str, weight: float) -> None:
        for edge in (0, 1):
            self.box(x, y + edge * (height - weight), width, weight, colour)
            self.box(x + edge * (width - weight), y, weight, height, colour)

    def sparkle(self, x: float, y: float, radius: float, colour: str) -> None:
        self.at(x, y, radius / 8).fill("M0 -8 Q1 -1 8 0 1 1 0 8 -1 1 -8 0 -1 -1 0 -8", colour)

    def _ribbon(self, points: Points, colour: str, width: float) -> None:
        steps = points[1:] - points[:-1]
        headings = np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]])
        sideways = headings / np.abs(headings) * 0.5j * width
        self._polygon(np.concatenate([points + sideways, (points - sideways)[::-1]]), colour)
        if width * abs(self.unit) > 8:
            for end in (points[0], points[-1]):
                self.disc(end.real, end.imag, width / 2, colour)

    def _polygon(self, points: Points, colour: str) -> None:
        if self.mirrored:
            points = -points.conj()
        # Blending is several times slower, so only colours with an alpha part get it.
        draw = ImageDraw.Draw(self.image, "RGBA" if len(colour) > len(WHITE) else "RGB")
        draw.polygon((self.origin + self.unit * points).view(float).tolist(), colour)
