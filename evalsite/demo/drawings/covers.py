"""Editions of public-domain books. An edition has the same design for every book, as a series does."""

from dataclasses import dataclass
from random import Random

from PIL import Image

from evalsite.demo.drawings import emblems
from evalsite.demo.drawings.lettering import BOLD, CAPTION, ENGRAVED, ITALIC, POSTER, write, write_block
from evalsite.demo.drawings.pen import SHADOW, WHITE, Pen, mix, polar

WIDTH, HEIGHT = 300, 460


@dataclass(frozen=True)
class Book:
    lines: tuple[str, ...]
    author: str
    emblem: emblems.Emblem

    @property
    def name(self) -> str:
        return " ".join(self.lines).replace("- ", "-")

    def draw(self, edition: int) -> Image.Image:
        round_number, design = divmod(edition, len(DESIGNS))
        inks = PALETTES[(round_number + 3 * design) % len(PALETTES)]
        pen = Pen.on_sheet(WIDTH, HEIGHT, inks.paper)
        DESIGNS[design](pen, self, inks, Random(edition))
        pen.box(0, 0, 7, HEIGHT, SHADOW)
        pen.box(7, 0, 1.5, HEIGHT, "#ffffff30")
        return _product_shot(pen.image, inks) if edition % 5 == 3 else pen.finish()


@dataclass(frozen=True)
class Inks:
    dark: str
    middle: str
    bright: str
    paper: str


PALETTES = (
    Inks("#14284b", "#d9503c", "#f4b942", "#faf1dd"),
    Inks("#123c3a", "#2a8a7c", "#f0bf6a", "#f5f0e1"),
    Inks("#3a1c45", "#b0416f", "#f7a978", "#fcefe6"),
    Inks("#10304f", "#2d76ad", "#ff9f7d", "#f0f4f3"),
    Inks("#22252b", "#d9702a", "#f3cd87", "#f8f1e4"),
    Inks("#233a24", "#668540", "#e9c95c", "#f6f3df"),
    Inks("#541624", "#b5342f", "#e9b872", "#f9eddc"),
    Inks("#1f1f52", "#5d58b5", "#f5a8b8", "#f4f0f8"),
)


def _product_shot(cover: Image.Image, inks: Inks) -> Image.Image:
    """The book standing on a table, as a shop would show it."""
    wall = mix(inks.paper, inks.middle, 0.22)
    pen = Pen.on_sheet(400, 420, wall)
    pen.box(0, 330, 400, 90, mix(wall, inks.dark, 0.18))
    book = pen.at(80, 40, 0.75)
    book.fill("M0 460 L300 460 400 424 322 412", SHADOW)
    book.fill("M0 0 L22 -12 322 -12 322 446 300 460", inks.dark)
    book.fill("M6 0 L24 -9 318 -9 318 444 300 456", "#fffaf0")
    shot = pen.finish()
    shot.paste(cover.resize((225, 345), Image.Resampling.BOX, reducing_gap=1), (80, 40))
    return shot


