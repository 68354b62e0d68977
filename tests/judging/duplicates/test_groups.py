import io
from contextlib import suppress
from itertools import permutations

import pytest
from PIL import Image, ImageEnhance, ImageOps

from judging.duplicates import run
from judging.duplicates.queue import Stage, schedule
from judging.duplicates.run import compare_next
from judging.fetching.run import fetch_all, work_on_due
from judging.models import Comparison, Judgement
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db

ORIGINAL = picture("original", (480, 360))


def edited(edit, format="JPEG"):
    file = io.BytesIO()
    edit(Image.open(io.BytesIO(ORIGINAL))).save(file, format)
    return file.getvalue()


PICTURES = {
    "original": ORIGINAL,
    "small": edited(lambda image: image.resize((240, 180))),
    "webp": edited(lambda image: image.resize((400, 300)), "WEBP"),
    "mirror": edited(ImageOps.mirror),
    "crop": edited(lambda image: image.crop((60, 40, 450, 330))),
}


def groups(cast):
    members = {}
    for name, group in cast.study.documents.filter(status="ok").values_list("name", "group"):
        members.setdefault(group, set()).add(name)
    return sorted(map(sorted, members.values()))


def hashes(cast, *names):
    return list(cast.study.documents.filter(name__in=names).values_list("sha256", flat=True))


def regroup_everything(cast):
    schedule(cast.study.queries.values_list("id", flat=True))
    fetch_all(cast.study.id)


def study(*names):
    cast = Cast()
    cast.rank({("rose", "one"): names}, PICTURES)
    return cast


def test_copies_are_judged_once_on_the_largest_and_share_its_label():
    cast = study("small", "original", "other", "webp")
    judge = cast.judge("first")
    assert set(cast.items(judge.next())) == {"original", "other"}
    judge.judge_all(lambda name: int(name == "original"))
    assert [row["value"] for row in cast.report("P@4,UniqueP@4,Repeats@4")] == [0.75, 0.25, 2]


def test_groups_are_study_wide_and_do_not_depend_on_arrival_order():
    steps = {
        f"step{n}": edited(lambda image, n=n: ImageEnhance.Brightness(image).enhance(0.88**n))
        for n in range(0, 8)
    }
    parts = [["step0", "step3", "step6"], ["step1", "step4", "step7"], ["step2", "step5"]]
    outcomes = []
    for number, order in enumerate(permutations(parts)):
        cast = Cast(f"study{number}")
        for engine, names in enumerate(order):
            cast.rank({("rose", f"engine {engine}"): names}, steps)
        outcomes.append(groups(cast))
    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert 1 < len(outcomes[0]) < 8
    assert not any({"step0", "step7"} <= set(group) for group in outcomes[0])

    cast = Cast()
    cast.rank({("rose", "one"): ["original"], ("tulip", "one"): ["small"]}, PICTURES)
    assert groups(cast) == [["original", "small"]]


def test_a_new_list_of_known_pictures_is_compared_before_it_is_judged():
    cast = study("original", "other")
    cast.rank({("tulip", "one"): ["original", "other"]}, PICTURES, fetch=False)
    judge = cast.judge("first")
    judge.judge_all(lambda name: 1)
    assert judge.standing() == (2, 2, "fetching")
    fetch_all(cast.study.id)
    assert judge.next()["query"] == "tulip"


def test_edited_copies_are_shown_for_review_and_not_merged():
    cast = study("original", "mirror", "crop", "other")
    assert compare_next([Stage.SIMILAR])
    assert len(groups(cast)) == 4
    researcher = cast.researcher()

    def to_review():
        pairs = researcher.page("duplicates").context["pairs"]
        return {frozenset(each.names[0] for each in pictures): pair.edit for pair, pictures in pairs}

    assert to_review()[frozenset(["original", "mirror"])] == "mirrored"
    assert to_review()[frozenset(["original", "crop"])] == "cropped"
    researcher.post("duplicates", action="apart", picture=hashes(cast, "original", "mirror"))
    assert frozenset(["original", "mirror"]) not in to_review()


