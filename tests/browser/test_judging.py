"""Judging a grid when nothing goes wrong."""

import pytest
from playwright.sync_api import expect

from tests.browser.judging_site import CRAMPED, grades, running_site

HOSTILE = "<img src=x onerror=alert(1)> & </script><b>"
LONG_SCALE = ",".join(
    f"{grade}=Grade {grade} which has a name that goes on and on" for grade in range(-2, 10)
)
ZOOMED = {"width": 640, "height": 360}  # a laptop at 200%


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("judging"),
        binary={"queries": ["rose", "tulip"]},
        graded={"queries": [HOSTILE], "scale": "graded", "description": HOSTILE},
        scarce={"queries": ["rose"], "overlap": 1},
        empty={"queries": []},
        long={"queries": ["rose"], "scale": LONG_SCALE},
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
    judge.press("ArrowRight", "7", "ArrowRight")
    judge.page.dispatch_event("body", "keydown", {"key": "ArrowDown", "code": "Numpad2"})  # NumLock is off
    judge.page.dispatch_event("body", "keydown", {"key": "-", "code": "Digit6"})  # AZERTY's 6, not "smaller"
    expect(judge.page.locator("#tiles")).to_have_attribute("data-size", "3")
    judge.count_unmarked_as(1)
    judge.page.get_by_label("A click marks as").select_option("0")
    judge.click(5)
    expect(judge.tiles.first).to_contain_text("◐ Partly relevant")
    judge.finish()

    assert judge.recorded() == grades(documents, "1", {0: "2", 1: "3", 3: "2", 5: "0"})


@pytest.mark.parametrize("viewport", [CRAMPED, ZOOMED], ids=["phone", "zoomed"])
def test_every_grade_of_a_long_scale_can_be_given_on_a_small_screen(site, viewport):
    judge = site.judge("long", viewport=viewport).start()
    documents = judge.documents()
    judge.wait_until_seen(0)
    judge.press("1", "ArrowRight", "0", "k", "ArrowRight", "z")
    judge.answer("Grade 9 ")
    assert judge.page.locator("#viewer-picture").bounding_box()["height"] > viewport["height"] / 3
    judge.press("z")

    assert judge.recorded() == {documents[0]: "-2", documents[1]: "8", documents[2]: "9"}
    assert judge.page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    expect(judge.finish_button).to_be_in_viewport(ratio=1)


def test_a_range_is_marked_at_once_and_undone_at_once(site):
    judge = site.judge("graded").start()
    documents = judge.documents()
    judge.press("Shift+ArrowRight", "Shift+ArrowRight", "2")
    judge.shift_click(3)
    judge.drag(8, 6)
    assert judge.marks() == dict.fromkeys(range(4), "2") | dict.fromkeys([6, 7, 8], "0")
    judge.press("x")
    assert judge.marks() == dict.fromkeys(range(4), "2") | dict.fromkeys([6, 7, 8], "cannot")
    judge.press("u", "u", "u")
    judge.press("End", "Shift+ArrowLeft", "Escape", "1")

    assert judge.recorded() == dict.fromkeys(documents[:3], "2") | {documents[10]: "1"}


def test_a_range_leaves_out_what_was_never_on_the_screen(site):
    judge = site.judge("binary", viewport=CRAMPED).start()
    judge.wait_until_seen(3)
    judge.press("Shift+End", "0")

    assert {0, 3, 11} <= judge.marks().keys()
    assert not {4, 5} & judge.marks().keys()
    expect(judge.page.locator("#toast")).to_contain_text("not seen")


def test_the_tile_size_is_remembered(site):
    judge = site.judge("binary").start()

    def width():
        return judge.tiles.first.bounding_box()["width"]

    usual = width()
    judge.press("-")
    assert width() < usual
    judge.button("View").click()
    judge.page.get_by_label("Tile size").fill("4")
    judge.expect_accessible()
    judge.page.reload()
    judge.wait_for_pictures()
    assert width() > usual