def _banded(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    pen.box(0, 0, WIDTH, 96, inks.middle)
    pen.box(0, 270, WIDTH, 190, inks.middle)
    for y in (101, 263):
        pen.box(0, y, WIDTH, 2, inks.dark)
    write(pen, book.author, 152, 57, 19, inks.paper, CAPTION, within=244)
    write_block(pen, book.lines, 152, 183, (240, 124), inks.dark, ENGRAVED)
    book.emblem(pen.at(152, 364, 1.4), inks.paper, inks.bright, inks.middle)


def _clothbound(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    pen.box(0, 0, WIDTH, HEIGHT, inks.dark)
    for row, y in enumerate((48, 122, 338, 412)):
        for x in (60, 152, 244) if row in (0, 3) else (106, 198):
            book.emblem(pen.at(x, y, 0.56, mirror=row % 2 == 1), inks.bright, inks.middle, inks.dark)
    for x, y in ((36, 122), (268, 122), (36, 338), (268, 338)):
        pen.sparkle(x, y, 9, inks.middle)
    pen.box(26, 164, 252, 134, inks.paper)
    pen.frame(31, 169, 242, 124, inks.middle, 1.5)
    write_block(pen, book.lines, 152, 219, (214, 84), inks.dark, ITALIC)
    write(pen, book.author, 152, 281, 13, inks.middle, CAPTION, within=214)


def _sunburst(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    # Several palettes share a golden bright ink, so those editions would look alike on it.
    ground, text = (inks.middle, WHITE) if PALETTES.index(inks) % 3 else (inks.bright, inks.dark)
    pen.box(0, 0, WIDTH, HEIGHT, ground)
    for turn in range(0, 360, 20):
        pen.at(152, 284, turn=turn).fill("M0 0 L-29 -330 29 -330", mix(ground, inks.paper, 0.16))
    pen.disc(152, 284, 100, inks.paper)
    pen.disc(152, 284, 93, inks.dark)
    book.emblem(pen.at(152, 284, 1.25), inks.paper, inks.bright, inks.dark)
    write_block(pen, book.lines, 152, 96, (250, 140), text, POSTER)
    pen.box(0, 406, WIDTH, 54, inks.dark)
    write(pen, book.author, 152, 439, 17, inks.paper, CAPTION, within=244)


def _horizon(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    for step, radius in enumerate((230, 165, 108)):
        pen.disc(152, 268, radius, mix(inks.paper, inks.bright, 0.14 + 0.2 * step))
    book.emblem(pen.at(152, 266, 1.6), inks.dark, inks.middle, inks.paper)
    for step in range(4):
        swell = pen.at(150 + rng.uniform(-50, 50), 352 + 20 * step, mirror=step % 2 == 1)
        colour = mix(inks.middle, inks.dark, step / 3)
        swell.fill("M-210 0 Q-140 -22 -70 0 0 22 70 0 140 -22 210 0 L210 120 -210 120", colour)
    write_block(pen, book.lines, 152, 88, (244, 126), inks.dark, BOLD)
    write(pen, book.author, 152, 444, 15, inks.paper, CAPTION, within=244)


def _gilded(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    pen.box(0, 0, WIDTH, HEIGHT, inks.dark)
    pen.frame(20, 16, 266, 428, inks.bright, 2.5)
    pen.frame(26, 22, 254, 416, inks.bright, 0.8)
    for x in (42, 264):
        for y in (38, 422):
            pen.sparkle(x, y, 9, inks.bright)
    for degrees in range(0, 360, 10):
        ray = (*polar(78, degrees), *polar(88 if degrees % 20 else 98, degrees))
        pen.at(153, 280).line(*ray, inks.bright, 1.3)
    book.emblem(pen.at(153, 280, 1.05), inks.bright, inks.middle, inks.dark)
    write_block(pen, book.lines, 153, 110, (214, 112), inks.paper, ENGRAVED)
    write(pen, book.author, 153, 411, 19, inks.bright, ITALIC, within=190)


def _modern(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    pen.box(0, 0, WIDTH, HEIGHT, inks.middle)
    pen.disc(196, 362, 148, inks.paper)
    book.emblem(pen.at(188, 350, 1.7), inks.dark, inks.bright, inks.paper)
    write(pen, book.author, 28, 44, 20, mix(inks.bright, inks.paper, 0.4), BOLD, centred=False)
    pen.box(28, 56, 248, 1.5, inks.paper)
    write_block(pen, book.lines, 27, 134, (248, 136), WHITE, BOLD, centred=False)


def _tiled(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    shapes = (
        "M-50 -50 L50 -50 C50 5 5 50 -50 50",
        "M-50 -50 L50 -50 -50 50",
        "M-50 50 C-50 -5 -5 -50 50 -50 C50 5 5 50 -50 50",
    )
    for row in range(3):
        for column in range(3):
            ground, figure = rng.sample((inks.dark, inks.middle, inks.bright, inks.paper), 2)
            tile = pen.at(50 + 100 * column, 50 + 100 * row, turn=90 * rng.randrange(4))
            tile.box(-50, -50, 100, 100, ground)
            tile.fill(rng.choice(shapes), figure)
    pen.disc(150, 150, 80, inks.dark)
    pen.disc(150, 150, 74, inks.paper)
    book.emblem(pen.at(150, 150, 0.98), inks.dark, inks.middle, inks.paper)
    pen.box(0, 300, WIDTH, 160, inks.dark)
    write_block(pen, book.lines, 26, 364, (250, 98), inks.paper, POSTER, centred=False)
    write(pen, book.author, 26, 440, 15, inks.bright, CAPTION, within=248, centred=False)


def _arched(pen: Pen, book: Book, inks: Inks, rng: Random) -> None:
    pen.box(36, 28, 232, 330, inks.bright, 116)
    pen.box(44, 36, 216, 314, inks.dark, 108)
    pen.box(36, 190, 232, 90, inks.bright)
    pen.box(44, 190, 216, 90, inks.dark)
    for degrees in range(-120, 121, 20):
        pen.at(152, 146).sparkle(*polar(rng.uniform(82, 98), degrees), rng.uniform(2, 6), inks.paper)
    book.emblem(pen.at(152, 176, 1.4), inks.paper, inks.bright, inks.dark)
    pen.box(0, 280, WIDTH, 180, inks.paper)
    pen.box(26, 274, 252, 7, inks.middle)
    write_block(pen, book.lines, 152, 348, (240, 108), inks.dark, ITALIC)
    write(pen, book.author, 152, 432, 15, inks.middle, CAPTION, within=236)


DESIGNS = (_banded, _clothbound, _sunburst, _horizon, _gilded, _modern, _tiled, _arched)

MOBY_DICK = Book(("Moby-", "Dick"), "Herman Melville", emblems.whale)
TYPEE = Book(("Typee",), "Herman Melville", emblems.island)
ALICE = Book(("Alice’s", "Adventures in", "Wonderland"), "Lewis Carroll", emblems.teacup)
LOOKING_GLASS = Book(("Through the", "Looking-Glass"), "Lewis Carroll", emblems.crown)
TREASURE_ISLAND = Book(("Treasure", "Island"), "Robert Louis Stevenson", emblems.island)
KIDNAPPED = Book(("Kidnapped",), "Robert Louis Stevenson", emblems.ship)
MOONSTONE = Book(("The", "Moonstone"), "Wilkie Collins", emblems.gem)
DEAD_SECRET = Book(("The Dead", "Secret"), "Wilkie Collins", emblems.key)
EARTH_TO_MOON = Book(("From the", "Earth to", "the Moon"), "Jules Verne", emblems.rocket)
FIVE_WEEKS = Book(("Five Weeks", "in a Balloon"), "Jules Verne", emblems.balloon)
SEA_WOLF = Book(("The", "Sea-Wolf"), "Jack London", emblems.ship)
WHITE_FANG = Book(("White", "Fang"), "Jack London", emblems.mountains)
