"""From one grid to the next, and back to earlier ones."""

import time
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.browser.judging_site import PER_QUERY, grades, running_site

NEXT = "**/grids/next*"
SHIFTABLE_CLOCK = "{const now = Date.now; window.shift = 0; Date.now = () => now() + window.shift}"


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("onward"),
        study={"queries": ["rose", "tulip"]},
        graded={"queries": ["rose"], "scale": "graded"},
        rescaled={"queries": ["rose", "tulip"]},
        closing={"queries": ["rose", "tulip"]},
    ) as site:
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def with_a_clock(judge):
    judge.page.add_init_script(SHIFTABLE_CLOCK)
    return judge


def let_pass(judge, seconds):
    judge.page.evaluate(f"window.shift += {seconds * 1000}")


def minutes_of_lease(judge):
    ends = [datetime.fromisoformat(end).timestamp() for (end,) in judge.stored("Grid", "leased_until")]
    return [round((end - time.time()) / 60) for end in ends]


def test_the_next_grid_comes_without_the_server_and_with_nothing_seen(site):
    judge = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    roses = judge.documents()
    judge.look_at_everything()
    judge.wait_until_finish_is_ready()
    assert minutes_of_lease(judge) == [30, 2]
    held = []
    judge.page.route("**/api/**", lambda route: held.append(route))
    in_the_same_instant = """() => {
        const finish = () => new KeyboardEvent("keydown", {key: "f", bubbles: true})
        for (const press of [finish(), finish()]) document.body.dispatchEvent(press)
        return document.querySelectorAll(".tile[data-state=unseen][data-picture=loaded]").length
    }"""
    assert judge.page.evaluate(in_the_same_instant) == PER_QUERY
    expect(judge.query).to_have_text("tulip")
    judge.expect_save_state("Saving…")
    judge.page.unroute("**/api/**")

    assert judge.recorded() == grades(roses, "1", {})
    assert minutes_of_lease(judge) == [30, 30]
    expect(judge.page.locator("#progress-text")).to_have_text("12 judged · 12 left")


def test_a_grid_fetched_ahead_is_renewed_and_is_not_used_once_it_is_old(site):
    judge = with_a_clock(site.judge("study")).start().wait_for_next_grid_to_be_fetched()
    with judge.page.expect_request_finished(lambda request: "ahead=1" in request.url):
        let_pass(judge, 46)
    judge.page.route(NEXT, lambda route: route.abort())
    let_pass(judge, 91)
    judge.finish()
    judge.expect_message("Waiting for the server")


def test_time_counts_while_in_use_and_outlasts_a_reload(site):
    judge = with_a_clock(site.judge("study")).start()
    sent = []
    judge.page.on("request", lambda request: request.method == "PUT" and sent.append(request.post_data_json))
    for seconds in (50, 600, 50):
        let_pass(judge, seconds)
        judge.press("ArrowRight")
    judge.page.reload()
    judge.wait_for_pictures().click(0)
    judge.expect_save_state("Saved")

    assert 100 <= sent[-1]["seconds"] < 600


def test_undo_goes_back_through_the_finished_grid_as_if_before_finish(site):
    judge = site.judge("study").start()
    roses = judge.documents()
    judge.click(1)
    judge.press("m")
    judge.click(2, 2)
    judge.finish()
    judge.wait_for_pictures().click(7)
    judge.press("u", "u")
    expect(judge.query).to_have_text("rose")
    judge.press("u")
    assert judge.recorded() == grades(roses, "0", {2: "1"})
    judge.press("Shift+U")
    assert judge.recorded() == grades(roses, "0", {})
    judge.press("u", "u")
    assert judge.recorded() == grades(roses, "0", {})
    judge.press("u")
    expect(judge.page.locator("#toast")).to_contain_text("would regrade every unmarked picture")
    assert judge.recorded() == grades(roses, "0", {})
    judge.expect_accessible()
    judge.press("f")

    expect(judge.query).to_have_text("tulip")
    expect(judge.tiles.nth(7).locator(".face")).to_be_focused()
    judge.press("Shift+U")
    assert judge.marks() == {7: "1"}


