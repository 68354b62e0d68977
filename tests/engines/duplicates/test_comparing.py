import io
from itertools import combinations
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageEnhance

from benchmarks import duplicates_pictures as sets
from benchmarks.duplicates_copies import BRIGHTENERS, EDITS, encoded, random_copy
from benchmarks.duplicates_pools import Pool
from engines.duplicates import Comparer, Verdict, candidates
from evalsite.demo.drawings import plants
from tests.real_data import real_data

SCENE = plants.SUNFLOWER.draw(1).convert("RGB")


def verdict(first, second):
    pool = Pool("")
    a, b = (pool.add(item if isinstance(item, bytes) else encoded(item)) for item in (first, second))
    found = pool.comparer().compare(a, b)
    assert pool.comparer().compare(b, a) is found
    assert found is not Verdict.SAME or candidates([a, b]) == [(0, 1)]
    return found


def scaled(image, scale, filter=Image.Resampling.LANCZOS):
    return image.resize((round(image.width * scale), round(image.height * scale)), filter)


@pytest.mark.parametrize("method", BRIGHTENERS)
@pytest.mark.parametrize(("scale", "factor"), [(0.3, 1.15), (1.5, 0.85)])
def test_a_copy_at_the_limits_is_the_same(method, scale, factor):
    copy = BRIGHTENERS[method](scaled(SCENE, scale), factor)
    assert verdict(SCENE, encoded(copy, "JPEG", quality=35)) is Verdict.SAME


def test_a_darkened_copy_is_the_same_as_a_brightened_one():
    assert verdict(*(BRIGHTENERS["gain"](SCENE, factor) for factor in (0.85, 1.15))) is Verdict.SAME


def test_a_copy_with_aliasing_is_the_same():
    page = sets.cover(SCENE, "Tales of the Sea")
    assert verdict(page, scaled(page, 0.45, Image.Resampling.NEAREST)) is Verdict.SAME


def test_a_copy_that_lost_its_colour_profile_is_the_same():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")
    pool = Pool("")
    tagged, bare = pool.add(encoded(SCENE, icc_profile=swapped)), pool.add(encoded(SCENE))
    assert pool.thumbnails[tagged.sha256] != pool.thumbnails[bare.sha256]
    assert pool.comparer().compare(tagged, bare) is Verdict.SAME


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_not_the_same(edit):
    assert verdict(SCENE, EDITS[edit](SCENE)) is not Verdict.SAME


def test_much_darker_is_not_the_same():
    assert verdict(SCENE, ImageEnhance.Brightness(SCENE).enhance(0.6)) is not Verdict.SAME


def test_a_darker_ink_on_the_same_white_is_not_a_darkened_copy():
    assert verdict(sets.shape((220, 0, 0), 6), sets.shape((160, 0, 0), 6)) is not Verdict.SAME


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: sets.one_word_apart(SCENE, rng),
        lambda rng: sets.one_character_apart(SCENE, rng),
        lambda rng: sets.small_print_apart(SCENE, rng),
        lambda rng: sets.skies(rng, 5),
        sets.one_shape_in_colours,
        sets.plain_colours,
        sets.transparency_apart,
    ],
    ids=["word", "character", "small print", "skies", "colours", "plain", "transparency"],
)
def test_lookalikes_are_not_the_same(make):
    pool = Pool("")
    pictures = [pool.add(encoded(image)) for image in make(Random(0))]
    comparer = pool.comparer()
    assert Verdict.SAME not in {comparer.compare(a, b) for a, b in combinations(pictures, 2)}


def test_a_plain_colour_is_the_same_only_at_the_same_brightness():
    plain = Image.new("RGB", (300, 200), (60, 120, 180))
    assert verdict(plain, encoded(scaled(plain, 0.5), "JPEG", quality=50)) is Verdict.SAME
    assert verdict(plain, ImageEnhance.Brightness(plain).enhance(1.1)) is Verdict.UNSURE


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (1, 900), (3000, 2), (7, 5)])
def test_any_size_can_be_compared(size):
    noise = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    image = Image.fromarray(noise)
    assert verdict(image, encoded(image, "BMP")) is Verdict.SAME
    assert verdict(image, SCENE) is Verdict.DIFFERENT


def test_clearly_different_pictures_are_told_apart_without_their_originals():
    pool = Pool("")
    a, b = (pool.add(encoded(image)) for image in (SCENE, SCENE.rotate(180)))
    assert Comparer(pool.thumbnails.__getitem__, {}.__getitem__).compare(a, b) is Verdict.DIFFERENT


@pytest.mark.parametrize("pattern", ["flowers/roses/*.jpg", "text/covers/*", "text/logos/*"])
def test_copies_of_real_pictures_are_the_same(pattern):
    paths, rng = sorted(real_data("photos").glob(pattern))[:8], Random(0)
    verdicts = [
        verdict(path.read_bytes(), random_copy(Image.open(io.BytesIO(path.read_bytes())).convert("RGB"), rng))
        for path in paths
    ]
    assert verdicts == [Verdict.SAME] * 8


def test_two_real_skies_are_not_the_same():
    skies = (real_data(f"dups/pdq/labelme-subset/{name}.jpg").read_bytes() for name in ("q0003", "q0004"))
    assert verdict(*skies) is not Verdict.SAME
