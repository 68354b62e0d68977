"""Whatever goes wrong, no judgement is lost and none is invented."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.judge_page import PATIENCE
from tests.browser.judging_site import CRAMPED, PER_QUERY, grades, running_site

SAVES = "**/judgements"
FINISH_THEN_OPEN_GUIDELINES = """
    for (const key of "fg") document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}))
"""
LONGER_THAN_A_GLANCE = 700  # milliseconds: a tile that is going to count as seen has by then


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory):
    with running_site(
        browser,
        tmp_path_factory.mktemp("safety"),
        study={"queries": ["rose", "tulip"]},
        roses={"queries": ["rose"]},
    ) as site:
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def cut_off_saves(judge):
    judge.page.route(SAVES, lambda route: route.abort())


def test_a_reload_straight_after_a_click_keeps_marks_direction_and_what_was_seen(site):
    judge = site.judge("study", viewport=CRAMPED).start()
    documents = judge.documents()
    judge.look_at_everything()
    judge.count_unmarked_as(0)
    cut_off_saves(judge)
    judge.click(1)
    judge.page.reload()

    assert judge.wait_for_pictures().marks() == {1: "1"}
    judge.expect_save_state("Not saved")
    judge.page.unroute(SAVES)
    judge.finish_button.click()
    assert judge.recorded() == grades(documents, "0", {1: "1"})


def test_marks_and_a_finish_outlast_a_killed_server(site):
    judge = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    documents = judge.documents()
    judge.click(0, 1)
    judge.expect_save_state("Saved")
    site.installation.kill()
    judge.click(1, 2)
    judge.expect_save_state("Not saved")
    judge.finish()
    tulips = judge.wait_for_pictures().documents()
    judge.click(5)
    judge.finish()
    judge.expect_message("Waiting for the server")
    site.installation.serve()
    judge.come_back_online()

    judge.expect_message("All done")
    assert judge.recorded() == grades(documents, "1", {0: "0", 2: "0"}) | grades(tulips, "1", {5: "0"})


def test_a_finished_grid_that_was_never_sent_is_delivered_on_the_next_visit(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    cut_off_saves(judge)
    judge.click(3)
    judge.finish()
    judge.expect_save_state("Not saved")
    judge.page.close()

    later = judge.another_tab()
    expect(later.query).to_have_text("tulip")
    assert later.recorded() == grades(documents, "1", {3: "0"})
    assert later.page.evaluate("Object.keys(localStorage).filter(key => key.includes('unsent'))") == []


def test_saves_that_the_previous_release_left_behind_are_delivered(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    grid = judge.page.locator("#tiles").get_attribute("data-grid")
    items = judge.page.request.get(f"{site.installation.url}/api/v1/grids/{grid}").json()["items"]
    member = json.loads(judge.page.locator("#setup").text_content())["member"]
    save = {"grid": grid, "revision": 7, "grades": {items[2]["id"]: 0}, "done": False}
    key = f"evalsite/study/{member}/unsent/{grid}/7-old"
    judge.page.evaluate("([key, save]) => localStorage.setItem(key, save)", [key, json.dumps(save)])
    judge.page.reload()

    assert judge.wait_for_pictures().marks() == {2: "0"}
    assert judge.recorded() == {documents[2]: "0"}


def test_all_done_waits_for_marks_that_the_server_refused(site):
    judge = site.judge("roses").start()
    judge.page.route(SAVES, lambda route: route.fulfill(status=400), times=1)
    judge.press("0", "ArrowRight", "ArrowLeft", "1")
    judge.finish()
    judge.expect_message("Some marks are not saved")
    judge.page.reload()
    judge.expect_message("All done")


def test_saves_may_arrive_twice_and_out_of_order(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    sent = []

    def lose_the_first_reply(route):
        sent.append(route.request)
        reply = route.fetch()
        route.abort() if len(sent) == 1 else route.fulfill(response=reply)

    judge.page.route(SAVES, lose_the_first_reply)
    judge.click(0, 1, 0)
    judge.finish()
    judge.expect_save_state("Saved")
    assert sent[0].post_data == sent[1].post_data
    for request in reversed(sent):
        assert judge.page.request.fetch(request).ok

    assert judge.recorded() == grades(documents, "1", {1: "0"})


def test_two_tabs_share_their_marks_and_move_on_together(site):
    first = site.judge("study").start().wait_for_next_grid_to_be_fetched()
    documents = first.documents()
    second = first.another_tab().wait_for_pictures()
    for tab in (first, second):
        cut_off_saves(tab)
    first.click(0, 1)
    expect(second.tiles.nth(1)).to_have_attribute("data-state", "marked")
    second.click(1, 2)
    expect(first.tiles.nth(2)).to_have_attribute("data-state", "marked")
    first.finish()
    first.page.close()
    second.page.unroute(SAVES)
    second.come_back_online()

    expect(second.query).to_have_text("tulip", timeout=PATIENCE)
    assert second.recorded() == grades(documents, "1", {0: "0", 2: "0"})


def test_undo_restores_the_default_that_another_tab_finished_with(site):
    first = site.judge("study").start()
    documents = first.documents()
    second = first.another_tab().wait_for_pictures()
    first.count_unmarked_as(0)
    expect(second.page.locator("#directions input[value='0']")).to_be_checked()
    second.click(0)
    expect(first.tiles.first).to_have_attribute("data-state", "marked")
    first.finish()
    expect(second.query).to_have_text("tulip")
    second.press("u", "u")

    assert second.recorded() == grades(documents, "0", {})


def test_what_unmarked_pictures_count_as_needs_no_storage_and_reaches_another_device(site):
    laptop = site.judge("study")
    laptop.page.add_init_script("Storage.prototype.setItem = () => { throw Error() }")
    documents = laptop.start().documents()
    laptop.click(0)
    laptop.count_unmarked_as(0)
    laptop.expect_save_state("Saved")
    tablet = site.judge("study", same_as=laptop).start()
    expect(tablet.page.locator("#directions input[value='0']")).to_be_checked()
    laptop.click(1)
    laptop.expect_save_state("Saved")
    laptop.start().finish()

    assert laptop.recorded() == grades(documents, "0", {1: "1"})


def test_a_default_never_replaces_a_mark_from_another_device(site):
    laptop = site.judge("study").start()
    documents = laptop.documents()
    tablet = site.judge("study", same_as=laptop).start()
    tablet.click(5)
    tablet.expect_save_state("Saved")
    laptop.click(6)
    laptop.finish()

    assert laptop.recorded() == grades(documents, "1", {5: "0", 6: "0"})


def test_tiles_that_were_jumped_over_get_no_grade(site):
    judge = site.judge("study", viewport=CRAMPED).start().wait_for_next_grid_to_be_fetched()
    documents = judge.documents()
    judge.wait_until_seen(3)
    judge.press("End")
    judge.wait_until_seen(PER_QUERY - 1)
    # Behind the guidelines nothing counts as seen, so the test need not race the page.
    judge.wait_until_finish_is_ready()
    judge.page.evaluate(FINISH_THEN_OPEN_GUIDELINES)
    judge.page.wait_for_timeout(LONGER_THAN_A_GLANCE)
    expect(judge.left_out).to_contain_text("You have not seen 4 pictures")
    expect(judge.tiles.nth(4)).to_be_in_viewport(ratio=0.9)
    judge.button("Finish anyway").dispatch_event("click")

    assert judge.recorded() == dict.fromkeys(documents[:4] + documents[8:], "1")
    judge.press("g")
    judge.finish()
    expect(judge.tiles).to_have_count(4)
    assert sorted(judge.wait_for_pictures().documents()) == sorted(documents[4:8])


def test_nothing_counts_as_seen_in_a_hidden_tab(site):
    judge = site.judge("study")
    judge.page.add_init_script("Object.defineProperty(document, 'hidden', {get: () => !window.shown})")
    judge.start().page.wait_for_timeout(LONGER_THAN_A_GLANCE)
    expect(judge.page.locator(".tile[data-state=unseen]")).to_have_count(PER_QUERY)
    judge.page.evaluate("window.shown = true; document.dispatchEvent(new Event('visibilitychange'))")
    expect(judge.page.locator(".tile[data-state=unseen]")).to_have_count(0)


def test_a_broken_picture_is_retried_and_never_gets_a_default(site):
    judge = site.judge("roses")
    judge.page.route(re.compile(r"/2/(thumbnail|large)"), lambda route: route.abort())
    judge.page.route("**/3/thumbnail", lambda route: route.abort(), times=1)
    judge.start().wait_until_seen(3)
    documents = judge.documents()
    judge.look_at_everything()
    judge.press("ArrowRight", "ArrowRight", "1")
    assert judge.marks() == {}
    judge.finish_button.click()
    expect(judge.left_out).to_contain_text("1 picture did not load")
    judge.button("Finish anyway").click()
    assert judge.recorded() == dict.fromkeys(documents[:2] + documents[3:], "1")

    expect(judge.tiles).to_have_count(1)
    judge.page.route("**/0/thumbnail*", lambda route: route.abort())
    judge.page.reload()
    judge.wait_for_pictures().finish_button.click()
    judge.button("Mark as “cannot judge”").click()
    judge.finish()
    judge.expect_message("All done")
    assert sorted(judge.recorded().values()) == ["1"] * (PER_QUERY - 1) + ["cannot"]


def test_a_held_or_doubled_finish_key_does_not_grade_the_next_grid(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    judge.look_at_everything()
    judge.wait_until_finish_is_ready()
    judge.press("f")
    judge.page.keyboard.down("f")
    expect(judge.query).to_have_text("tulip")
    judge.look_at_everything()
    judge.wait_until_finish_is_ready()
    judge.page.keyboard.down("f")  # a repeat, since the key never came up

    assert judge.recorded() == grades(documents, "1", {})


def test_an_expired_sign_in_keeps_the_marks_and_says_what_to_do(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    judge.wait_for_next_grid_to_be_fetched().page.context.clear_cookies()
    judge.click(4)
    expect(judge.page.get_by_role("alert")).to_contain_text("invitation link", use_inner_text=True)
    judge.finish()
    judge.expect_message("no longer signed in")
    judge.expect_accessible()
    judge.another_tab().wait_for_pictures()
    judge.come_back_online()

    expect(judge.query).to_have_text("tulip", timeout=PATIENCE)
    assert judge.recorded() == grades(documents, "1", {4: "0"})


def test_marks_never_pass_to_the_next_judge_at_the_same_browser(site):
    judge = site.judge("study").start()
    documents = judge.documents()
    other = site.judge("study")
    judge.page.context.new_page().goto(other.link)
    judge.click(4)
    judge.finish()
    judge.expect_message("no longer signed in")
    assert other.exported() == {}

    assert judge.another_tab().wait_for_pictures().recorded() == grades(documents, "1", {4: "0"})


def test_without_storage_it_says_so_and_warns_before_marks_are_lost(site):
    judge = site.judge("study")
    judge.page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    documents = judge.start().documents()
    expect(judge.page.get_by_text("storage is full or turned off")).to_be_visible()
    cut_off_saves(judge)
    judge.click(0)
    with judge.page.expect_event("dialog") as warning:
        judge.page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    judge.page.unroute(SAVES)

    assert judge.recorded() == {documents[0]: "0"}
