import json

import numpy as np
import pytest
from scipy import stats

from analytics.labels import QueryFacts
from analytics.matching import matched_queries
from analytics.other_studies import OTHER_TOKEN
from engines.refusal import Refusal
from judging.queries import change_query
from judging.studies import ask_screen
from tests.analytics.analysing import command, find, pick, scored
from tests.cast import Cast

pytestmark = pytest.mark.django_db

IMAGES = [9, 10, 8, 7, 10, 9, 6, 8]
DOCUMENTS = [6, 7, 8, 3, 9, 5, 5, 4]


def studies(ungraded=()):
    """Each has a query of its own, and they list the shared ones in opposite orders."""
    images = scored(Cast(), {(f"q{n}", "Pics"): top for n, top in enumerate(IMAGES)} | {("ours", "Pics"): 0})
    tops = {(f"Q{n}", "Web"): top for n, top in reversed(list(enumerate(DOCUMENTS)))} | {("theirs", "Web"): 0}
    return images, scored(Cast("web", kind="documents"), tops, ungraded)


def test_queries_match_by_id_and_else_by_text():
    def facts(*pairs):
        return [QueryFacts(0, key, text, "", {}) for key, text in pairs]

    own = facts(("1", "rose"), ("2", "Müller"), ("", "jaguar"), ("4", "tulip"), ("", "lily"))
    other = facts(
        ("", "MÜLLER"), ("1", "tulip"), ("7", "jaguar"), ("8", "jaguar"), ("", "rose"), ("9", "lily")
    )
    assert matched_queries(own, other) == {0: 1, 1: 0, 4: 5}


def test_the_shared_queries_are_paired_as_scipy_pairs_them(monkeypatch):
    images, web = studies()
    done = command(monkeypatch, "beside", "study", "--other", "web", "--format", "json")
    (line,) = json.loads(done.stdout)
    a, b = np.array(IMAGES), np.array(DOCUMENTS)
    exact = stats.permutation_test((a - b,), np.mean, permutation_type="samples").pvalue
    assert pick(line, "value_images", "value_documents", "p_randomisation", "p_ttest") == pytest.approx(
        (a.mean() / 10, b.mean() / 10, exact, stats.ttest_rel(a, b).pvalue)
    )
    assert pick(line, "queries", "unmatched_images", "unmatched_documents") == (8, 1, 1)
    assert pick(line, "wins", "ties", "losses", "verdict") == (7, 1, 0, "higher")
    assert "1 of study and 1 of web" in done.stderr
    assert find("beside", web, other="study").sheets[0].data() == [line]
    by_query = find("beside", images, other="web").sheet("queries").data()
    assert [pick(each, "images: Pics", "documents: Web") for each in by_query] == list(
        zip(a / 10, b / 10, strict=True)
    )


def test_a_drawn_p_is_the_same_from_either_study():
    ours = {(f"q{n}", "Pics"): 6 if n % 3 else 4 for n in range(30)}
    theirs = {(f"q{n}", "Web"): 5 for n in reversed(range(30))}
    images, web = scored(Cast(), ours), scored(Cast("web", kind="documents"), theirs)
    (line,) = find("beside", images, other="web").sheets[0].data()
    assert line["p_randomisation"] == pytest.approx(stats.binomtest(20, 30).pvalue, abs=0.01)
    assert find("beside", web, other="study").sheets[0].data() == [line]


def test_a_query_that_one_side_lacks_is_left_out_of_both():
    images, web = studies(ungraded=["Q0"])
    change_query(web.study.queries.get(text="Q1"), by=None, excluded="ambiguous")
    found = find("beside", images, other="web")
    (line,) = found.sheets[0].lines
    assert pick(line, "queries", "queries_left_out", "provisional", "verdict") == (6, 2, True, None)
    assert line["value_images"] == pytest.approx(np.mean(IMAGES[2:]) / 10)
    assert "1 query to come" in found.sentences[0]


def test_its_own_screen_can_be_the_other_side():
    cast = scored(Cast(), {(f"q{n}", "Pics"): top for n, top in enumerate(IMAGES)})
    with pytest.raises(Refusal, match="Choose another study, one of documents"):
        find("beside", cast)
    ask_screen(cast.study)
    scored(Cast.existing("study", "screen"), {(f"q{n}", "Web"): 8 + n % 3 for n in range(8)})
    page = cast.researcher().page("analyses/beside")
    (line,) = page.context["findings"].sheets[0].lines
    assert pick(line, "document_engine", "value_documents") == ("Web", pytest.approx(7.1 / 8))
    assert "raises the documents’ precision" in page.text
    for options, message in (
        ({"measure": "P@30"}, "only the top 10"),
        ({"measure": "AP"}, "one precision"),
        ({"other": "study"}, "of images too"),
    ):
        with pytest.raises(Refusal, match=message):
            find("beside", cast, **options)


def test_only_a_study_in_which_one_researches_can_be_chosen():
    images, web = studies()
    researcher = images.researcher()

    def page(other="web", **more):
        return researcher.page("analyses/beside", data={"other": other, **more})

    assert page("nothing").context["nothing"].replace("nothing", "web") == page().context["nothing"]
    researcher.browser.get(web.judge("judge").link)
    for refused in (page(), page(download="csv")):
        assert "not a researcher" in refused.text and "Web" not in refused.text
    researcher.browser.get(web.researcher().link)
    assert page().context["others"] == [web.study]
    assert "Pics,Web,P@10,8" in page(download="csv").text


def test_a_script_needs_a_researchers_token_for_each_study():
    images, web = studies()
    script = images.researcher().script

    def ask(token=""):
        return script.get("/api/v1/studies/study/analyses/beside?other=web", headers={OTHER_TOKEN: token})

    for token in ("", "guessed", web.judge("judge").token):
        assert ask(token).status_code >= 400 and "not a researcher" in ask(token).text
    assert ask(web.researcher().token).json()["tables"]["pairs"]["rows"][0]["queries"] == 8
