import csv
import re
from collections import Counter, defaultdict
from math import log

import pytest

from engines.services.collection_index import CaptionIndex
from tests.real_data import real_data


def index_of(captions, k1=1.2, b=0.75):
    return CaptionIndex(captions, k1=k1, b=b)


def by_the_formula(captions, query, k1, b):
    texts = {
        path: Counter(re.findall("[a-z0-9]+", " ".join(each).lower())) for path, each in captions.items()
    }
    average = sum(text.total() for text in texts.values()) / len(texts)
    scores = defaultdict(float)
    for word in query.split():
        having = {path: text for path, text in texts.items() if word in text}
        idf = log(1 + (len(texts) - len(having) + 0.5) / (len(having) + 0.5))
        for path, text in having.items():
            scores[path] += idf * text[word] / (text[word] + k1 * (1 - b + b * text.total() / average))
    return dict(scores)


def agrees(captions, queries, k1=1.2, b=0.75):
    index = index_of(captions, k1, b)
    for query in queries:
        expected, matches = by_the_formula(captions, query, k1, b), index.search(query)
        assert dict(matches) == pytest.approx(expected, rel=1e-6)
        assert [path for path, _ in matches] == sorted(expected, key=lambda p: (-round(expected[p], 9), p))


@pytest.mark.parametrize(("k1", "b"), [(1.2, 0.75), (0.9, 0.4), (0, 1)])
def test_scores_are_those_of_the_formula(k1, b):
    captions = {
        "d": ["A dog.", "A wet dog on a beach"],
        "c": ["a red bus"],
        "b": ["a red car"],
        "a": ["a beach, a bus and a very long caption"],
    }
    agrees(captions, ["dog", "red", "a", "red bus beach", "dog dog bus", "zebra", "zebra bus"], k1, b)


def test_scores_on_real_captions():
    captions = defaultdict(list)
    with real_data("photos/coco/captions.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            captions[row["file"]].append(row["caption"])
    agrees(captions, ["birthday cake", "a man riding a horse", "toilet", "two cats on the bed"])


@pytest.mark.parametrize(
    ("caption", "query", "found"),
    [
        ("Café crème", "CAFE", True),
        ("cafe", "cafe\u0301", True),
        ("İSTANBUL", "istanbul", True),
        ("ISPARTA", "ısparta", True),
        ("ışık", "IŞIK", True),
        ("Straße in Łódź", "strasse", True),
        ("Łódź", "lodz", True),
        ("red_car-park", "car", True),
        ("scar", "car", False),
        ("黒い猫がいる", "猫", True),
        ("一只黑猫在睡觉", "黑猫", True),
        ("ﾈｺの写真", "ネコ", True),
        ("コーヒー", "ネコ", False),
        ("고양이가 잔다", "고양이", True),
        ("แมวดำ", "แมว", True),
        ("काला कुत्ता", "कुत्ता", True),
        ("काला कुत्ता", "किला", False),
        ("my🐈sleeps", "🐈", True),
        ("anything", "?!", False),
        ("?!", "anything", False),
    ],
)
def test_what_matches(caption, query, found):
    assert bool(index_of({"a": [caption]}).search(query)) == found


def test_characters_together_rank_above_characters_apart():
    assert [path for path, _ in index_of({"a": ["京都の東"], "b": ["東京の夜"]}).search("東京")] == ["b", "a"]
