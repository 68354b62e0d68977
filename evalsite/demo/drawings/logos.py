"""Invented brands, each shown in many layouts and colourways."""

from dataclasses import dataclass

from PIL import Image

from evalsite.demo.drawings import marks
from evalsite.demo.drawings.emblems import Emblem
from evalsite.demo.drawings.lettering import BOLD, CAPTION, ENGRAVED, POSTER, Face, write
from evalsite.demo.drawings.pen import BLACK, SHADOW, WHITE, Pen, mix, polar


@dataclass(frozen=True)
class Colourway:
    ground: str
    ink: str
    accent: str
    text: str
    surroundings: str


@dataclass(frozen=True)
class Brand:
    name: str
    trade: str
    mark: Emblem
    face: Face
    dark: str
    main: str
    bright: str

    def draw(self, version: int) -> Image.Image:
        round_number, layout = divmod(version, len(LAYOUTS))
        colourways = self._colourways()
        return LAYOUTS[layout](self, colourways[(round_number + layout) % len(colourways)]).finish()

    def _colourways(self) -> tuple[Colourway, ...]:
        dark, main, bright = self.dark, self.main, self.bright
        tint = mix(bright, WHITE, 0.72)
        return (
            Colourway("#fffdf8", main, bright, dark, mix(main, WHITE, 0.2)),
            Colourway(dark, bright, main, WHITE, tint),
            Colourway(main, WHITE, bright, WHITE, "#ebe6dd"),
            Colourway(tint, dark, main, dark, mix(dark, WHITE, 0.12)),
            Colourway(bright, dark, WHITE, dark, mix(main, dark, 0.55)),
            Colourway("#1c1d21", WHITE, "#a3a7b0", WHITE, bright),
        )


def _mark(pen: Pen, brand: Brand, colours: Colourway) -> None:
    brand.mark(pen, colours.ink, colours.accent, colours.ground)


def _mark_over_name(pen: Pen, brand: Brand, colours: Colourway) -> None:
    _mark(pen.at(0, -34), brand, colours)
    write(pen, brand.name, 0, 58, 36, colours.text, brand.face, within=156)
    write(pen, brand.trade, 0, 80, 10, colours.text, CAPTION, within=130)


def _mark_beside_name(pen: Pen, brand: Brand, colours: Colourway) -> None:
    _mark(pen.at(-118, 0), brand, colours)
    write(pen, brand.name, -48, 10, 54, colours.text, brand.face, within=216, centred=False)
    write(pen, brand.trade, -46, 37, 13, colours.text, CAPTION, centred=False)


