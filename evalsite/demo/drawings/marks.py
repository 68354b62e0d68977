"""The marks of the invented brands, drawn to the same rules as the cover emblems."""

from evalsite.demo.drawings.pen import Pen, mix


def fox(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for side in pen.both_sides():
        side.fill("M0 -22 L14 -22 42 -48 Q47 -22 42 -8 L52 8 Q22 20 0 48", ink)
        side.fill("M23 -20 L37 -34 Q39 -22 36 -12", ground)
        side.fill("M52 8 Q22 20 0 48 C4 14 16 -2 52 8", accent)
        side.at(21, 12, turn=-28).disc(0, 0, 5.5, ground, 0.5)
    pen.disc(0, 43, 6.5, ink)


def bird(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.fill("M12 0 Q14 -34 -8 -50 Q-16 -24 -6 0", accent)
    pen.fill("M-52 44 L-20 14 Q6 8 14 -8 C22 -22 38 -20 42 -10 L55 -6 41 -1 C36 26 8 34 -14 28 L-30 48", ink)
    pen.fill("M14 4 C6 -26 -24 -32 -52 -36 C-46 -6 -26 12 -4 16", ink)
    pen.stroke("M-36 -22 Q-12 -14 -2 2", ground, 2.5)
    pen.disc(32, -8, 2.6, ground)


def bee(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for side in pen.both_sides():
        side.fill("M8 -14 C22 -40 54 -38 52 -18 C50 -2 26 -4 8 -14", accent)
        side.fill("M12 -8 C30 -4 46 2 42 14 C36 24 20 12 12 -8", accent)
        side.stroke("M4 -34 Q6 -46 15 -48", ink, 3)
    pen.disc(0, -27, 11, ink)
    pen.fill("M0 -14 C26 -14 24 26 0 50 C-24 26 -26 -14 0 -14", ink)
    for y, half in ((2, 18), (16, 17), (30, 13)):
        pen.box(-half, y, 2 * half, 5.5, ground)


def wave(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.disc(30, -28, 16, accent)
    pen.fill("M-50 26 C-40 -6 -28 -36 0 -34 Q20 -32 24 -12 C6 -22 -6 -4 4 10 Q18 28 50 18 L50 26", ink)
    pen.stroke("M-30 16 Q-22 -16 -4 -23", ground, 2.5)
    pen.stroke("M-46 40 Q-34 32 -23 40 -11 48 0 40 11 32 23 40 34 48 46 40", accent, 6)


def owl(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for side in pen.both_sides():
        side.fill("M0 -36 Q22 -36 38 -48 L38 8 C38 34 18 48 0 48", ink)
        side.fill("M38 6 C38 28 28 40 14 46 Q14 16 38 6", accent)
        side.disc(17, -14, 15, ground)
        side.disc(17, -14, 7, ink)
    pen.fill("M0 -4 L7 4 0 16 -7 4", accent)


def pines(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for x, scale, colour in ((-30, 0.62, accent), (30, 0.62, accent), (0, 1, ink)):
        for side in pen.at(x, 42, scale).both_sides():
            side.fill("M0 -92 L18 -62 9 -62 26 -36 15 -36 33 -10 4 -10 4 0 0 0", colour)
    pen.box(-50, 43, 100, 5, ink, 2.5)


def lotus(pen: Pen, ink: str, accent: str, ground: str) -> None:
    for turn, colour in ((72, accent), (36, mix(accent, ink, 0.5)), (0, ink)):
        for side in pen.at(0, 34).both_sides():
            side.at(0, 0, 1 - turn / 260, turn).fill("M0 0 C-26 -20 -20 -54 0 -76 C20 -54 26 -20 0 0", colour)


def bolt(pen: Pen, ink: str, accent: str, ground: str) -> None:
    pen.disc(0, 0, 42, accent)
    pen.disc(0, 0, 33, ground)
    pen.fill("M16 -54 L-26 8 -4 8 -16 54 26 -10 4 -10", ink)
