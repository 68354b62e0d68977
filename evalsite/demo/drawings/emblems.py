"""Cover illustrations. Each fills about -50 to 50 both ways, in an ink and an accent on a known ground."""

from collections.abc import Callable

from evalsite.demo.drawings.pen import Pen, mix

Emblem = Callable[[Pen, str, str, str], None]


def whale(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.fill(
        "M-52 8 C-53 -10 -42 -15 -24 -15 C2 -15 12 6 26 4 Q35 2 34 -12 Q21 -15 20 -31 Q33 -30 38 -22"
        " Q45 -30 57 -28 Q55 -14 44 -11 C47 18 22 34 -14 34 C-38 34 -51 28 -52 8",
        ink,
    )
    pen.fill("M-50 18 Q-30 24 -8 22 Q8 22 14 30 Q2 34 -14 34 Q-44 34 -50 18", accent)
    pen.fill("M-14 20 Q-10 40 8 43 Q7 28 0 19", ink)
    pen.disc(-27, 9, 2.4, ground)
    for side in pen.at(-30, -20).both_sides():
        side.fill("M0 0 C0 -16 4 -25 12 -24 C19 -22 16 -13 10 -15 Q4 -14 0 0", accent)
    pen.disc(-30, -47, 2.6, accent)


def teacup(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.stroke("M28 0 C54 -8 52 22 22 24", ink, 5)
    pen.fill("M-38 -8 L34 -8 C34 16 24 30 12 35 L14 39 -18 39 -16 35 C-28 30 -38 16 -38 -8", ink)
    pen.fill("M-48 41 L44 41 Q36 49 20 49 L-24 49 Q-40 49 -48 41", accent)
    pen.fill("M-2 26 C-22 12 -10 -1 -2 8 C6 -1 18 12 -2 26", ground)
    for x, scale in ((-18, 0.75), (-2, 1), (14, 0.75)):
        pen.at(x, -15, scale).stroke("M0 0 C-12 -12 12 -20 0 -34", accent, 3.5)


def island(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.disc(-28, 10, 14, accent)
    pen.fill("M-4 28 Q10 4 6 -24 L10 -24 Q17 4 6 28", ink)
    for side in pen.at(8, -24).both_sides():
        for turn, scale in ((-55, 0.8), (-18, 1), (22, 0.9)):
            side.at(0, 0, scale, turn).fill("M0 0 C8 -16 30 -12 38 6 Q20 -3 0 0", ink)
    pen.fill("M-48 38 Q0 6 48 38", ink)
    pen.stroke("M-36 46 Q-27 41 -18 46 -9 51 0 46 9 41 18 46 27 51 36 46", accent, 3)


def gem(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for side, shade in zip(pen.both_sides(), (0.45, 0), strict=True):
        side.fill("M26 -30 L46 -6 18 -6", mix(accent, ink, shade))
        side.fill("M0 -30 L26 -30 18 -6", ink)
        side.fill("M46 -6 L0 48 18 -6", mix(ink, accent, shade))
    pen.fill("M0 -30 L18 -6 -18 -6", mix(accent, ink, 0.3))
    pen.fill("M-18 -6 L18 -6 0 48", accent)
    for x, y, radius in ((-38, -36, 8), (6, -44, 6), (36, 28, 7)):
        pen.sparkle(x, y, radius, ink)


def rocket(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.fill("M-28 -46 C-56 -42 -50 -4 -24 -9 Q-15 -11 -11 -19 C-30 -12 -42 -34 -28 -46", accent)
    pen.sparkle(36, 32, 7, ink)
    pen = pen.at(8, 0, turn=38)
    pen.fill("M-8 27 Q-10 42 0 58 Q10 42 8 27", accent)
    for side in pen.both_sides():
        side.fill("M12 2 Q30 14 26 36 L10 23", accent)
    pen.fill("M0 -54 C20 -34 20 0 11 25 L-11 25 C-20 0 -20 -34 0 -54", ink)
    pen.disc(0, -20, 7.5, accent)
    pen.disc(0, -20, 4.5, ground)


def ship(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for x, scale in ((-20, 0.8), (12, 1)):
        mast = pen.at(x, 24, scale)
        mast.line(0, 4, 0, -74, ink, 2)
        mast.fill("M0 -74 L-15 -70 0 -65", accent)
        mast.fill("M-16 -36 L14 -36 Q23 -20 16 -5 L-16 -5 Q-9 -20 -16 -36", ink)
        mast.fill("M-11 -61 L9 -61 Q17 -50 13 -39 L-14 -39 Q-8 -50 -11 -61", ink)
    pen.fill("M28 -32 Q48 -8 50 14 L34 17 Q37 -8 28 -32", accent)
    pen.fill("M-46 20 Q0 30 52 19 Q42 34 32 40 L-34 40 Q-43 32 -46 20", ink)
    pen.stroke("M-36 47 Q-27 42 -18 47 -9 52 0 47 9 42 18 47 27 52 36 47", accent, 3)


def crown(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.fill("M-34 26 L-44 -22 -20 0 0 -34 20 0 44 -22 34 26", ink)
    pen.box(-36, 30, 72, 10, accent, 4)
    for x, y in ((-44, -26), (0, -38), (44, -26)):
        pen.disc(x, y, 6, accent)
    pen.sparkle(0, 8, 11, ground)


def key(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen = pen.at(0, 0, turn=-35)
    pen.box(-3.5, -16, 7, 70, ink, 3)
    pen.fill("M0 28 L22 28 22 35 14 35 14 41 22 41 22 48 0 48", ink)
    for colour, radius in ((ink, 14), (ground, 7)):
        for x, y in ((-13, -25), (13, -25), (0, -43)):
            pen.disc(x, y, radius, colour)
    pen.box(-9, -8, 18, 6, accent, 3)


def balloon(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for width, colour in ((36, ink), (24, accent), (10, ink)):
        for side in pen.both_sides():
            side.fill(
                f"M0 -50 C{width} -50 {width * 1.4} -14 {width * 0.6} 10 L{width * 0.25} 24 0 24", colour
            )
    for side in pen.both_sides():
        side.line(8, 24, 6, 38, ink, 1.5)
    pen.box(-9, 36, 18, 13, accent, 3)


def mountains(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.disc(26, -26, 15, accent)
    pen.fill("M-54 36 L-12 -36 14 8 26 -6 54 36", ink)
    pen.fill("M-12 -28 L-1 -9 -7 -12 -12 -4 -17 -12 -23 -9", ground)
    pen.box(-40, 42, 80, 4, accent, 2)
