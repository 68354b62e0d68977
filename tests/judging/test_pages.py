import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import Cast

pytestmark = pytest.mark.django_db


def queries_of(cast):
    return list(cast.study.queries.values_list("text", "facets"))


@pytest.mark.parametrize(
    "text",
    [
        'Smith, John\r\n\r\n"Dune" cover\r\n',
        'Query,Topic\n"Smith, John",people\n"""Dune"" cover",People\n',
        'Smith, John\tpeople\n"Dune" cover\tpeople\n',
    ],
)
def test_pasted_queries_are_read_as_lines_or_as_a_table(text):
    cast = Cast()
    cast.researcher().post("queries", text=text, topic="people")
    assert queries_of(cast) == [("Smith, John", {"topic": "people"}), ('"Dune" cover', {"topic": "people"})]


def test_a_bad_upload_names_its_row_and_changes_nothing():
    cast = Cast()
    file = SimpleUploadedFile("run.csv", b"query,engine,rank,document\nrose,one,1,a\nrose,one,first,b\n")
    page = cast.researcher().post("results", files=file)
    assert "run.csv, row 3" in page.text
    assert queries_of(cast) == []


def test_a_query_can_be_edited_excluded_and_put_back():
    cast = Cast()
    cast.load("query,topic", [("rose", "Plants"), ("tulp", "")])
    cast.rank({("rose", "one"): "a", ("tulp", "one"): "a"})
    cast.grade("rose", {"a": 1})
    cast.grade("tulp", {"a": 0})
    researcher, edit = cast.researcher(), f"queries/{cast.study.queries.last().id}/edit"
    assert "same text" in researcher.post(edit, text="rose").text
    researcher.post(edit, text="tulip", excluded="ambiguous", **{"f.topic": "plants "})
    assert (queries_of(cast)[1], cast.figure("P@1")["value"]) == (("tulip", {"topic": "Plants"}), 1)
    researcher.post(edit, text="tulip")
    assert cast.figure("P@1")["value"] == 0.5


def test_the_home_page_names_each_next_step():
    cast = Cast()
    researcher = cast.researcher()

    def upcoming():
        step = researcher.page("").context["upcoming"]
        return step and step.action

    assert upcoming() == "Add queries"
    researcher.post("queries", text="rose")
    assert upcoming() == "Ask engines"
    cast.rank({("rose", "one"): "ab"}, fetch=False)
    assert upcoming() == "Watch them arrive"
    cast.rank({("rose", "one"): "ab"})
    assert upcoming() == "Write guidelines"
    researcher.post(
        "settings",
        title="Roses",
        guidelines="Any rose.",
        overlap=1,
        grid_size=100,
        overlap_percent=100,
        top_first=0,
    )
    assert upcoming() == "Invite judges"
    judge = cast.judge("first")
    assert upcoming() == "Judge a grid"
    judge.judge_all(lambda name: 1)
    assert upcoming() is None


def test_a_request_for_a_judges_link_never_gives_a_researchers():
    researcher = Cast().researcher("Sam")
    page = researcher.post("judges", names="first\nsam", role="judge")
    assert "/join/" not in page.text
    assert "already in this study" in page.text
    assert researcher.post("judges", names="first\nsecond", role="judge").text.count("/join/") == 2


def test_a_new_link_replaces_the_old_one():
    cast = Cast()
    judge = cast.judge("first")
    cast.researcher().post("judges", names="first")
    assert (judge.browser.get(judge.link).status_code, judge.page("judge").status_code) == (404, 302)


def test_a_nul_is_refused_in_an_address_and_in_a_name():
    researcher = Cast().researcher()
    assert researcher.page("queries?search=%00").status_code == 400
    assert researcher.browser.get("/grids/%00/0/thumbnail").status_code == 400
    assert "not text" in researcher.post("judges", names="a\0b").text
