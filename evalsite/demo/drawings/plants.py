"""Plants in pots, rooms and landscapes."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from PIL import Image

from evalsite.demo.drawings import species
from evalsite.demo.drawings.pen import BLACK, SHADOW, WHITE, Pen, mix


@dataclass(frozen=True)
class Light:
    """Pale enough throughout for green leaves to stand out."""

    wall: str
    glow: str
    floor: str
    pot: str


LIGHTS = (
    Light("#f7e3d3", "#f0bfa0", "#d49a78", "#35566b"),
    Light("#dcebf0", "#a9d0e0", "#e6d3b3", "#cf6f49"),
    Light("#fbf1d8", "#f3d9a0", "#b9a078", "#3b4252"),
    Light("#f8e1e4", "#efb5bd", "#b9868f", "#faf5ec"),
    Light("#e4eedf", "#bcd8bd", "#c9a77f", "#d98a5f"),
    Light("#e9e5f5", "#cbc4ea", "#9e9bc4", "#f0be55"),
    Light("#f3efe7", "#dfd3bf", "#8fa6a3", "#b9523c"),
)

# Outlines from the rim at the origin down to the foot, 70 below.
_POTS = (
    "M-42 0 L42 0 42 15 37 15 29 70 -29 70 -37 15 -42 15",
    "M-38 0 L38 0 38 58 Q38 70 26 70 L-26 70 Q-38 70 -38 58",
    "M-34 0 L34 0 C56 26 46 62 22 70 L-22 70 C-46 62 -56 26 -34 0",
    "M-46 0 L46 0 C46 34 34 52 18 58 L24 70 -24 70 -18 58 C-34 52 -46 34 -46 0",
)


@dataclass(frozen=True)
class Plant:
    name: str
    grow: Callable[[Pen, Random], None]
    soil: str = "#7fa860"

    def draw(self, version: int) -> Image.Image:
        round_number, scene = divmod(version, len(SCENES))
        light = LIGHTS[(round_number + 2 * scene) % len(LIGHTS)]
        return SCENES[scene](self, light, Random(f"{self.name} {version}")).finish()


def _potted(pen: Pen, plant: Plant, colour: str, rng: Random) -> None:
    """The pot stands on the origin."""
    pen.disc(8, 0, 54, SHADOW, 0.13)
    rim = pen.at(0, -70)
    plant.grow(rim.at(0, 4), rng)
    rim.fill(rng.choice(_POTS), colour)
    glaze = mix(colour, "#e3c08d", 0.85)
    pattern = rng.randrange(3)
    for x in range(-24, 25, 12):
        if pattern == 0:
            rim.line(x, 22, x * 0.85, 46, glaze, 2.5)
        elif pattern == 1:
            rim.disc(x, 30, 3.2, glaze)
        else:
            rim.at(x, 26).fill("M-6 0 L6 0 0 12", glaze)


def _alcove(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(350, 450, light.wall)
    pen.box(45, 36, 260, 480, light.glow, 130)
    pen.box(0, 384, 350, 66, light.floor)
    _potted(pen.at(175, 414, 1.3), plant, light.pot, rng)
    return pen


def _windowsill(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(400, 440, light.glow)
    pen.box(48, 26, 304, 360, "#d6ecf5")
    _cloud(pen.at(rng.uniform(100, 130), rng.uniform(80, 120), 0.8))
    pen.fill("M50 320 Q130 270 220 316 Q290 290 350 304 L350 386 50 386", "#bfdccb")
    pen.frame(42, 22, 316, 368, "#fffdf8", 12)
    pen.box(196, 26, 8, 360, "#fffdf8")
    pen.box(48, 166, 304, 8, "#fffdf8")
    for side in pen.at(200, 0).both_sides():
        side.fill("M200 0 L112 0 Q118 170 178 250 Q164 310 166 380 L200 380", light.floor)
        side.stroke("M158 0 Q160 160 188 250", mix(light.floor, WHITE, 0.2), 3)
    pen.box(24, 404, 352, 10, SHADOW)
    pen.box(16, 382, 368, 24, "#fffdf8", 4)
    _potted(pen.at(200, 394, 1.18), plant, light.pot, rng)
    return pen


def _shelf(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(480, 340, light.wall, light.glow)
    pen.box(30, 310, 428, 9, SHADOW)
    pen.box(22, 296, 436, 15, mix(light.floor, BLACK, 0.15), 3)
    pots = rng.choice((((100, 0.68), (380, 0.72), (240, 0.95)), ((340, 0.78), (156, 0.98))))
    for (x, scale), colour in zip(pots, ("#faf5ec", light.pot, "#cf6f49"), strict=False):
        _potted(pen.at(x, 297, scale), plant, colour, rng)
    return pen


def _landscape(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(480, 340, light.glow, mix(light.wall, WHITE, 0.6))
    view = pen.at(240, 0, mirror=rng.random() < 0.5)
    sun = view.at(rng.uniform(120, 180), rng.uniform(60, 110))
    sun.disc(0, 0, 50, "#ffffff40")
    sun.disc(0, 0, 33, "#fffbe8")
    _cloud(view.at(-rng.uniform(120, 180), rng.uniform(50, 80)))
    for y, haze in ((205, 0.72), (245, 0.45), (288, 0.15)):
        hill = view.at(rng.uniform(-50, 50), y, mirror=y == 245)
        outline = "M-300 10 C-160 -60 -60 20 60 0 Q190 -30 300 10 L300 150 -300 150"
        hill.fill(outline, mix(plant.soil, light.wall, haze))
    for x, y, scale in ((-160, 308, 0.72), (158, 316, 0.82), (0, 328, 1.25)):
        spot = view.at(x + rng.uniform(-16, 16), y, scale)
        spot.disc(0, 0, 38, SHADOW, 0.16)
        plant.grow(spot, rng)
    return pen


def _close_up(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(400, 400, light.glow)
    pen.disc(200, 200, 215, mix(light.glow, light.wall, 0.5))
    pen.disc(200, 200, 165, light.wall)
    plant.grow(pen.at(200, 408, 1.75, rng.uniform(-5, 5)), rng)
    return pen


def _reading_corner(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(450, 390, light.wall)
    room = pen.at(225, 0, mirror=rng.random() < 0.5)
    room.fill("M-225 0 L-70 0 120 330 -225 330", mix(light.wall, WHITE, 0.5))
    room.box(-225, 326, 450, 64, light.floor)
    room.box(92, 56, 96, 122, "#fffdf8")
    room.frame(88, 52, 104, 130, "#5a4636", 5)
    room.disc(150, 98, 17, light.glow)
    room.fill("M103 166 L130 112 148 146 158 132 177 166", light.floor)
    for number, colour in enumerate(("#35566b", "#d9a441", "#b9523c")):
        book = room.at(76 + rng.uniform(-8, 8), 338 - 19 * number)
        book.box(0, 0, 112, 19, colour, 3)
        book.box(8, 4, 104, 11, "#fffdf8")
    _potted(room.at(-62, 360, 1.15), plant, light.pot, rng)
    return pen


def _framed_print(plant: Plant, light: Light, rng: Random) -> Pen:
    pen = Pen.on_sheet(360, 450, light.glow, light.floor)
    pen.box(34, 34, 306, 396, SHADOW)
    pen.box(27, 26, 306, 396, "#fffcf3")
    pen.frame(27, 26, 306, 396, rng.choice(("#5a4636", "#c49a5b", "#2f3540")), 9)
    pen.disc(180, 200, 118, light.wall)
    pen.disc(180, 360, 56, light.glow, 0.14)
    plant.grow(pen.at(180, 358, 1.12), rng)
    return pen


def _cloud(pen: Pen) -> None:
    pen.box(-48, -2, 96, 22, WHITE, 11)
    pen.disc(-14, -4, 20, WHITE)
    pen.disc(16, 0, 15, WHITE)


SCENES = (_alcove, _landscape, _windowsill, _shelf, _close_up, _reading_corner, _framed_print)

SUNFLOWER = Plant("sunflower", species.sunflower, soil="#a9b552")
TULIP = Plant("tulip", species.tulip)
CACTUS = Plant("cactus", species.cactus, soil="#dc9a5c")
FERN = Plant("fern", species.fern, soil="#a8b58a")
LAVENDER = Plant("lavender", species.lavender, soil="#a795cf")
MONSTERA = Plant("monstera", species.monstera, soil="#94bb88")
SNAKE_PLANT = Plant("snake plant", species.snake_plant, soil="#d3b078")
DAISY = Plant("daisy", species.daisy)
