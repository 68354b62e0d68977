"""Judging a grid when nothing goes wrong."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.judging_site import CRAMPED, grades, running_site

HOSTILE = "<img src=x onerror=alert(1)> & </script><b>"


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("judging"),
        binary={"queries": ["rose", "tulip"]},
        graded={"queries": [HOSTILE], "scale": "graded", "description": HOSTILE},
        scarce={"queries": ["rose"], "overlap": 1},
        empty={"queries": []},
    ) as site:
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def test_exceptions_are_marked_by_mouse_in_either_direction(site):
    judge = site.judge("binary").start()
    roses = judge.documents()
    judge.click(1, 4, 7, 4)
    judge.finish()
    tulips = judge.wait_for_pictures().documents()
    judge.count_unmarked_as(0)
    judge.click(2)
    judge.look_at_everything()
    expect(judge.page.locator("#tally")).to_have_text("Finish records 1 relevant, 11 not relevant")
    judge.finish()

    judge.expect_message("All done")
    expect(judge.page.locator("#progress-text")).to_have_text("24 judged · 0 left")
    assert judge.recorded() == grades(roses, "1", {1: "0", 7: "0"}) | grades(tulips, "0", {2: "1"})


def test_the_keyboard_marks_undoes_and_changes_direction_without_touching_marks(site):
    judge = site.judge("binary").start()
    documents = judge.documents()
    judge.press("Space", "ArrowRight", "1", "ArrowRight", "x", "ArrowDown", "0", "End", "Space")
    judge.press("u", "Control+z", "Control+Shift+Z", "m")
    marks = {0: "0", 1: "1", 2: "cannot", 8: "0"}
    assert judge.marks() == marks
    judge.look_at_everything()
    judge.wait_until_finish_is_ready()
    judge.press("f")

    expect(judge.query).to_have_text("tulip")
    assert judge.recorded() == grades(documents, "0", marks)


def test_a_longer_scale_takes_digits_from_any_keyboard_and_any_default(site):
    judge = site.judge("graded").start()
    documents = judge.documents()
    judge.page.dispatch_event("body", "keydown", {"key": "é", "code": "Digit2"})
    judge.press("ArrowRight")
    judge.page.dispatch_event("body", "keydown", {"key": "3", "code": "Numpad3"})
    judge.press("ArrowRight", "7")
    judge.count_unmarked_as(1)
    judge.page.get_by_label("A click marks as").select_option("0")
    judge.click(5)
    expect(judge.tiles.first).to_contain_text("◐ Partly relevant")
    judge.finish()

    assert judge.recorded() == grades(documents, "1", {0: "2", 1: "3", 5: "0"})


def test_the_viewer_steps_and_grades(site):
    judge = site.judge("binary").start()
    documents = judge.documents()
    judge.press("ArrowRight", "z")
    expect(judge.viewer.locator("img[src$=large]")).to_be_visible()
    judge.press("0", "ArrowRight")
    judge.viewer.get_by_role("button", name="Cannot judge").click()
    expect(judge.viewer).to_contain_text("5 of 12")
    judge.press("Escape")
    expect(judge.tiles.nth(4).locator(".face")).to_be_focused()
    judge.press("Space")

    assert judge.recorded() == {documents[1]: "0", documents[3]: "cannot", documents[4]: "0"}


def test_a_finger_can_mark_zoom_and_undo(site):
    judge = site.judge("binary", viewport=CRAMPED, has_touch=True, is_mobile=True).start()
    judge.tiles.nth(0).tap()
    judge.tiles.nth(1).tap()
    judge.button("Undo").tap()
    judge.button("Enlarge picture 3").tap()
    judge.viewer.get_by_role("button", name="✓ Relevant").tap()
    judge.button("Close").tap()

    assert judge.marks() == {0: "0", 2: "1"}
    assert judge.page.evaluate("document.documentElement.scrollWidth") == CRAMPED["width"]


def test_hostile_text_stays_text(site):
    judge = site.judge("graded").start()
    expect(judge.query).to_have_text(HOSTILE)
    expect(judge.page.locator("#description")).to_have_text(HOSTILE)
    judge.press("z")
    expect(judge.viewer.get_by_role("heading")).to_have_text(HOSTILE)
    expect(judge.page.locator("img[src=x]")).to_have_count(0)


def test_work_that_others_hold_is_not_called_done(site):
    holder = site.judge("scarce").start()
    latecomer = site.judge("scarce")
    latecomer.open(latecomer.link).expect_message("Other judges hold the rest")
    holder.finish()
    holder.expect_message("All done")
    latecomer.come_back_online()
    latecomer.expect_message("All done")


def test_each_reason_for_having_no_grid_has_its_message(site):
    judge = site.judge("empty")
    judge.open(judge.link).expect_message("Nothing to judge yet")
    progress = {"answered": 0, "left": 0}
    judge.page.route("**/progress*", lambda route: route.fulfill(json=progress))
    for state, message in [
        ("fetching", "still arriving"),
        ("finished", "is finished"),
        ("paused", "is paused"),
    ]:
        progress["state"] = state
        judge.page.reload()
        judge.expect_message(message)


@pytest.mark.parametrize(("study", "scheme"), [("binary", "light"), ("graded", "dark")])
def test_axe_finds_nothing(site, study, scheme):
    judge = site.judge(study, color_scheme=scheme).start()
    judge.press("0", "ArrowRight", "1", "ArrowRight", "2", "ArrowRight", "x")
    for keys in [(), ("z",), ("z", "?"), ("?", "g")]:
        judge.press(*keys)
        expect(judge.page.locator("dialog[open]")).to_have_count(1 if keys else 0)
        findings = Axe().run(judge.page).response["violations"]
        assert [(finding["id"], finding["nodes"][0]["html"]) for finding in findings] == []
