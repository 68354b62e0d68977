from itertools import combinations
from random import Random

import pytest
from PIL import Image

from benchmarks.duplicates_copies import cropped, encoded, random_copy
from benchmarks.duplicates_pools import Pool
from engines.duplicates import Picture, candidates, candidates_across, proposing
from evalsite.demo.drawings import plants


@pytest.fixture(scope="module")
def pictures():
    """Each original is followed by its copy."""
    pool, rng = Pool(""), Random(0)
    originals = [plants.TULIP.draw(version) for version in range(10)]
    files = [file for image in originals for file in (encoded(image), random_copy(image, rng))]
    plain = Image.new("RGB", (300, 200), "teal")
    return [pool.add(file) for file in (*files, encoded(plain), encoded(plain, "JPEG", quality=40))]


def named(pictures, pairs):
    return {frozenset((pictures[a].sha256, pictures[b].sha256)) for a, b in pairs}


@pytest.mark.parametrize("propose", [candidates, candidates_across])
def test_copies_are_proposed_and_nothing_else(pictures, propose):
    assert propose(pictures) == [(index, index + 1) for index in range(0, len(pictures), 2)]


@pytest.mark.parametrize("propose", [candidates, candidates_across])
def test_fewer_than_two_pictures_make_no_pair(pictures, propose):
    assert propose([]) == propose(pictures[:1]) == []


def test_a_pair_is_proposed_whatever_else_is_in_the_pool(pictures, monkeypatch):
    monkeypatch.setattr(proposing, "HASH_PAIRS_AT_ONCE", 50)
    pairs = combinations(range(len(pictures)), 2)
    assert candidates(pictures) == [(a, b) for a, b in pairs if candidates([pictures[b], pictures[a]])]


def test_a_crop_is_not_worth_comparing():
    image, pool = plants.TULIP.draw(0), Pool("")
    assert candidates([pool.add(encoded(image)), pool.add(encoded(cropped(image, 0.15)))]) == []


def test_pairs_across_a_study_are_bounded_and_ignore_the_order(pictures):
    one = pictures[0]
    copies = [Picture(f"{n:064}", one.width, one.height, one.dhash, one.fingerprint) for n in range(500)]
    shuffled = Random(0).sample(copies, len(copies))
    pairs = candidates_across(copies)
    assert len(copies) <= len(pairs) <= 25 * len(copies)
    assert named(shuffled, candidates_across(shuffled)) == named(copies, pairs)
