from random import Random

import pytest

from analytics.labels import load_labels
from analytics.repeats import pooling
from analytics.selection import Selection
from judging.studies import change_study
from judging.workload import overlap_of
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db


def rbo_by_definition(short, long, p=0.9):
    """Webber's extrapolation, summed rank by rank until the weights vanish."""
    short, long = sorted([short, long], key=len)
    at_short_end = len(set(short) & set(long[: len(short)])) / len(short)
    total = 0
    for depth in range(1, 500):
        seen = min(depth, len(long))
        overlap = len(set(short[:seen]) & set(long[:seen])) + at_short_end * max(seen - len(short), 0)
        total += (1 - p) * p ** (depth - 1) * overlap / seen
    return total


def test_overlap_equals_its_definition():
    chance, cast = Random(3), Cast()
    lists = {
        (f"q{n}", engine): chance.choices("abcdefghijkl", k=chance.randint(1, 12))
        for n in range(15)
        for engine in "AB"
    }
    del lists["q0", "B"]
    cast.load("query,engine,document", [(*key, name) for key, names in lists.items() for name in names])
    pairs = [[list(dict.fromkeys(lists[f"q{n}", engine])) for engine in "AB"] for n in range(1, 15)]
    (overlap,) = pooling(Selection(load_labels(cast.question))).overlaps
    assert overlap.queries == 14
    assert overlap.jaccard == pytest.approx(sum(len({*a} & {*b}) / len({*a, *b}) for a, b in pairs) / 14)
    assert overlap.rbo == pytest.approx(sum(rbo_by_definition(a, b) for a, b in pairs) / 14)


def test_the_page_gives_each_lists_pattern_its_pictures_and_the_saving():
    cast = Cast(overlap=2)
    names = ["a1", "b1", "a2", "c1", "a3", "b2", "d1", "c2", "a4"]
    cast.rank(
        {("rose", "one"): names, ("rose", "two"): ["d1", "e1"]}, {name: picture(name[0]) for name in names}
    )
    researcher = cast.researcher()
    page = researcher.page("duplicates/repeats")
    ((repeats, pictures),) = page.context["lines"]
    assert (repeats.pattern, repeats.repeats) == ("1x4 + 2x2", 5)
    assert [ranks for _, ranks in pictures] == [[1, 3, 5, 9], [2, 6], [4, 8]]
    assert {researcher.page(f"pictures/{document.id}/thumbnail").status_code for document, _ in pictures} == {
        200
    }
    pooled = page.context["pooling"]
    assert (pooled.results, pooled.repeats, pooled.shared, pooled.items, pooled.judgements_saved) == (
        11,
        5,
        1,
        5,
        12,
    )


def test_repeats_need_pictures_and_no_judging():
    cast = Cast()
    cast.rank({("rose", "one"): ["a", "again", "b"]}, {"again": picture("a")}, fetch=False)
    assert cast.figure("Repeats@10")["provisional"] is True
    cast.rank({("rose", "one"): ["a", "again", "b"]}, {"again": picture("a")})
    row = cast.figure("Repeats@10")
    assert (row["value"], row["queries"], row["provisional"]) == (1, 1, False)


def test_with_overlap_on_a_sample_the_saving_is_the_expected_one():
    cast = Cast(overlap=3)
    change_study(cast.study, by=None, overlap_percent=20)
    cast.load("query,engine,document", [("rose", engine, f"d{n}") for engine in "AB" for n in range(1000)])
    study = cast.study
    query = study.queries.get().id
    wanted = sum(
        overlap_of(study, query, -document) for document in study.documents.values_list("id", flat=True)
    )
    page = cast.researcher().page("duplicates/repeats")
    assert page.context["pooling"].judgements_saved == 1400 == pytest.approx(wanted, rel=0.1)
    assert "saved about 1,400 judgements" in page.text and "20% by 3 judges and the rest by one" in page.text
