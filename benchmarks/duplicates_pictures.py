"""Sets of pictures that all differ from each other, many of them only just."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from benchmarks.duplicates_copies import written
from evalsite.demo.drawings import covers, logos

Pictures = Iterator[Image.Image]

COLOURS = ("#d62728", "#1f77b4", "#2ca02c", "#ff7f0e", "#9467bd", "#8c564b", "#e377c2", "#111111", "#17becf")
WORDS = ("Sea", "Sun", "War", "Air", "Night", "Light", "River", "Stone", "Storm", "Snow")


def from_files(paths: list[Path]) -> Pictures:
    return (Image.open(path).convert("RGB") for path in paths)


def drawn_covers(rng: Random) -> Pictures:
    """Two books of one author in the same designs and colourways."""
    books = rng.choice(((covers.MOBY_DICK, covers.TYPEE), (covers.MOONSTONE, covers.DEAD_SECRET)))
    designs = rng.sample(range(len(covers.DESIGNS)), 3)
    for book, design, colourway in product(books, designs, range(len(covers.PALETTES))):
        yield book.draw(design + colourway * len(covers.DESIGNS))


def drawn_logos(rng: Random) -> Pictures:
    brand = rng.choice((logos.FOXMERE, logos.AVELUNE, logos.BUZZWELL, logos.TIDEWICK, logos.OWLQUILL))
    return (brand.draw(version) for version in range(30))


def cover(art: Image.Image, title: str, volume: str = "Volume 1", small_print: str = "") -> Image.Image:
    page = art.resize((400, 600), Image.Resampling.BICUBIC)
    ImageDraw.Draw(page).rectangle((20, 420, 380, 580), "#1c2230")
    page = written(page, title, (0.5, 0.76), 0.055)
    page = written(page, volume, (0.5, 0.85), 0.04, "#f0d890")
    return written(page, small_print, (0.5, 0.93), 0.02)


def one_word_apart(art: Image.Image, rng: Random) -> Pictures:
    return (cover(art, f"Tales of the {word}") for word in rng.sample(WORDS, 6))


def one_character_apart(art: Image.Image, rng: Random) -> Pictures:
    return (cover(art, "Collected Works", f"Volume {digit}") for digit in rng.sample("356890", 4))


def small_print_apart(art: Image.Image, rng: Random) -> Pictures:
    editions = rng.sample(("First", "Second", "Third", "Fourth", "Revised", "Abridged"), 4)
    return (cover(art, "Collected Works", small_print=f"{edition} edition") for edition in editions)


def shape(ink: str | tuple[int, ...], sides: int, ground: str = "white", radius: int = 110) -> Image.Image:
    page = Image.new("RGBA" if ground == "#0000" else "RGB", (800, 800), ground)
    ImageDraw.Draw(page).regular_polygon((400, 400, 2 * radius), sides, fill=ink)
    return page.reduce(2)


def one_shape_in_colours(rng: Random) -> Pictures:
    sides, radius = rng.choice((3, 4, 6, 60)), rng.randint(40, 160)
    ground = rng.choice(("white", "#e8e4d8"))
    return (shape(ink, sides, ground, radius) for ink in COLOURS)


def one_shape_in_near_colours(rng: Random) -> Pictures:
    red, green, blue = ImageColor.getrgb(rng.choice(COLOURS[:7]))[:3]
    sides = rng.choice((3, 4, 6, 60))
    return (shape((red, green + step, blue - step), sides) for step in (-12, 0, 12))


def plain_colours(rng: Random) -> Pictures:
    greys = [f"rgb({level}, {level}, {level})" for level in (0, 64, 128, 192, 255)]
    return (Image.new("RGB", (300, 200), colour) for colour in (*greys, *rng.sample(COLOURS, 7)))


def transparency_apart(rng: Random) -> Pictures:
    """Every pixel has the same colour; the alpha channel alone draws the logo."""
    for ink, sides in product(("black", "white", rng.choice(COLOURS[:7])), (3, 4, 5, 60)):
        logo = Image.new("RGBA", (400, 400), ink)
        logo.putalpha(shape("black", sides, "#0000", 150).getchannel("A"))
        yield logo


def skies(rng: Random, count: int = 16) -> Pictures:
    """One gradient under different faint clouds."""
    noise = np.random.default_rng(rng.getrandbits(32))
    gradient = np.linspace((95, 145, 215), (165, 195, 230), 360)[:, None]
    for _ in range(count):
        cells = Image.fromarray(noise.normal(0, rng.uniform(2, 6), (6, 8)).astype(np.float32))
        clouds = np.asarray(cells.resize((480, 360), Image.Resampling.BICUBIC))[..., None]
        yield Image.fromarray((gradient + clouds + noise.normal(0, 1, (360, 480, 1))).astype(np.uint8))
