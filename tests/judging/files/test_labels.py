"""Importing a file of labels."""

import pytest

from engines.refusal import Refusal
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.models import Judgement
from tests.cast import Cast

pytestmark = pytest.mark.django_db

HEADER = "query,document,grade,disputed"
TRUTH = {f"p{number}": number % 2 for number in range(1, 10)}


@pytest.fixture
def cast():
    """For p0, the median says 0 and Dawid-Skene says 1."""
    cast = Cast()
    cast.grade("rose", TRUTH | {"p0": 1}, "a")
    cast.grade("rose", TRUTH, "c")
    cast.grade("rose", dict.fromkeys([*TRUTH, "p0"], 0), "b")
    return cast


def take(cast, *texts, **options):
    files = [[Source(f"{number}.csv", text.encode())] for number, text in enumerate(texts)]
    return import_files(cast.question, files, Options(**options), by=None)


def table(grades, header=HEADER):
    return f"{header}\n" + "".join(f"rose,{name},{grade},false\n" for name, grade in grades.items())


def stored():
    return Judgement.objects.filter(member__name="imported").count()


@pytest.mark.parametrize(("consensus", "p0"), [("median", 0), ("dawid-skene", 1)])
def test_a_studys_own_labels_are_nothing_new_and_it_says_so(cast, consensus, p0):
    own = "".join(export(cast.question, "labels", consensus=consensus))
    assert f"rose,p0,{p0}," in own
    outcome = take(cast, own)
    assert (outcome.summary, stored()) == ("Nothing new to import.", 0)
    assert consensus in outcome.notes[0].lower()


@pytest.mark.parametrize(
    "grades",
    [{"p0": 1}, TRUTH | {"p0": 0, "p1": 0}, TRUTH | {"p0": 0, "new": 1}],
    ids=["one correction", "a correction among the rest", "a new row among the rest"],
)
def test_other_labels_for_judged_items_are_refused_with_the_ways_in(cast, grades):
    with pytest.raises(Refusal, match=r"“purpose” column.*--judge"):
        take(cast, table(grades))
    assert stored() == 0
    take(cast, table(grades), judge="imported")
    assert stored() == len(grades)


def test_a_row_with_a_purpose_overrules_and_the_rest_adds_no_votes(cast):
    take(cast, table(TRUTH, f"{HEADER},purpose") + "rose,p0,1,false,adjudication\n")
    assert (cast.labels()["p0"], stored()) == (1, 1)


def test_labels_for_unjudged_items_come_in_whole_and_can_be_corrected_or_repeated():
    cast = Cast()
    take(cast, table(TRUTH))
    take(cast, table(TRUTH | {"p1": 0}))
    assert cast.labels() == TRUTH | {"p1": 0}
    for judge in "ab":
        cast.grade("rose", {"p1": 1}, judge)
    assert take(cast, table(TRUTH | {"p1": 0})).summary == "Nothing new to import."


def test_labels_are_no_second_judge_beside_the_judgements_they_came_from(cast):
    files = ["".join(export(cast.question, what)) for what in ("judgements", "labels")]
    with pytest.raises(Refusal, match="already has grades for 10 rows"):
        take(Cast("copy"), *files)
