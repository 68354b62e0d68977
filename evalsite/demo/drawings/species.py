"""Kinds of plant. Each grows from the origin to about 200 units high, differently every time."""

import math
from random import Random

from evalsite.demo.drawings.pen import BLACK, WHITE, Pen, mix, polar

DEEP_GREEN, GREEN, FRESH_GREEN = "#1d5540", "#37804f", "#74ad5a"


def _leaf(pen: Pen, half_outline: str, colour: str) -> None:
    for side, light in zip(pen.both_sides(), (0, 0.14), strict=True):
        side.fill(half_outline, mix(colour, "#e8f5b0", light))


def _fan(count: int, spread: float, rng: Random) -> list[float]:
    """Angles across a fan, outermost first, so that the middle is drawn on top."""
    angles = [spread * (2 * i / (count - 1) - 1) + rng.uniform(-4, 4) for i in range(count)]
    return sorted(angles, key=abs, reverse=True)


def sunflower(pen: Pen, rng: Random) -> None:
    stalks = rng.choice((((0, 1.05),), ((20, 0.72), (-8, 1.02)), ((-26, 0.7), (27, 0.76), (0, 1.05))))
    for turn, scale in stalks:
        stalk = pen.at(0, 0, scale, turn + rng.uniform(-4, 4), mirror=rng.random() < 0.5)
        stalk.stroke("M0 0 Q-8 -80 0 -150", GREEN, 6)
        for y, lean in ((-30, 62), (-56, -64)):
            _leaf(stalk.at(-3, y, 1, lean), "M0 0 L0 -8 C26 -2 24 -36 0 -58", GREEN)
        head = stalk.at(0, -150, turn=rng.uniform(0, 20))
        for offset, colour in ((12, "#e9950f"), (0, "#fcc525")):
            for degrees in range(offset, 360, 24):
                head.at(0, 0, turn=degrees).fill("M0 -16 Q-15 -35 0 -54 Q15 -35 0 -16", colour)
        head.disc(0, 0, 24, "#5b3219")
        head.disc(0, 0, 13, "#3d2113")
        for seed in range(6, 34):
            head.disc(*polar(3.7 * math.sqrt(seed), 137.5 * seed), 1.5, "#a86a2a")


def tulip(pen: Pen, rng: Random) -> None:
    colours = rng.sample(("#e23b3f", "#f06c9b", "#f58a2e", "#a8479f", "#d92b5b"), 2)
    for turn in _fan(rng.choice((2, 3, 3, 5)), 21, rng):
        stalk = pen.at(turn / 3, 0, rng.uniform(0.95, 1.08) - abs(turn) / 130, turn, mirror=turn < 0)
        stalk.stroke("M0 0 Q-7 -80 0 -146", FRESH_GREEN, 4.5)
        colour, bloom = rng.choice(colours), stalk.at(0, -144)
        bloom.fill("M0 0 C-24 -10 -16 -42 0 -55 C16 -42 24 -10 0 0", mix(colour, BLACK, 0.2))
        for side, light in zip(bloom.both_sides(), (0, 0.18), strict=True):
            side.fill("M-6 1 C22 6 27 -22 20 -50 C2 -42 -12 -20 -6 1", mix(colour, WHITE, light))
    for turn in _fan(4, 30, rng):
        leaf = pen.at(turn / 4, 0, rng.uniform(0.85, 1.05), turn, mirror=turn < 0)
        leaf.fill("M0 0 C-18 -36 -10 -80 12 -108 C8 -74 18 -36 0 0", GREEN)
        leaf.fill("M0 0 Q-2 -64 12 -108 C8 -74 18 -36 0 0", DEEP_GREEN)


def cactus(pen: Pen, rng: Random) -> None:
    green = rng.choice(("#3f8f63", "#2f7f6b", "#5a9a55"))
    rib, spine = mix(green, BLACK, 0.2), "#f6efcf"
    if rng.random() < 0.3:
        for radius, colour in ((58, rib), (52, green), (40, rib), (36, green), (18, rib), (14, green)):
            pen.disc(0, -58, radius, colour, 66 / radius)
        for radius in (-54, -38, -16, 16, 38, 54):
            for degrees in range(35, 150, 22):
                pen.sparkle(polar(radius, degrees)[0], polar(66, degrees)[1] - 58, 4.5, spine)
        top = -121.0
    else:
        top = -rng.uniform(160, 186)
        for side in pen.both_sides():
            arm = side.at(0, -rng.uniform(48, 92), rng.uniform(0.85, 1.05))
            arm.stroke("M0 0 L24 0 Q50 0 50 -26 L50 -58", green, 27)
            arm.stroke("M0 0 L24 0 Q50 0 50 -26 L50 -62", rib, 2)
            for x, y in ((36, 5), (57, -18), (43, -34), (57, -52)):
                arm.sparkle(x, y, 3.8, spine)
        pen.box(-22, top, 44, 44, green, 22)
        pen.box(-22, top + 22, 44, -top - 20, green)
        for x, drop in ((-12, 14), (0, 6), (12, 14)):
            pen.line(x, top + drop, x, 0, rib, 2)
            for y in range(round(top) + 10 + 2 * drop, -6, 27):
                pen.sparkle(x, y, 3.8, spine)
    blossom = rng.choice(("#f2668b", "#f58f4c", "#ee4d5a"))
    for turn in _fan(5, 64, rng):
        colour = mix(blossom, WHITE, round(0.3 - abs(turn) / 240, 1))
        pen.at(0, top + 3, turn=turn).fill("M0 0 Q-11 -12 0 -23 Q11 -12 0 0", colour)