def test_after_a_split_what_nobody_saw_is_unjudged_again_and_stays_apart():
    cast = study("original", "small")
    judge, researcher = cast.judge("first"), cast.researcher()
    judge.judge_all(lambda name: 1)
    assert len(researcher.page("duplicates/groups").context["groups"]) == 1
    researcher.post("duplicates/groups", action="split", picture=hashes(cast, "small"))
    assert (cast.figure("P@2")["value"], cast.figure("P@2")["judged"]) == (0.5, 0.5)
    assert list(cast.items(judge.next())) == ["small"]
    cast.rank({("rose", "two"): ["webp"]}, PICTURES)
    regroup_everything(cast)
    assert not any({"original", "small"} <= set(group) for group in groups(cast))


def test_after_a_merge_each_judge_has_one_vote_and_a_split_gives_both_back():
    cast = study("original", "small", "mirror")
    cast.grade("rose", {"original": 1})
    cast.grade("rose", {"mirror": 0})
    researcher = cast.researcher()
    researcher.post("duplicates/by-query", action="merge", picture=hashes(cast, "small", "mirror"))
    regroup_everything(cast)
    assert groups(cast) == [["mirror", "original", "small"]]
    assert (cast.figure("P@3")["value"], cast.figure("P@3")["provisional"]) == (0, False)
    researcher.post("duplicates/groups", action="split", picture=hashes(cast, "mirror"))
    assert (cast.figure("P@3")["value"], Judgement.objects.count()) == (pytest.approx(2 / 3), 2)
    researcher.post("duplicates/by-query", action="merge", picture=hashes(cast, "original", "mirror"))
    assert groups(cast) == [["mirror", "original", "small"]]


def test_conflicting_adjudications_reopen_a_merged_item():
    cast = study("original", "mirror")
    rows = [("rose", name, "adjudication", grade) for name, grade in [("original", 1), ("mirror", 0)]]
    cast.load("query,document,purpose,grade", rows)
    assert cast.figure("P@2")["provisional"] is False
    cast.researcher().post("duplicates", action="merge", picture=hashes(cast, "original", "mirror"))
    assert (cast.figure("P@2")["high"], cast.figure("P@2")["provisional"]) == (1, True)


def test_a_researcher_can_take_out_a_placeholder_but_not_touch_another_study():
    cast, other = study("original", "small", "other"), Cast("other")
    outsider = other.researcher()
    page = outsider.post("duplicates", action="merge", picture=hashes(cast, "original", "other"))
    assert "Choose pictures of this study" in page.text
    cast.researcher().post("duplicates/by-query", action="placeholder", picture=hashes(cast, "small"))
    fetch_all(cast.study.id)
    assert groups(cast) == [["other"]]


def test_grouping_across_queries_finishes_after_an_interruption(monkeypatch):
    cast = study("original")
    cast.rank({("tulip", "one"): ["small"]}, PICTURES, fetch=False)
    work_on_due()
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(run, "lock_groups", lambda study_id: 1 / 0)
        compare_next([Stage.STUDY])
    Comparison.objects.update(leased_until=None)
    fetch_all(cast.study.id)
    assert groups(cast) == [["original", "small"]]


def test_a_comparison_that_always_fails_blocks_no_query_for_ever(monkeypatch):
    cast = Cast()
    cast.rank({("rose", "one"): ["original", "small"]}, PICTURES, fetch=False)
    monkeypatch.setattr(run, "candidates", lambda pictures: 1 / 0)
    for _ in range(8):
        with suppress(ZeroDivisionError):
            work_on_due()
        Comparison.objects.update(leased_until=None)
    assert len(cast.judge("first").next()["items"]) == 2


def test_an_import_that_was_killed_holds_up_no_grouping(monkeypatch):
    cast = Cast()
    cast.rank({("rose", "one"): ["original", "small"]}, PICTURES, fetch=False)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr("judging.files.write._write_answers", lambda plan, batch: 1 / 0)
        patched.setattr("judging.files.batches.discard", lambda batches: None)
        cast.rank({("rose", "two"): ["other"]})
    while work_on_due():
        pass
    assert groups(cast) == [["original", "small"]]
