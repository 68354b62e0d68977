from dataclasses import replace
from itertools import permutations
from random import Random

from PIL import ImageEnhance

from benchmarks import duplicates_pictures as sets
from benchmarks.duplicates_copies import cropped, encoded, random_copy
from benchmarks.duplicates_pools import Pool
from engines.duplicates import Verdict, find_groups
from evalsite.demo.drawings import plants

SCENE = plants.SUNFLOWER.draw(1).convert("RGB")
SQUARE = Pool("").add(encoded(SCENE.resize((100, 100))))


def lookalikes(**sides):
    """Every pair of these is proposed, so the verdicts alone decide."""
    return [replace(SQUARE, sha256=name, width=side, height=side) for name, side in sides.items()]


def same_only(*pairs, otherwise=Verdict.DIFFERENT):
    same = [set(pair) for pair in pairs]
    return lambda a, b: Verdict.SAME if {a.sha256, b.sha256} in same else otherwise


def names(groups):
    return ["".join(picture.sha256 for picture in group) for group in groups]


def test_the_largest_comes_first_whatever_the_order():
    for order in permutations(lookalikes(a=100, b=300, c=200, d=150)):
        assert names(find_groups(order, same_only("ab", "bc", "ac"))) == ["bca", "d"]


def test_no_pictures_make_no_groups():
    assert find_groups([], same_only()) == []


def test_borderline_pairs_are_not_merged():
    assert names(find_groups(lookalikes(a=200, b=100), same_only(otherwise=Verdict.UNSURE))) == ["a", "b"]


def test_a_tiny_copy_of_either_of_two_pictures_joins_neither():
    for between in (Verdict.DIFFERENT, Verdict.UNSURE):
        groups = find_groups(lookalikes(a=400, b=400, t=50), same_only("at", "bt", otherwise=between))
        assert names(groups) == ["a", "b", "t"]


def test_an_enlarged_blur_does_not_bridge_two_pictures():
    assert names(find_groups(lookalikes(a=400, b=300, x=900), same_only("ax", "bx"))) == ["xa", "b"]


def test_decisions_overrule_verdicts():
    pictures = lookalikes(a=400, b=300, c=200, d=100)
    verdict = same_only("ab", "cd")
    assert names(find_groups(pictures, verdict, apart=[("b", "a")])) == ["a", "b", "cd"]
    assert names(find_groups(pictures, verdict, together=[("c", "a")])) == ["abcd"]
    assert names(find_groups(pictures, verdict, together=[("c", "a")], apart=[("b", "d")])) == ["abc", "d"]


def test_pictures_tied_together_stay_apart_together():
    pictures = lookalikes(a=400, b=300, c=200)
    groups = find_groups(pictures, lambda a, b: Verdict.SAME, together=[("b", "c")], apart=[("a", "c")])
    assert names(groups) == ["a", "bc"]


def test_pairs_that_were_not_proposed_are_not_compared():
    wide = replace(SQUARE, sha256="wide", width=200)
    assert len(find_groups([SQUARE, wide], lambda a, b: Verdict.SAME)) == 2


def test_many_copies_take_few_comparisons():
    asked = []
    pictures = lookalikes(**{f"n{side}": side for side in range(100, 300)})
    groups = find_groups(pictures, lambda a, b: asked.append((a, b)) or Verdict.SAME)
    assert len(groups) == 1
    assert len(asked) <= 3 * len(pictures)


def grouped(files):
    """Each group as positions among the files."""
    pool = Pool("")
    pictures = [pool.add(file) for file in files]
    return [sorted(map(pictures.index, group)) for group in find_groups(pictures, pool.comparer().compare)]


def test_copies_of_lookalike_covers_find_their_own_originals():
    rng = Random(0)
    covers = [sets.cover(SCENE, f"Tales of the {word}") for word in ("Sea", "Night")]
    files = [file for page in covers for file in (encoded(page), *(random_copy(page, rng) for _ in range(4)))]
    assert sorted(grouped(files)) == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]


def test_steps_of_brightness_do_not_chain():
    small = SCENE.reduce(2)
    groups = grouped(encoded(ImageEnhance.Brightness(small).enhance(0.9**step)) for step in range(10))
    assert 1 <= max(group[-1] - group[0] for group in groups) <= 3


def test_growing_crops_do_not_chain():
    large = SCENE.resize((800, 800))
    groups = grouped(encoded(cropped(large, step / 400).reduce(3)) for step in range(12))
    assert max(group[-1] - group[0] for group in groups) <= 4