def fern(pen: Pen, rng: Random) -> None:
    for turn in _fan(rng.choice((5, 6, 7)), 38, rng):
        colour = mix(FRESH_GREEN, DEEP_GREEN, round(min(1, abs(turn) / 60 + rng.uniform(0, 0.3)), 1))
        joint = pen.at(0, 0, rng.uniform(0.95, 1.1) - abs(turn) / 150, turn)
        joint.line(0, 0, 0, -40, colour, 2)
        joint = joint.at(0, -40)
        for step in range(14):
            reach = min(1, 0.6 + 0.14 * step) * (1 - step / 17)
            joint.at(0, 0, 1.3 * reach).fill(
                "M0 0 Q16 5 27 -10 Q10 -13 0 -2 Q-10 -13 -27 -10 Q-16 5 0 0", colour
            )
            joint.fill("M-1 0 L1 0 1 -15 -1 -15", colour)
            joint = joint.at(0, -14, 0.965, turn / 9)


def lavender(pen: Pen, rng: Random) -> None:
    for turn in _fan(rng.choice((7, 9, 11)), 32, rng):
        stalk = pen.at(turn / 2.5, 0, rng.uniform(0.8, 1.05), turn)
        stalk.line(0, 0, 0, -170, "#6c9472", 2.2)
        purple = rng.choice(("#6f4fb5", "#8463cc", "#5d46a3"))
        for step in range(7):
            whorl = stalk.at(0, -122 - 10.5 * step, 1.1 - 0.07 * step)
            whorl.fill("M0 2 Q12 2 11 -9 Q3 -10 0 -3 Q-3 -10 -11 -9 Q-12 2 0 2", purple)
            whorl.disc(0, -6, 3.4, mix(purple, WHITE, 0.35), 1.5)
    for turn in _fan(11, 58, rng):
        leaf = pen.at(turn / 3, 0, rng.uniform(0.75, 1.15), turn)
        leaf.fill("M0 0 Q-9 -44 0 -76 Q9 -44 0 0", rng.choice(("#6c9472", "#8aae8b", "#527d61")))


# Half a leaf, from stalk to tip: the splits are part of the outline, so the background shows through.
_MONSTERA_LEAF = (
    "M0 0 C6 16 28 18 38 4 Q26 -2 13 -6 Q12 -10 16 -10 Q30 -8 42 -3 Q47 -12 46 -23"
    " Q30 -21 13 -22 Q11 -26 15 -27 Q30 -29 45 -31 Q43 -42 37 -50 Q24 -42 11 -39"
    " Q8 -42 12 -44 Q23 -50 32 -56 Q20 -72 0 -82"
)


def monstera(pen: Pen, rng: Random) -> None:
    leaves = [(-40, 76, 0.8), (42, 82, 0.8), (0, 126, 1)]
    if rng.random() < 0.5:
        leaves = [(-18, 128, 0.85), (24, 116, 0.8), (-58, 58, 0.68), (60, 54, 0.7)]
    for turn, length, scale in leaves:
        stalk = pen.at(0, 0, turn=turn + rng.uniform(-6, 6), mirror=turn < 0)
        stalk.stroke(f"M0 0 Q-14 {-length / 2} 0 {-length}", GREEN, 3.5)
        leaf = stalk.at(0, -length, scale * rng.uniform(0.95, 1.1), rng.uniform(-4, 18))
        _leaf(leaf, _MONSTERA_LEAF, rng.choice((DEEP_GREEN, "#226a48", "#2b7a50")))
        leaf.fill("M-1.4 0 L0 -74 1.4 0", "#a5cf86")


def snake_plant(pen: Pen, rng: Random) -> None:
    for turn in _fan(rng.choice((5, 7)), 19, rng):
        blade = pen.at(turn, 2, rng.uniform(0.9, 1.05) - abs(turn) / 70, turn)
        blade.fill("M-7 0 C-22 -80 -16 -150 0 -204 C16 -150 22 -80 7 0", "#d8cf62")
        blade.fill("M-4 0 C-17 -80 -12 -146 0 -194 C12 -146 17 -80 4 0", DEEP_GREEN)
        for y in range(-150, -20, 18):
            blade.at(0, y).fill("M-8 0 L-3 -4 2 0 8 -4 8 0 2 5 -3 1 -8 4", "#5c9669")


def daisy(pen: Pen, rng: Random) -> None:
    for turn in _fan(rng.choice((3, 5)), 30, rng):
        stalk = pen.at(0, 0, rng.uniform(0.75, 1.08), turn)
        stalk.stroke("M0 0 Q-8 -80 0 -156", GREEN, 3)
        _leaf(stalk.at(-3, -30, 1, turn), "M0 0 Q16 -34 0 -54", GREEN)
        head = stalk.at(0, -156)
        for scale, colour in ((1.08, "#c9cdd6"), (1, WHITE)):
            for degrees in range(0, 360, 30):
                head.at(0, 0, scale, degrees).fill("M0 0 C-13 -40 13 -40 0 0", colour)
        head.disc(0, 0, 9, "#f5b91f")
