import csv
import io
import random
from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from engines.duplicates import similar
from engines.duplicates.similar import MAX_PARTNERS, find_similar
from engines.pictures import preview
from tests.real_data import real_data


def thumbnail(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=70)
    return preview(file.getvalue()).thumbnail


def scene(seed):
    """Detail at every scale, as in a photo."""
    chance = np.random.default_rng(seed)
    layers = [Image.fromarray(chance.integers(0, 256, (3 * n, 4 * n, 3), dtype=np.uint8)) for n in (2, 5, 12)]
    pixels = np.mean([layer.resize((320, 240), Image.Resampling.BICUBIC) for layer in layers], axis=0)
    return Image.fromarray(pixels.astype(np.uint8))


def cut(image, left, top, right, bottom):
    return image.crop((left * image.width, top * image.height, right * image.width, bottom * image.height))


def watermarked(image):
    image = image.copy()
    centre = image.width / 2, image.height / 2
    ImageDraw.Draw(image, "RGBA").text(centre, "stock photo", (255, 255, 255, 170), anchor="mm", font_size=40)
    return image


def captioned(image):
    image = image.copy()
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, image.height * 0.84, image.width, image.height), "black")
    draw.text((10, image.height * 0.86), "What a day it was", "white", font_size=22)
    return image


EDITS = {
    "centre": ("cropped", lambda image: cut(image, 0.1, 0.1, 0.9, 0.9)),
    "corner": ("cropped", lambda image: ImageOps.scale(cut(image, 0.3, 0, 1, 0.72), 0.7)),
    "left half": ("cropped", lambda image: cut(image, 0, 0, 0.5, 1)),
    "border": ("cropped", lambda image: ImageOps.expand(image, (20, 40), "white")),
    "mirror": ("mirrored", ImageOps.mirror),
    "mirrored crop": ("mirrored", lambda image: ImageOps.mirror(cut(image, 0.2, 0, 1, 0.9))),
    "left turn": ("rotated", lambda image: image.rotate(90, expand=True)),
    "half turn": ("rotated", lambda image: image.rotate(180)),
    "right turn": ("rotated", lambda image: image.rotate(270, expand=True)),
    "watermark": ("marked", watermarked),
    "caption": ("marked", captioned),
    "filter": ("marked", lambda image: ImageEnhance.Contrast(image.convert("L")).enhance(1.4)),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_found_and_named_whichever_comes_first(name):
    how, edit = EDITS[name]
    pictures = [thumbnail(image) for image in (scene(1), scene(2), scene(3), edit(scene(1)))]
    assert find_similar(pictures) == [(0, 3, how)]
    assert find_similar(pictures[::-1]) == [(0, 3, how)]


def test_two_crops_of_one_picture_find_each_other():
    crops = cut(scene(1), 0, 0, 0.8, 0.9), cut(scene(1), 0.2, 0.1, 1, 1)
    assert find_similar([thumbnail(crop) for crop in crops]) == [(0, 1, "cropped")]


def test_different_letters_on_the_same_disc_are_not_similar():
    logos = []
    for letter in "AKSW":
        logo = Image.new("RGB", (300, 300), "white")
        ImageDraw.Draw(logo).ellipse((20, 20, 280, 280), "navy")
        ImageDraw.Draw(logo).text((150, 150), letter, "white", anchor="mm", font_size=190)
        logos.append(thumbnail(logo))
    assert find_similar(logos) == []


def test_featureless_pictures_are_similar_to_nothing():
    sizes = (1, 1), (320, 1), (2, 320), (200, 200)
    plain = [Image.new("RGB", size, colour) for size in sizes for colour in ("red", "white")]
    skies = [ImageOps.colorize(Image.linear_gradient("L"), top, "white") for top in ("blue", "black")]
    assert find_similar([thumbnail(image) for image in plain + skies]) == []


def test_fewer_than_two_pictures_make_no_pair():
    assert find_similar([]) == find_similar([thumbnail(scene(1))]) == []


def test_a_crowd_of_look_alikes_costs_and_yields_a_few_partners_each(monkeypatch):
    checks = []
    confirm = similar.confirm
    monkeypatch.setattr(similar, "confirm", lambda *arguments: checks.append(1) or confirm(*arguments))
    crowd = [thumbnail(cut(scene(1), n % 8 / 40, n // 8 / 40, 1, 1)) for n in range(64)]
    partners = Counter(index for i, j, _ in find_similar(crowd) for index in (i, j))
    assert len(partners) == len(crowd)
    assert max(partners.values()) <= MAX_PARTNERS
    assert len(checks) <= 10 * len(crowd)


def test_edits_of_real_flowers_are_found_and_other_flowers_are_not():
    paths = random.Random(0).sample(sorted(real_data("photos/flowers/daisy").glob("*.jpg")), 60)
    photos = [Image.open(io.BytesIO(path.read_bytes())) for path in paths]
    edits = list(EDITS.values()) * 5
    edited = [edit(photo) for (_, edit), photo in zip(edits, photos, strict=True)]
    found = set(find_similar([thumbnail(image) for image in photos + edited]))
    assert found <= {(n, n + 60, how) for n, (how, _) in enumerate(edits)}
    assert len(found) >= 57


def test_real_logos_are_not_similar():
    logos = [preview(path.read_bytes()).thumbnail for path in real_data("photos/text/logos").glob("*.png")]
    assert len(logos) > 50
    assert find_similar(logos) == []


def test_published_edits_are_paired_only_with_their_own_photo():
    folder = real_data("dups")
    rows = list(csv.DictReader((folder / "groups.csv").read_text().splitlines()))
    pairs = find_similar([preview((folder / row["file"]).read_bytes()).thumbnail for row in rows])
    assert all(rows[i]["group"] == rows[j]["group"] for i, j, _ in pairs)
    paired = {index for i, j, _ in pairs for index in (i, j)}
    alone = [row["file"] for n, row in enumerate(rows) if row["kind"] != "unrelated" and n not in paired]
    assert alone == ["imagededup/ukbench00120_rotation.jpg"]  # not by a quarter turn
