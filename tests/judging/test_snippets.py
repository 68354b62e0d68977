"""A snippet belongs to the engine that wrote it; a page is judged once for all."""

import csv

import pytest

from analytics.labels import load_labels
from analytics.report import parse_measures, report
from analytics.selection import Selection
from engines.refusal import Refusal
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.rescaling import change_scale
from judging.scales import parse_scale
from judging.studies import ask_screen, find_question
from tests.cast import Cast

pytestmark = pytest.mark.django_db

A, B, C = (f"https://example.org/{name}" for name in "abc")
LISTS = f"""query,engine,page_url,title,snippet
heron,one,{A},Herons,Wading birds <b>
heron,one,{B},Cranes,Building machines
heron,one,{C},Storks,
heron,two,{B},Cranes,Tall birds
heron,two,{A},Herons,Wading birds <b>
"""
GRADES = f"query,document,engine,grade\nheron,{A},,2\nheron,{B},one,0\nheron,{B},two,1\n"


def load(cast, text, question="snippet"):
    return import_files(
        find_question(cast.study, question), [[Source("t.csv", text.encode())]], Options(), by=None
    )


def figures(cast, measure, question="snippet"):
    selection = Selection(load_labels(find_question(cast.study, question)))
    rows = report(selection, ["engine"], parse_measures(measure, cast.study))
    return {row.by["engine"]: (row.value, row.judged, row.provisional) for row in rows}


def exported(cast, what, question="snippet"):
    return "".join(export(find_question(cast.study, question), what))


@pytest.fixture
def cast():
    cast = Cast(scale="graded", kind="documents")
    load(cast, LISTS)
    return cast


def test_each_engine_gains_by_its_own_snippet_and_a_missing_one_gains_nothing(cast):
    load(cast, GRADES)
    assert figures(cast, "Gain@5") == {
        "one": (pytest.approx(1 / 5), 1, False),
        "two": (pytest.approx(1.5 / 5), 1, False),
    }
    assert figures(cast, "Gain@5", "relevance")["one"][0] is None


def test_a_missing_snippet_does_not_pass_for_judging_having_begun(cast):
    assert {value for value, _, _ in figures(cast, "Gain@5").values()} == {None}


def test_a_grade_for_a_page_with_two_snippets_must_say_whose(cast):
    with pytest.raises(Refusal, match=r"row 3.*different snippets.*“engine” column"):
        load(cast, f"query,document,grade\nheron,{A},2\nheron,{B},1\n")
    assert exported(cast, "judgements").count("\n") == 1


def test_a_new_list_keeps_the_grades_of_snippets_that_read_the_same_and_no_others(cast):
    load(cast, GRADES)
    load(
        cast,
        "query,engine,page_url,title,snippet\n"
        f"heron,two,{A},Herons,Wading birds <b>\nheron,two,{B},Cranes,New words\n",
    )
    assert figures(cast, "Gain@2")["two"] == (0.5, 0.5, True)


@pytest.mark.parametrize("order", [("results", "judgements"), ("judgements", "results")])
def test_exports_import_into_another_study_with_the_same_figures(cast, order):
    load(cast, GRADES)
    other = Cast("other", scale="graded", kind="documents")
    for what in order:
        load(other, exported(cast, what))
    assert figures(other, "Gain@5") == figures(cast, "Gain@5")
    assert [row["document"] for row in csv.DictReader(exported(other, "documents").splitlines())] == [A, B, C]


def test_lists_without_any_snippet_are_unjudged_not_zero_and_take_imported_grades():
    cast = Cast(kind="documents")
    load(cast, "query,engine,document\nheron,one,d1\nheron,one,d2\n")
    load(cast, "query,document,grade\nheron,d1,2\n")
    assert figures(cast, "Gain@2") == {"one": (0.5, 0.5, True)}


def test_an_engine_that_gives_snippets_gains_0_for_a_list_without_any():
    cast = Cast(kind="documents")
    load(cast, f"query,engine,page_url,snippet\nheron,one,{A},Birds\nstork,one,{B},\n")
    load(cast, f"query,document,grade\nheron,{A},2\n")
    assert figures(cast, "Gain@1") == {"one": (0.5, 1, False)}