def test_an_earlier_grid_gives_no_default_and_a_click_flips(site):
    judge = site.judge("study")
    judge.page.route("**/5/thumbnail*", lambda route: route.abort())
    roses = judge.start().documents()
    judge.click(1)
    judge.look_at_everything()
    judge.finish_button.click()
    judge.wait_for_next_grid_to_be_fetched().button("Finish anyway").click()
    judge.expect_save_state("Saved")
    judge.page.route("**/*ahead=1*", lambda route: route.abort())
    judge.page.unroute("**/5/thumbnail*")
    judge.page.reload()
    judge.button("My grids").click()
    judge.page.get_by_role("button", name="rose 11 of 12 pictures").click()
    expect(judge.query).to_have_text("rose")
    judge.wait_for_pictures().click(1, 2, 3, 3)
    expect(judge.tiles.nth(5)).to_contain_text("No grade")
    judge.button("Return").click()

    expect(judge.query).to_have_text("tulip")
    expected = grades(roses, "1", {2: "0"})
    del expected[roses[5]]
    assert judge.recorded() == expected


def test_the_last_grid_can_be_changed_until_judging_is_finished(site):
    judge = site.judge("graded").start()
    roses = judge.documents()
    judge.click(0)
    judge.finish()
    judge.expect_message("All done")
    judge.press("u")
    judge.wait_for_pictures().click(1, 0)
    judge.answer("Partly relevant")
    judge.press("z", "f")
    judge.expect_message("All done")
    site.console.python("Study.objects.filter(slug='graded').update(finished=True)")
    judge.press("u")
    expect(judge.page.get_by_text("This grid can no longer be changed")).to_be_visible()
    judge.press("1", "u")

    assert judge.recorded() == grades(roses, "3", {0: "2", 1: "0"})


def test_redo_does_not_regrade_a_finished_grid(site):
    judge = site.judge("study").start()
    roses = judge.documents()
    judge.press("m", "u")
    judge.finish()
    judge.wait_for_pictures().press("u", "Shift+U")

    expect(judge.page.locator("#toast")).to_contain_text("would regrade every unmarked picture")
    assert judge.recorded() == grades(roses, "1", {})


def test_a_new_scale_replaces_the_open_grid_and_the_one_fetched_ahead(site):
    judge = site.judge("rescaled").start().wait_for_next_grid_to_be_fetched()
    judge.click(0)
    judge.expect_save_state("Saved")
    site.console.run("scale", "rescaled", "--to", "graded", "--map", "1=3")
    judge.click(1)
    judge.expect_message("The scale has changed")
    judge.expect_accessible()
    judge.button("Go on").click()
    for _ in range(2):
        expect(judge.page.locator("#default-grade")).to_have_value("3")
        judge.finish()

    judge.expect_message("All done")
    assert sorted(judge.recorded().values()) == ["0"] + ["3"] * (2 * PER_QUERY - 1)


def test_a_paused_judge_is_told_and_may_finish_only_the_open_grid(site):
    judge = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    site.console.python(f"Member.objects.filter(name={judge.name!r}).update(counted=False)")
    judge.click(0)
    expect(judge.page.get_by_role("alert")).to_contain_text("judging is paused", use_inner_text=True)
    judge.page.route(NEXT, lambda route: route.abort())
    judge.finish()
    judge.expect_message("Waiting for the server")
    judge.page.unroute(NEXT)
    judge.come_back_online()

    judge.expect_message("Your judging is paused")
    assert judge.stored("Grid", "finished_at")[0] != [None]


def test_a_grid_fetched_ahead_is_taken_back_when_the_study_turns_out_to_be_finished(site):
    judge = site.judge("closing").start().wait_for_next_grid_to_be_fetched()
    roses = judge.documents()
    judge.look_at_everything()
    site.console.python("Study.objects.filter(slug='closing').update(finished=True)")
    judge.finish()

    judge.expect_message("This study is finished")
    assert judge.recorded() == grades(roses, "1", {})
