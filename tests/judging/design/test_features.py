import csv

import pytest

from judging.design.features import MAX_FEATURES, add_features, entries_of
from judging.studies import remove_engine
from tests.cast import Cast

pytestmark = pytest.mark.django_db

PAGE = "results/features"


@pytest.fixture
def cast():
    cast = Cast()
    cast.load("query,engine,document", [("rose", "one", "a"), ("rose", "=two", "a")])
    add_features(cast.study, ["Safe search", "@Voice"], by=None)
    return cast


class Form:
    """The page as a researcher has it open."""

    def __init__(self, researcher):
        self.researcher, context = researcher, researcher.page(PAGE).context
        self.fields, self.cells = {"seen": context["seen"]}, {}
        for feature, cells in context["rows"]:
            for engine, entry in cells:
                self.cells[feature.name, engine.name] = f"{feature.id}.{engine.id}"
                self.enter(feature.name, engine.name, *entry)

    def enter(self, feature, engine, answer, note=""):
        cell = self.cells[feature, engine]
        self.fields |= {f"answer.{cell}": answer, f"note.{cell}": note}
        return self

    def save(self, **more):
        return self.researcher.post(PAGE, **self.fields, **more)


def test_two_researchers_keep_each_others_cells_and_the_download_stays_text(cast):
    first, second = Form(cast.researcher("first")), Form(cast.researcher("second"))
    first.enter("Safe search", "one", "yes", '=1+1, "strict"').enter("@Voice", "one", "no").save()
    page = second.enter("@Voice", "one", "yes", "<b>phones</b>").enter("@Voice", "=two", "no").save()
    assert "your “yes (&lt;b&gt;phones&lt;/b&gt;)” was not saved" in page.text
    assert list(csv.reader(first.researcher.page(f"{PAGE}.csv").text.splitlines())) == [
        ["engine", "Safe search", "Safe search (note)", "'@Voice", "'@Voice (note)"],
        ["one", "yes", '\'=1+1, "strict"', "no", ""],
        ["'=two", "unknown", "", "no", ""],
    ]


def test_features_are_added_once_and_removed_only_when_empty(cast):
    researcher = cast.researcher()
    safe, voice = cast.study.features.all()
    Form(researcher).enter("Safe search", "one", "yes").save(add=["safe  SEARCH", "Own", ""], remove=voice.id)
    assert "Clear them before" in Form(researcher).save(remove=safe.id).text
    assert [each.name for each in cast.study.features.all()] == ["Safe search", "Own"]
    Form(researcher).enter("Safe search", "one", "unknown").save(remove=safe.id)
    assert [each.name for each in cast.study.features.all()] == ["Own"]


def test_bad_or_outdated_cells_are_not_saved(cast):
    researcher = cast.researcher()
    bad = Form(researcher).enter("Safe search", "one", "yes").enter("@Voice", "one", "maybe")
    assert (bad.save().status_code, researcher.post(PAGE, seen="[").status_code) == (400, 400)
    outdated = Form(researcher).enter("@Voice", "one", "yes")
    remove_engine(cast.study.engines.get(name="one"), by=None)
    assert "has been removed" in outdated.save().text
    assert entries_of(cast.study) == {}


def test_the_largest_matrix_can_be_saved(cast):
    cast.load("query,engine,document", [("rose", f"engine {number}", "a") for number in range(12)])
    add_features(cast.study, map(str, range(MAX_FEATURES - 2)), by=None)
    form = Form(cast.researcher()).enter("0", "one", "yes")
    assert "up to 50 features" in form.save(add="One more").text
    assert list(entries_of(cast.study).values()) == [("yes", "")]