def test_one_at_a_time_records_only_what_is_graded_and_leads_to_the_next_grid(site):
    judge = site.judge("binary").start()
    documents = judge.documents()
    judge.look_at_everything()
    judge.press("o", "0", "ArrowRight", "1")
    judge.wait_until_finish_is_ready()
    judge.press("f")
    expect(judge.left_out).to_contain_text("not graded 10 pictures")
    judge.expect_accessible()
    judge.page.reload()
    expect(judge.viewer).to_contain_text("2 of 12")
    expect(judge.page.locator(".tile[data-picture=loaded]")).to_have_count(12)
    assert judge.recorded() == {documents[0]: "0", documents[2]: "1"}
    judge.press("x", *"0" * 9)

    expect(judge.query).to_have_text("tulip")
    expect(judge.viewer).to_contain_text("1 of 12")
    assert judge.recorded() == grades(documents, "0", {1: "cannot", 2: "1"})


def test_reasons_and_a_half_typed_note_outlast_a_reload(site):
    judge = site.judge("binary").start()
    judge.page.route("**/judgements", lambda route: route.abort())
    judge.press("ArrowRight", "r", "2", "Enter", "n")
    judge.page.keyboard.type("1 fox, z")
    judge.page.reload()
    judge.wait_for_pictures().button("Note on picture 2").click()
    expect(judge.page.get_by_label("Note", exact=True)).to_have_value("1 fox, z")
    judge.page.unroute("**/judgements")
    judge.page.get_by_label("Only text").check()

    assert judge.recorded() == {}
    remark = [["Related, but not it", "Only text"], "1 fox, z", False]
    assert judge.stored("Remark", "reasons", "note", "flagged") == [remark]


def test_the_viewer_steps_and_grades(site):
    judge = site.judge("binary").start()
    documents = judge.documents()
    judge.press("ArrowRight", "z")
    expect(judge.viewer.locator("img[src$=large]")).to_be_visible()
    judge.press("0", "ArrowRight")
    judge.answer("Cannot judge")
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
    judge.glance()
    judge.viewer.get_by_role("button", name="✓ Relevant").tap()
    judge.button("Close").tap()
    judge.button("Note on picture 1").tap()
    judge.page.get_by_label("Poor quality").tap()
    judge.button("Done").tap()
    touch = judge.page.context.new_cdp_session(judge.page)
    for kind, heights in [("Start", [400]), ("Move", [330]), ("Move", [200]), ("End", [])]:
        points = [{"x": 100, "y": y} for y in heights]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    judge.page.wait_for_function("() => document.querySelector('main').scrollTop > 100")

    assert judge.marks() == {0: "0", 2: "1"}
    judge.expect_save_state("Saved")
    assert judge.stored("Remark", "reasons") == [[["Poor quality"]]]
    assert judge.page.evaluate("document.documentElement.scrollWidth") == CRAMPED["width"]


def test_the_page_loads_under_100_kb_of_javascript(site):
    judge = site.judge("binary")
    replies = []
    judge.page.on("response", lambda reply: replies.append(reply))
    judge.start()
    sizes = [len(reply.body()) for reply in replies if reply.request.resource_type == "script"]
    assert sizes and sum(sizes) < 100_000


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
    latecomer.expect_message("There was nothing to judge")


def test_each_reason_for_having_no_grid_has_its_message(site):
    judge = site.judge("empty")
    judge.open(judge.link).expect_message("Nothing to judge yet")
    progress = {"answered": 0, "left": 0, "disturbing": [], "completion": None}
    judge.page.route("**/api/**/progress*", lambda route: route.fulfill(json=progress))
    for state, message in [
        ("fetching", "still arriving"),
        ("finished", "is finished"),
        ("paused", "is paused"),
        ("unqualified", "ends here"),
        ("complete", "done your share"),
    ]:
        progress["state"] = state
        judge.page.reload()
        judge.expect_message(message)


@pytest.mark.parametrize(("study", "scheme"), [("binary", "light"), ("graded", "dark")])
def test_axe_finds_nothing(site, study, scheme):
    judge = site.judge(study, color_scheme=scheme).start()
    judge.press("0", "ArrowRight", "1", "ArrowRight", "2", "ArrowRight", "x")
    sheets = [("?", "g"), ("g", "r"), ("Escape", "b")] if scheme == "light" else []
    for keys in [(), ("z",), ("z", "?"), *sheets]:
        judge.press(*keys)
        expect(judge.page.locator("dialog[open]")).to_have_count(1 if keys else 0)
        judge.expect_accessible()