def _stacked(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(400, 400, colours.ground)
    _mark_over_name(pen.at(200, 200, 1.65), brand, colours)
    return pen


def _banner(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(480, 280, colours.ground)
    _mark_beside_name(pen.at(242, 134, 1.12), brand, colours)
    pen.box(0, 268, 480, 12, colours.accent)
    pen.box(0, 268, 160, 12, colours.ink)
    return pen


def _seal(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(400, 400, colours.surroundings).at(200, 200)
    for degrees in range(0, 360, 12):
        pen.disc(*polar(158, degrees), 19, colours.ground)
    pen.disc(0, 0, 164, colours.ground)
    pen.disc(0, 0, 152, colours.accent)
    pen.disc(0, 0, 149, colours.ground)
    _mark_over_name(pen.at(0, -6, 1.28), brand, colours)
    return pen


def _shop_sign(brand: Brand, colours: Colourway) -> Pen:
    wall, iron = colours.surroundings, "#2b2a2e"
    pen = Pen.on_sheet(460, 370, wall)
    for row in range(10):
        for column in range(6):
            brick = mix(wall, WHITE, 0.05 + 0.04 * ((row * 5 + column * column) % 3))
            pen.box(92 * column - 46 * (row % 2), 37 * row + 2, 88, 33, brick)
    pen.box(112, 92, 260, 256, SHADOW, 26)
    for x in (150, 310):
        pen.line(x, 44, x, 90, iron, 4)
    pen.line(0, 44, 372, 44, iron, 9)
    pen.disc(376, 44, 10, iron)
    pen.box(98, 78, 264, 258, iron, 28)
    pen.box(104, 84, 252, 246, colours.ground, 22)
    _mark_over_name(pen.at(230, 209, 1.18), brand, colours)
    return pen


def _tote_bag(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(350, 450, mix(colours.surroundings, WHITE, 0.15), colours.surroundings).at(175, 0)
    seam = mix(colours.ground, BLACK, 0.14)
    pen.stroke("M-46 156 C-52 22 64 22 58 156", seam, 11)
    pen.fill("M-110 160 L130 160 142 428 -118 428", SHADOW)
    pen.stroke("M-58 156 C-64 2 52 2 46 156", colours.ground, 12)
    pen.fill("M-120 148 L120 148 130 404 Q130 416 118 416 L-118 416 Q-130 416 -130 404", colours.ground)
    pen.line(-120, 166, 120, 166, seam, 1.5)
    _mark_over_name(pen.at(0, 290, 1.15), brand, colours)
    return pen


def _business_card(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(480, 340, colours.surroundings)
    back = pen.at(246, 164, turn=-9)
    back.box(-188, -100, 384, 216, SHADOW, 12)
    back.box(-192, -108, 384, 216, colours.accent, 12)
    pen.box(50, 76, 388, 216, SHADOW, 14)
    pen.box(46, 68, 384, 216, colours.ground, 12)
    _mark_beside_name(pen.at(240, 176, 0.96), brand, colours)
    return pen


def _mug(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(440, 380, mix(colours.surroundings, WHITE, 0.2), colours.surroundings)
    pen.box(0, 280, 440, 100, mix(colours.surroundings, BLACK, 0.12))
    pen.disc(224, 326, 150, SHADOW, 0.13)
    pen.stroke("M300 120 C408 96 408 276 300 258", mix(colours.ground, BLACK, 0.08), 24)
    pen.fill("M80 70 L310 70 310 296 C310 348 80 348 80 296", colours.ground)
    pen.fill("M292 70 L310 70 310 296 Q310 310 292 319", "#00000014")
    pen.disc(195, 70, 115, colours.ground, 0.18)
    pen.disc(195, 70, 107, mix(colours.ground, BLACK, 0.28), 0.14)
    _mark_over_name(pen.at(193, 208, 1.1), brand, colours)
    return pen


def _app_icon(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(400, 420, mix(colours.surroundings, WHITE, 0.2), colours.surroundings)
    pen.box(92, 62, 220, 220, SHADOW, 54)
    pen.box(90, 52, 220, 220, colours.ground, 54)
    _mark(pen.at(200, 162, 1.5), brand, colours)
    pen.box(70, 308, 260, 66, colours.ground, 33)
    write(pen, brand.name, 200, 353, 36, colours.text, brand.face, within=196)
    return pen


def _poster(brand: Brand, colours: Colourway) -> Pen:
    pen = Pen.on_sheet(330, 450, colours.ground)
    for radius, share in ((250, 0.1), (190, 0.2), (132, 0)):
        pen.disc(165, 165, radius, mix(colours.ground, colours.accent, share))
    _mark(pen.at(165, 165, 1.75), brand, colours)
    pen.box(0, 340, 330, 110, colours.text)
    write(pen, brand.name, 165, 399, 50, colours.ground, brand.face, within=260)
    write(pen, brand.trade, 165, 427, 13, colours.ground, CAPTION)
    return pen


LAYOUTS = (_stacked, _banner, _seal, _shop_sign, _tote_bag, _business_card, _mug, _app_icon, _poster)

_SWIFT = Face(weight=2.5, slant=0.22)
_ROUND = Face(weight=3, stretch=1.05)
FOXMERE = Brand("Foxmere", "Coffee roasters", marks.fox, BOLD, "#3a2018", "#d9582b", "#f8c48c")
AVELUNE = Brand("Avelune", "Airways", marks.bird, _SWIFT, "#10244d", "#2563c9", "#9fd3f7")
BUZZWELL = Brand("Buzzwell", "Wild honey", marks.bee, _ROUND, "#33260f", "#c27c0e", "#fbd04d")
TIDEWICK = Brand("Tidewick", "Surf supply", marks.wave, POSTER, "#0b3a45", "#128a94", "#ffb59a")
OWLQUILL = Brand("Owlquill", "Booksellers", marks.owl, BOLD, "#2c1b47", "#7049ad", "#f3c877")
PINEQUAY = Brand("Pinequay", "Outfitters", marks.pines, ENGRAVED, "#16332a", "#2f7d55", "#c5dd94")
LOTAVIE = Brand("Lotavie", "Day spa", marks.lotus, ENGRAVED, "#4a1630", "#c93d6e", "#f9bfc8")
ZAPHOLT = Brand("Zapholt", "Electric bikes", marks.bolt, _SWIFT, "#20262e", "#d63838", "#ffd7a1")