def test_grades_of_snippets_are_not_taken_for_grades_of_pages(cast):
    load(cast, GRADES)
    for study in (cast, Cast("without-lists", scale="graded", kind="documents")):
        with pytest.raises(Refusal, match=r"row 2.*--question snippet"):
            load(study, exported(cast, "judgements"), "relevance")


@pytest.mark.parametrize("scale", ["1,2,3", "1=No:0, 2=Yes:1", "0=No:0.1, 1=Yes:1"])
def test_no_scale_can_reward_a_missing_snippet(cast, scale):
    with pytest.raises(Refusal, match="missing snippet"):
        change_scale(find_question(cast.study, "snippet"), parse_scale(scale), {}, by=None)


def test_a_new_scale_carries_snippet_grades_over_and_a_missing_one_still_gains_nothing(cast):
    load(cast, GRADES)
    scale = parse_scale("1=No:0, 2=Perhaps:1, 3=Yes:4, relevant from 2")
    change_scale(find_question(cast.study, "snippet"), scale, {0: 1, 1: 2, 2: 3}, by=None)
    assert figures(cast, "Gain@4") == {"one": (1, 1, False), "two": (1.25, 1, False)}


def test_a_repeated_page_is_shown_by_its_address(cast):
    load(cast, f"query,engine,page_url\nstork,one,{A}\nstork,one,{A}\n")
    page = cast.researcher().page("duplicates/repeats").text
    assert f"<small>{A}</small></span>1, 2" in page.replace("\n", "")


def test_a_screening_engine_stays_out_of_the_figures_for_images():
    cast = Cast()
    cast.rank({("rose", "pictures"): ["p1", "p2"]})
    cast.grade("rose", {"p1": 1, "p2": 0})
    ask_screen(cast.study)
    load(cast, "query,engine,page_url\n" + "".join(f"rose,web,{A}{n}\n" for n in range(12)), "screen")
    load(cast, "query,document,grade\n" + "".join(f"rose,{A}{n},{int(n > 1)}\n" for n in range(10)), "screen")
    assert figures(cast, "P@2", "relevance") == {"pictures": (0.5, 1, False)}
    assert figures(cast, "SetP", "screen") == {"web": (0.8, 1, False)}


def test_every_page_of_figures_stays_with_the_chosen_question(cast):
    load(cast, GRADES)
    researcher = cast.researcher()
    dashboard = researcher.page("dashboard?question=snippet")
    assert [cell.words.value for _, cell in dashboard.context["headline"]] == ["0.10", "0.15"]
    assert all("question=snippet" in cell.link for _, cell in dashboard.context["headline"])
    assert b"Nothing is judged yet" in researcher.page("dashboard").content
    lists = researcher.page(f"queries/{cast.study.queries.get().id}?question=snippet").text
    assert all(words in lists for words in ("Wading birds &lt;b&gt;", "Tall birds", "No snippet"))
    for page in (
        "dashboard/queries",
        "agreement",
        "agreement/winners",
        "judges/quality",
        "judges/gold",
        "files",
    ):
        assert 'aria-current="page">Snippets' in researcher.page(f"{page}?question=snippet").text, page
        assert researcher.page(f"{page}?question=screen").status_code == 404
    download = researcher.page("export/labels?question=snippet")
    assert b"".join(download).decode() == exported(cast, "labels")


def test_a_list_for_the_screen_cannot_replace_an_engines_pictures():
    cast = Cast()
    cast.rank({("rose", "google"): ["p1"]})
    ask_screen(cast.study)
    with pytest.raises(Refusal, match="another engine name"):
        load(cast, f"query,engine,page_url\nrose,Google,{A}\n", "screen")


def test_among_web_results_a_plain_url_is_the_page():
    cast = Cast(kind="documents")
    load(cast, f"query,engine,URL\nheron,one,{A}\n")
    assert cast.study.documents.values_list("kind", "page_url", "image_url").get() == ("page", A, "")
