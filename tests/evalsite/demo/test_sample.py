import io
import re
import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import mean

import numpy as np
import pytest
from PIL import Image

from engines.refusal import Refusal
from evalsite.demo.photos import photo_sample
from evalsite.demo.sample import drawn_sample
from evalsite.demo.simulated_engines import ENGINES
from tests.real_data import real_data


@pytest.fixture(scope="module")
def drawn():
    return drawn_sample()


def pool(query):
    return {name for names in query.lists.values() for name in names}


def precision(queries, engines=ENGINES, ranks=slice(None)):
    return mean(name in q.relevant for q in queries for engine in engines for name in q.lists[engine][ranks])


def opened(content):
    return Image.open(io.BytesIO(content))


def save_pictures(folder, count, extension="png"):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = folder / f"{number}.{extension}"
        Image.frombytes("RGB", (16, 12), Random(str(path)).randbytes(16 * 12 * 3)).save(path)


def assert_relevance_follows_folders(sample, folder):
    owners = {}
    for path in folder.glob("*/*"):
        owners.setdefault(path.read_bytes(), set()).add(path.parent.name)
    for query in sample.queries:
        unaltered = [name for name in pool(query) if sample.pictures[name] in owners]
        assert len(unaltered) > 0.8 * len(pool(query))
        assert {name for name in unaltered if query.text in owners[sample.pictures[name]]} == (
            query.relevant.intersection(unaltered)
        )
        assert 0.5 < precision([query]) < 0.95


def test_topics_are_crossed_with_popularity(drawn):
    assert Counter((query.topic, query.popularity) for query in drawn.queries) == {
        (topic, popularity): 3
        for topic in ("book covers", "logos", "plants")
        for popularity in ("popular", "less popular")
    }


def test_every_engine_returns_thirty_files_and_no_file_is_spare(drawn):
    for query in drawn.queries:
        assert {engine: len(set(names)) for engine, names in query.lists.items()} == dict.fromkeys(
            ENGINES, 30
        )
        assert set() < query.relevant < pool(query)
    assert set().union(*map(pool, drawn.queries)) == set(drawn.pictures)


def test_engines_overlap_enough_for_a_pool_to_fit_one_grid(drawn):
    sizes = [len({drawn.pictures[name] for name in pool(query)}) for query in drawn.queries]
    assert 45 <= mean(sizes) <= 55
    assert max(sizes) <= 60


def test_precision_falls_with_rank(drawn):
    for engine in ENGINES:
        top, middle, bottom = (precision(drawn.queries, [engine], slice(i, i + 10)) for i in (0, 10, 20))
        assert top > middle > bottom


def test_less_popular_queries_do_worse_and_each_topic_has_its_own_winner(drawn):
    winners = set()
    for topic in ("book covers", "logos", "plants"):
        queries = [query for query in drawn.queries if query.topic == topic]
        popular = [query for query in queries if query.popularity == "popular"]
        assert precision(popular) > precision([query for query in queries if query not in popular]) + 0.1
        winners.add(max((precision(queries, [engine]), engine) for engine in ENGINES)[1])
    assert winners == set(ENGINES)


def test_lists_hold_exact_and_resized_repeats(drawn):
    lists = [names for query in drawn.queries for names in query.lists.values()]
    assert sum(len({drawn.pictures[name] for name in names}) < len(names) for names in lists) > 20
    sides = [max(opened(content).size) for content in drawn.pictures.values()]
    assert 10 < sum(side < 400 for side in sides) < 60
    assert max(sides) <= 480


def test_the_same_bytes_are_never_both_right_and_wrong(drawn):
    for query in drawn.queries:
        right = {drawn.pictures[name] for name in query.relevant}
        assert right.isdisjoint(drawn.pictures[name] for name in pool(query) - query.relevant)


def test_different_relevant_pictures_look_different(drawn):
    for query in drawn.queries:
        images = map(opened, {drawn.pictures[name] for name in query.relevant})
        originals = [np.asarray(image.resize((16, 16)), float) for image in images if max(image.size) >= 400]
        assert min(np.abs(a - b).mean() for a, b in combinations(originals, 2)) > 4, query.text


def test_file_names_tell_nothing(drawn):
    assert all(re.fullmatch(r"[0-9a-f]{12}\.jpg", name) for name in drawn.pictures)


def test_the_drawn_sample_is_always_the_same(drawn):
    assert drawn_sample() == drawn


