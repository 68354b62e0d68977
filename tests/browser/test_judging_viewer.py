"""The viewer shows what a judge needs, and a press grades only the picture that it was meant for."""

import pytest
from playwright.sync_api import expect

from tests.browser.judging_site import PER_QUERY, grades, running_site

DESCRIPTION = (
    "A photo in which the flower is the main subject. Drawings and bouquets of mixed flowers do not count."
)
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
LANDSCAPE = PHONE | {"viewport": {"width": 750, "height": 340}}
AT_ONCE = """keys => {
    const presses = keys.map(key => new KeyboardEvent("keydown", {key, bubbles: true}))
    for (const press of presses) document.body.dispatchEvent(press)
}"""


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("viewer"),
        study={"queries": ["rose", "tulip"], "description": DESCRIPTION},
        graded={"queries": ["rose"], "scale": "graded", "description": DESCRIPTION},
    ) as site:
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def press_at_once(judge, *keys):
    judge.glance()
    judge.page.evaluate(AT_ONCE, list(keys))


def is_cut(elements):
    cut = "each => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight"
    return elements.evaluate_all(f"all => all.some({cut})")


def test_a_key_in_the_viewer_never_reaches_a_range(site):
    judge = site.judge("study").start()
    judge.drag(0, 2)
    judge.press("z", "x", "z", "Shift+ArrowRight", "Shift+ArrowRight", "z", "1")

    assert judge.marks() == {0: "0", 1: "0", 2: "cannot", 5: "1"}


def test_a_double_press_grades_one_picture_and_the_last_closes_the_viewer(site):
    judge = site.judge("study").start()
    judge.press("End", "ArrowLeft", "z")
    press_at_once(judge, "0", "0")
    assert judge.marks() == {10: "0"}
    press_at_once(judge, "1", "0")

    expect(judge.viewer).to_be_hidden()
    assert judge.marks() == {10: "0", 11: "1"}


def test_a_double_press_does_not_reach_the_next_query(site):
    judge = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    roses = judge.documents()
    judge.look_at_everything()
    judge.press("Shift+End", "1", "Backspace", "o")
    press_at_once(judge, "0", "0")
    expect(judge.query).to_have_text("tulip")
    expect(judge.viewer.get_by_text("New query")).to_be_visible()
    assert judge.recorded() == grades(roses, "1", {PER_QUERY - 1: "0"})
    judge.expect_accessible()
    judge.press("0")

    assert judge.marks() == {0: "0"}
    expect(judge.viewer.get_by_text("New query")).to_be_hidden()


def test_a_second_press_of_finish_does_not_mark_the_next_grid(site):
    judge = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    judge.look_at_everything()
    judge.wait_until_finish_is_ready()
    judge.finish_button.evaluate("button => { button.click(); document.activeElement.click() }")

    expect(judge.query).to_have_text("tulip")
    expect(judge.tiles.first.locator(".face")).to_be_focused()
    assert judge.marks() == {}


def test_a_run_of_clicks_on_one_answer_grades_each_picture(site):
    judge = site.judge("study").start()
    judge.press("z")
    judge.viewer.get_by_role("button", name="✕ Not relevant").hover()
    for clicks in (1, 2, 3):
        judge.glance()
        judge.page.mouse.down(click_count=clicks)
        judge.page.mouse.up(click_count=clicks)

    assert judge.marks() == dict.fromkeys(range(3), "0")


@pytest.mark.parametrize("device", [{"viewport": {"width": 800, "height": 600}}, PHONE, LANDSCAPE])
def test_the_viewer_shows_the_description_the_guidelines_and_messages(site, device):
    judge = site.judge("graded", **device).start()
    judge.press("z", "s")
    description = judge.viewer.get_by_text(DESCRIPTION)
    expect(description).to_be_in_viewport(ratio=1)
    assert not is_cut(description)
    expect(judge.viewer.get_by_text("not blurred").first).to_be_in_viewport(ratio=1)
    judge.viewer.get_by_role("button", name="Guidelines").click()
    judge.expect_message("How to judge")


def test_a_phone_on_its_side_has_whole_captions_and_a_large_picture(site):
    judge = site.judge("graded", **LANDSCAPE).start()
    judge.press(*[key for digit in "0123x" for key in (digit, "ArrowRight")])
    assert not is_cut(judge.page.locator(".caption"))
    judge.press("o")

    assert judge.page.locator("#viewer-picture").bounding_box()["height"] > 200
    assert not is_cut(judge.page.locator("#viewer-answers"))
