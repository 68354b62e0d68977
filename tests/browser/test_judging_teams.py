"""The judge's screen in a team: references, flags, practice, crowds, gold and adjudication."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.judging_site import NARROWEST, PER_QUERY, grades, running_site

ROSES = [f"p{NARROWEST + number}" for number in range(PER_QUERY)]


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("teams"),
        flags={"queries": ["rose"]},
        reflags={"queries": ["rose"]},
        practice={"queries": ["rose", "tulip"]},
        crowd={"queries": ["rose", "tulip"]},
        covered={"queries": ["rose"], "overlap": 1},
        disputes={"queries": ["rose"], "overlap": 2},
    ) as site:
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def researcher_at(site, study, parameters):
    researcher = site.judge(study, role="researcher")
    researcher.page.goto(researcher.link)
    return researcher.open(f"{site.installation.url}/studies/{study}/judge?{parameters}").wait_for_pictures()


def detail(element):
    """How much the painted brightness rises and falls from one eighth of the picture to the next."""
    painted = element.screenshot(style=".frame::after, #viewer-veil { display: none !important }")
    pixels = np.asarray(Image.open(io.BytesIO(painted)).convert("L").resize((8, 8)), float)
    return np.abs(np.diff(pixels[2:6, 1:7], n=3)).mean()


def test_reference_pictures_stay_in_view_and_enlarge(site):
    site.console.python("""
        from django.core.files import File
        from judging.references import add_references
        add_references([(Query.objects.get(study__slug="flags"), File(open("100.png", "rb")))], by=None)
    """)
    judge = site.judge("flags").start()
    expect(judge.page.locator("#reference-strip img")).to_have_js_property("naturalWidth", 100)
    judge.button("Enlarge the reference pictures").click()
    expect(judge.page.locator("#references img[src$=large]")).to_be_visible()
    judge.press("c", "z", "c")
    expect(judge.viewer.locator("img[src$=large]")).to_have_count(2)
    judge.expect_accessible()


def test_a_flag_blurs_a_picture_for_everyone_and_it_gets_no_default(site):
    flagger, other = site.judge("flags").start(), site.judge("flags").start()
    flagged, documents = flagger.documents()[0], other.documents()
    position = documents.index(flagged)
    tile = other.tiles.nth(position)
    other.look_at_everything()
    sharp = detail(tile.locator(".frame"))
    flagger.press("d")
    flagger.expect_save_state("Saved")
    other.click(position - 1, position - 1)  # a save brings the news
    expect(tile).to_contain_text("No grade")
    assert detail(tile.locator(".frame")) < sharp / 3

    other.click(position)
    other.press("1")
    expect(other.viewer).to_contain_text("flagged as disturbing", use_inner_text=True)
    assert detail(other.page.locator("#viewer-picture")) < sharp / 3
    other.expect_accessible()
    other.press("z")
    expect(other.page.locator("#tally")).to_have_text("Finish records 11 relevant · 1 blurred")
    other.finish_button.click()
    expect(other.left_out).to_contain_text("1 picture is blurred")
    other.button("Mark as “cannot judge”").click()
    other.finish()
    assert other.recorded() == grades(documents, "1", {position: "cannot"})

    flagger.page.reload()
    flagger.wait_for_pictures().wait_until_seen(1)
    expect(flagger.tiles.first).to_have_attribute("data-state", "unseen")
    flagger.press("s")
    flagger.finish()
    assert flagger.recorded()[flagged] == "1"


def test_neither_a_withdrawn_flag_nor_showing_a_sharp_picture_lifts_a_later_flag(site):
    judge, other = site.judge("reflags").start(), site.judge("reflags").start()
    blurred = judge.page.locator(".tile.veiled")
    judge.press("d", "u", "ArrowRight", "s", "ArrowRight", "d")
    expect(blurred).to_have_count(1)
    judge.expect_save_state("Saved")
    judge.page.reload()  # now the server's copy calls it disturbing too
    judge.wait_for_pictures().press("d", "u", "ArrowRight", "s", "ArrowRight", "d")
    expect(blurred).to_have_count(0)
    for document in judge.documents()[:3]:
        other.tiles.nth(other.documents().index(document)).locator(".face").focus()
        other.press("d")
    other.expect_save_state("Saved")
    judge.click(5)  # a save brings the news

    expect(blurred).to_have_count(3)


def test_gold_explains_the_mistakes_of_a_practice_round(site):
    query = site.console.python("result = Query.objects.get(study__slug='practice', text='rose').id")
    researcher = researcher_at(site, "practice", f"purpose=gold&query={query}")
    gold = researcher.documents()[:3]
    expect(researcher.page.locator("#progress:visible, #progress-text:visible")).to_have_count(0)
    researcher.click(0, 1, 2, 2)
    researcher.press("n")
    researcher.page.keyboard.type("A <b>peony</b>\n")
    researcher.finish_button.click()
    researcher.page.wait_for_url("**/gold")
    assert researcher.exported() == grades(gold, "1", {2: "0"})
    site.console.python(f"Query.objects.filter(id={query}).update(practice=True)")

    judge = site.judge("practice").start()
    expect(judge.page.get_by_text("Practice.", exact=True)).to_be_visible()
    judge.page.route("**/judgements", lambda route: route.abort())
    judge.finish()
    judge.expect_message("Waiting for the server")
    judge.page.unroute("**/judgements")
    judge.page.reload()
    judge.expect_message("Practice: 2 of 3 right")
    mistake = judge.page.locator("#mistakes li")
    explained = "Correct: ✕ Not relevant You said: ✓ Relevant A <b>peony</b>"
    expect(mistake).to_have_text(explained, use_inner_text=True)
    expect(mistake.locator("img")).to_have_js_property("naturalWidth", int(gold[2][1:]))
    judge.expect_accessible()
    judge.button("Continue").click()
    judge.wait_for_pictures()
    expect(judge.page.get_by_text("Practice.", exact=True)).to_be_hidden()
    expect(judge.button("Undo")).to_be_disabled()


def test_a_crowd_participant_gets_their_code_only_when_all_is_saved(site):
    secret = site.console.python("""
        from judging.invitations.links import create_link
        terms = {"name": "Crowd", "quota": 12, "completion_code": "C0DE", "completion_url": "https://example.org/{code}"}
        _, result = create_link(Study.objects.get(slug="crowd"), kind="crowd", by=None, **terms)
    """)
    judge = site.judge("crowd", permissions=["clipboard-read", "clipboard-write"])
    judge.page.goto(f"{site.installation.url}/enter/{secret}?PROLIFIC_PID=5f3c9a7be1d24c0a8b6e4d21")
    judge.button("Take part").click()
    judge.button("Go to the pictures").click()
    judge.page.route("**/judgements", lambda route: route.abort())
    judge.finish()
    judge.expect_message("Waiting for the server")
    assert "C0DE" not in judge.page.content()
    judge.page.unroute("**/judgements")
    judge.come_back_online()

    judge.expect_message("You have done your share")
    judge.button("Copy").click()
    assert judge.page.evaluate("navigator.clipboard.readText()") == "C0DE"
    expect(judge.page.get_by_role("link", name="Hand in")).to_have_attribute(
        "href", "https://example.org/C0DE"
    )
    judge.expect_accessible()


def test_an_adjudicator_sees_the_votes_and_rules_only_on_what_they_mark(site):
    site.add_rows(
        "disputes",
        [
            {"query": "rose", "document": document, "judge": judge, "grade": grade}
            for document in ROSES[:3]
            for judge, grade in [("first", 1), ("second", 0)]
        ],
    )
    researcher = researcher_at(site, "disputes", "purpose=adjudication")
    documents = researcher.documents()
    expect(researcher.tiles.first.locator(".vote")).to_have_text(
        ["✓ Relevant first", "✕ Not relevant second"]
    )
    expect(researcher.page.get_by_text("A click gives ✓ Relevant, another ✕ Not relevant")).to_be_visible()
    researcher.expect_accessible()
    researcher.press("z")
    expect(researcher.viewer.locator(".vote")).to_have_count(2)
    researcher.press("1", "z")
    researcher.finish_button.click()

    assert researcher.recorded() == {documents[0]: "1"}
    disputed = {row["document"]: row["disputed"] for row in site.export("disputes", "labels")}
    assert disputed[documents[0]] != disputed[documents[1]] == disputed[documents[2]]


def test_a_crowd_participant_who_finds_no_work_is_told_why_there_is_no_code(site):
    site.add_rows(
        "covered", [{"query": "rose", "document": each, "judge": "a", "grade": 1} for each in ROSES]
    )
    secret = site.console.python("""
        from judging.invitations.links import create_link
        terms = {"name": "Crowd", "quota": 12, "completion_code": "C0DE"}
        _, result = create_link(Study.objects.get(slug="covered"), kind="crowd", by=None, **terms)
    """)
    judge = site.judge("covered")
    judge.page.goto(f"{site.installation.url}/enter/{secret}?PROLIFIC_PID=5f3c9a7be1d24c0a8b6e4d22")
    judge.button("Take part").click()
    judge.button("Go to the pictures").click()

    judge.expect_message("There was nothing to judge")
    expect(judge.page.get_by_text("there is no completion code")).to_be_visible()