def test_each_class_of_real_photos_becomes_a_query():
    folder = real_data("photos/flowers")
    sample = photo_sample(folder)
    assert [query.text for query in sample.queries] == ["daisy", "dandelion", "roses", "sunflowers", "tulips"]
    assert_relevance_follows_folders(sample, folder)


def test_each_class_of_generated_photos_becomes_a_query(tmp_path):
    for name in ("cats", "dogs", "owls"):
        save_pictures(tmp_path / name, 60)
    sample = photo_sample(tmp_path)
    assert [query.text for query in sample.queries] == ["cats", "dogs", "owls"]
    assert_relevance_follows_folders(sample, tmp_path)
    assert photo_sample(tmp_path) == sample


def test_a_messy_uneven_folder_gives_only_its_pictures(tmp_path):
    save_pictures(tmp_path / "red_pandas" / "2024" / "zoo", 1, "JPG")
    save_pictures(tmp_path / "owls", 50)
    for hidden in (".cache", "__MACOSX", "red_pandas/.thumbnails"):
        save_pictures(tmp_path / hidden, 3)
    whole = (tmp_path / "owls" / "0.png").read_bytes()
    (tmp_path / "red_pandas" / "cut off.png").write_bytes(whole[:200])
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "empty.jpg").touch()
    (tmp_path / "notes" / "read me.txt").write_text("Photos from the zoo")

    sample = photo_sample(tmp_path)

    owls, pandas = sample.queries
    assert (owls.text, pandas.text) == ("owls", "red pandas")
    assert all(name.endswith(".jpg") for name in pandas.relevant)
    assert all(pandas.relevant.intersection(names) for names in pandas.lists.values())
    assert all(len(names) == 30 for query in sample.queries for names in query.lists.values())
    assert all(opened(content).convert("RGB").width <= 16 for content in sample.pictures.values())


def test_two_classes_of_one_picture_each_are_enough(tmp_path):
    save_pictures(tmp_path / "cats", 1)
    save_pictures(tmp_path / "dogs", 1, "gif")
    assert [set() < query.relevant < pool(query) for query in photo_sample(tmp_path).queries] == [True, True]


def test_classes_are_found_inside_a_wrapper_and_splits(tmp_path):
    for folder in ("train/cats", "train/dogs", "test/cats"):
        save_pictures(tmp_path / "pets" / folder, 2)
    assert [query.text for query in photo_sample(tmp_path).queries] == ["cats", "dogs"]


def test_a_picture_filed_under_two_classes_has_one_answer(tmp_path):
    save_pictures(tmp_path / "cats", 3)
    save_pictures(tmp_path / "dogs", 3)
    shutil.copy(tmp_path / "cats" / "0.png", tmp_path / "dogs" / "also a cat.png")
    sample = photo_sample(tmp_path)
    for query in sample.queries:
        right = {sample.pictures[name] for name in query.relevant}
        assert right.isdisjoint(sample.pictures[name] for name in pool(query) - query.relevant)


def test_a_huge_folder_is_mostly_left_unread(tmp_path, monkeypatch):
    save_pictures(tmp_path / "cats", 600)
    save_pictures(tmp_path / "dogs", 600)
    read, read_bytes = set(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.add(path) or read_bytes(path))
    sample = photo_sample(tmp_path)
    assert 0 < len(read) <= len(sample.pictures) < 200


def test_a_large_photo_is_shrunk_and_turned_upright(tmp_path):
    save_pictures(tmp_path / "cats", 1)
    (tmp_path / "dogs").mkdir()
    exif = Image.Exif()
    exif[0x0112] = 6
    noise = Image.frombytes("L", (2000, 1000), Random(0).randbytes(2_000_000))
    noise.save(tmp_path / "dogs" / "camera.jpg", exif=exif)
    assert max(opened(content).size for content in photo_sample(tmp_path).pictures.values()) == (640, 1280)


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no folder at"):
        photo_sample(tmp_path / "missing")


@pytest.mark.parametrize(("pictures", "found"), [(0, "none"), (2, "only “cats”")])
def test_fewer_than_two_classes_are_refused(tmp_path, pictures, found):
    save_pictures(tmp_path / "cats", pictures)
    (tmp_path / "dogs").mkdir()
    with pytest.raises(Refusal, match=f"at least two subfolders.*{found}"):
        photo_sample(tmp_path)
