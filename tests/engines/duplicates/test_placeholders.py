import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from engines.duplicates.placeholders import looks_like_notice, names_a_placeholder, shows_something_else
from engines.pictures import preview
from tests.real_data import real_data


def thumbnail(image, format="JPEG"):
    file = io.BytesIO()
    image.save(file, format, quality=50)
    return preview(file.getvalue()).thumbnail


def scene(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    return Image.fromarray(pixels).resize((400, 300), Image.Resampling.BICUBIC)


def notice(ground="#eee", ink="#888", size=(400, 300)):
    image = Image.new("RGB", size, ground)
    centre = size[0] / 2, size[1] / 2
    ImageDraw.Draw(image).text(centre, "Image not available", ink, anchor="mm", font_size=size[0] / 14)
    return image


def real_thumbnails(folder, count):
    return [preview(path.read_bytes()).thumbnail for path in sorted(real_data(folder).iterdir())[:count]]


ENGINE_HABITS = {
    "shrunk": lambda image: ImageOps.contain(image, (100, 100)),
    "square": lambda image: ImageOps.fit(image, (75, 75)),
    "square from a side": lambda image: ImageOps.fit(image, (75, 75), centering=(0.1, 0)),
    "stretched": lambda image: image.resize((90, 120)),
    "padded": lambda image: ImageOps.pad(image, (120, 120), color="black"),
    "framed": lambda image: ImageOps.expand(ImageOps.contain(image, (120, 120)), 20, "white"),
}


@pytest.mark.parametrize(
    "image",
    [notice(), notice("#222", "white", (161, 81)), notice("white", "#ccc"), Image.new("RGB", (1, 1), "red")],
)
def test_a_few_words_on_a_flat_ground_or_a_lone_pixel_look_like_a_notice(image):
    assert looks_like_notice(thumbnail(image))


@pytest.mark.parametrize(
    "image",
    [
        scene(1),
        scene(1).convert("L"),
        notice("darkred", "gold"),
        *(Image.new("RGB", (200, 200), colour) for colour in ("white", "grey", "black", "blue")),
        Image.new("RGB", (320, 1), "grey"),
    ],
)
def test_photos_covers_and_plain_colours_do_not(image):
    assert not looks_like_notice(thumbnail(image))


@pytest.mark.parametrize("folder", ["photos/coco/open", "photos/text/covers"])
def test_real_photos_and_covers_do_not_look_like_notices(folder):
    assert {looks_like_notice(picture) for picture in real_thumbnails(folder, 60)} == {False}


@pytest.mark.parametrize("habit", ENGINE_HABITS)
def test_an_engines_thumbnail_shows_its_own_picture_and_no_other(habit):
    engines = thumbnail(ENGINE_HABITS[habit](scene(1)))
    assert not shows_something_else(thumbnail(scene(1)), engines)
    for other in (notice(), scene(2), Image.new("RGB", (1, 1), "white")):
        assert shows_something_else(thumbnail(other), engines)


@pytest.mark.parametrize("ground", ["black", "grey", "lightblue"])
def test_a_transparent_logo_is_the_same_on_any_ground(ground):
    logo = Image.new("RGBA", (300, 200))
    ImageDraw.Draw(logo).ellipse((20, 50, 120, 150), "orange")
    ImageDraw.Draw(logo).text((140, 50), "Ab", "#444", font_size=90)
    engines = Image.alpha_composite(Image.new("RGBA", logo.size, ground), logo).convert("RGB").reduce(2)
    assert not shows_something_else(thumbnail(logo, "PNG"), thumbnail(engines))


@pytest.mark.parametrize("engines", [Image.new("RGB", (100, 100), "grey"), scene(1).resize((8, 6))])
def test_a_blank_or_tiny_engine_thumbnail_proves_nothing(engines):
    assert not shows_something_else(thumbnail(notice()), thumbnail(engines))


@pytest.mark.parametrize("folder", ["photos/coco/open", "photos/text/covers", "photos/text/logos"])
def test_real_pictures_match_their_engine_thumbnails(folder):
    answers = {
        shows_something_else(picture, thumbnail(habit(Image.open(io.BytesIO(picture)))))
        for picture in real_thumbnails(folder, 12)
        for habit in ENGINE_HABITS.values()
    }
    assert answers == {False}


@pytest.mark.parametrize(
    "name",
    [
        "removed.png",
        "photo_unavailable_l.png",
        "no-image.jpg?v=2",
        "hotlink.gif",
        "NoImageAvailable.JPG",
        "image%20not%20found.png",
        "placeholder-300x200.webp",
    ],
)
def test_a_redirect_to_a_telling_name_is_a_placeholder(name):
    assert names_a_placeholder("https://example.org/cat.jpg", f"https://example.org/static/{name}")


@pytest.mark.parametrize(
    ("asked", "final"),
    [
        ("cat.jpg", "large/cat.jpg"),
        ("removed.png", "cdn/removed.png"),
        ("photo/17", "missing-dog-poster.jpg"),
        ("photo/17", "piano-image.jpg"),
        ("photo/404", "404.jpg"),
        ("cat.jpg", "removed/cat.jpg?fallback=no-image.jpg"),
        ("cat.jpg", ""),
    ],
)
def test_other_redirects_are_not(asked, final):
    assert not names_a_placeholder(f"https://example.org/{asked}", f"https://example.org/{final}")
