"""A graded study of web results, from capture to figures, and what protects the judging of text."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.judge_page import PATIENCE
from tests.browser.judging_site import running_site
from tests.browser.web_site import (
    Web,
    cards,
    grade_page,
    grade_snippets,
    page_on_show,
    snippet,
    start_new_question,
)
from tests.cast import picture
from tests.installation import wait_until


def graded(entries):
    return {entry[:-1]: None if entry[-1] == "-" else int(entry[-1]) for entry in entries.split()}


PAGES = graded("a3 b2 c0 d1 e3 f0 g2 h1 i3 j0 k2 x3 y1")
# By engine and query: each page in rank order, with what its snippet deserves, or “-” for no snippet.
LISTS = {
    "north": {"heron": graded("a2 b2 dead2 c0 d- e1 f0 g1 h0 i2 k2"), "stork": graded("x2 y0")},
    "south": {"heron": graded("c2 a2 f0 b0 j1 d1 i2 e- g1 h0"), "stork": graded("y1")},
}
SNIPPET_GAINS = {None: 0, 0: 0, 1: 0.5, 2: 1}
PAGE_GAINS = {None: 0, 0: 0, 1: 0.25, 2: 0.5, 3: 1}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def web():
    with Web(PAGES, LISTS) as running:
        yield running


@pytest.fixture(scope="module")
def shared_site(browser, tmp_path_factory, web):
    with running_site(browser, tmp_path_factory.mktemp("web")) as site:
        site.console.run("create", "short", "--kind=documents", "--scale=graded", "--overlap=40")
        site.add_rows("short", rows(web, "abc"))
        site.console.run("fetch", "short")
        yield site


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.send_judges_home()


def rows(web, names):
    return [
        {"query": "heron", "engine": "one", "page_url": web.url(name), "title": "<b>A", "snippet": snippet(2)}
        for name in names
    ]


def arrive(site, study, **device):
    judge = site.judge(study, **device)
    judge.page.goto(judge.link)
    judge.page.get_by_role("button", name="Go to the").click()
    return judge


def recorded(judge, question):
    judge.expect_save_state("Saved")
    return judge.site.console.python(f"""
        own = Judgement.objects.filter(member__name={judge.name!r}, question__key={question!r})
        result = list(own.exclude(answer=None).order_by("id").values_list("answer", flat=True))
    """)


def expected_gains(gain_of):
    return {
        (engine, f"Gain@{depth}"): pytest.approx(
            sum(gain_of(*entry) for listed in lists.values() for entry in list(listed.items())[:depth])
            / (depth * len(lists))
        )
        for engine, lists in LISTS.items()
        for depth in (5, 10)
    }


def test_a_whole_graded_web_study(site, web):
    run = site.console.run
    run("create", "birds", "--kind=documents", "--scale=graded")
    site.add_rows("birds", [{"query": "heron"}, {"query": "stork"}])
    for engine in LISTS:
        address = f"--set=address={web.url(engine)}"
        run("engine", "add", "birds", engine, "--service=searxng", "--set=kind=documents", address)
    run("capture", "birds")

    def statuses():
        return sorted(row["status"] for row in site.export("birds", "documents"))

    wait_until(lambda: "pending" not in statuses(), what="the worker to archive the pages")
    assert statuses() == ["failed", *["ok"] * 12]

    judge, requests = arrive(site, "birds"), []
    judge.page.on("request", lambda request: requests.append(request.url))
    expect(judge.page.locator("#asking")).to_contain_text("Snippets")
    expect(cards(judge)).to_have_count(13)  # of 20: five read the same in both lists, and two are missing
    judge.expect_accessible()
    grade_snippets(judge)
    expect(judge.query).to_have_text("stork")
    assert not [url for url in requests if url.endswith("/copy")]
    grade_snippets(judge)

    start_new_question(judge, "the pages")
    assert page_on_show(judge).evaluate("document.images[0].naturalWidth") == 400
    judge.expect_accessible()
    for done in range(12):
        expect(judge.page.locator("#viewer-answer")).to_have_text("No grade")
        expect(judge.query).to_have_text("heron" if done < 10 else "stork")
        grade_page(judge)
    judge.expect_message("All done")
    assert all(url.startswith((site.installation.url, "data:")) for url in requests)
    assert "A script ran" not in judge.page.title()

    def report(question):
        measures = "--measure=Gain@5,Gain@10"
        found = json.loads(run("report", "birds", "--question", question, measures, "--format=json"))
        return {(row["engine"], row["measure"]): row for row in found}

    snippets, pages = report("snippet"), report("relevance")
    assert {key: row["value"] for key, row in snippets.items()} == expected_gains(
        lambda name, grade: SNIPPET_GAINS[grade]
    )
    assert {key: row["value"] for key, row in pages.items()} == expected_gains(
        lambda name, grade: PAGE_GAINS[PAGES.get(name)]
    )
    assert not any(row["provisional"] for row in snippets.values())
    # The dead page is unknown, not irrelevant.
    assert {engine for (engine, _), row in pages.items() if row["provisional"]} == {"north"}
    assert site.console.python("result = Judgement.objects.filter(unblinded=True).count()") == 0


def test_unmarked_snippets_get_no_grade_and_come_again_and_lock_once_the_pages_begin(site):
    judge = arrive(site, "short", **PHONE)
    expect(cards(judge).first).to_contain_text("<b>A")
    judge.glance()
    cards(judge).nth(0).locator(".text").tap()
    cards(judge).nth(1).get_by_role("button", name="Seems irrelevant").tap()
    judge.finish_button.tap()
    expect(judge.left_out).to_contain_text("You have not graded 2 snippets yet")
    judge.button("Finish anyway").tap()
    expect(cards(judge)).to_have_count(2)
    assert recorded(judge, "snippet") == [0]
    judge.press("1", "u", "2", "x")
    judge.finish_button.tap()
    expect(judge.page.locator("#new-question")).to_be_visible(timeout=PATIENCE)
    judge.press("3", "Enter", "u")
    expect(judge.page.get_by_text("This grid can no longer be changed")).to_be_visible()
    judge.press("0")
    assert (recorded(judge, "snippet"), recorded(judge, "relevance")) == ([0, 2, -128], [])


def test_keys_work_inside_a_page_and_one_that_did_not_load_gets_no_grade(site):
    judge = arrive(site, "short")
    judge.page.route("**/1/copy", lambda route: route.fulfill(status=502, body="<h1>Bad gateway"))
    grade_snippets(judge)
    start_new_question(judge, "the pages")
    frame = page_on_show(judge)
    policy = judge.page.request.get(frame.url).headers["content-security-policy"]
    assert policy.startswith("sandbox allow-same-origin; default-src 'none';")
    frame.get_by_text("another page").click()
    heights = []
    for key in ("ArrowDown", "Space", "End", "Home"):
        judge.press(key)
        heights.append(frame.evaluate("scrollY"))
    assert heights[3] == 0 < heights[0] < heights[1] < heights[2]
    judge.press("3")
    expect(judge.page.get_by_text("This page did not load")).to_be_visible()
    judge.press("2", "f")
    expect(judge.left_out).to_contain_text("You have not graded 1 page yet. 1 page did not load.")
    assert recorded(judge, "relevance") == [3]
    judge.page.unroute("**/1/copy")
    judge.press("ArrowLeft")
    page_on_show(judge).get_by_role("heading").click()
    judge.press("n", "h", "Enter", "1")
    expect(judge.page.locator("#viewer-place")).to_have_text("3 of 3")
    page_on_show(judge)
    judge.button("Finish anyway").click()
    expect(judge.page.locator("#viewer-place")).to_have_text("1 of 1")
    assert recorded(judge, "relevance") == [3, 1]
    assert judge.stored("Remark", "note") == [["h"]]


def test_the_screen_of_an_image_study_leads_on_to_its_pictures(site, web):
    site.add_study("images", ["heron"])
    site.console.python("""
        from judging.studies import ask_screen
        ask_screen(Study.objects.get(slug="images"))
    """)
    table = site.installation.write_csv("screen.csv", [row | {"engine": "web"} for row in rows(web, "a")])
    site.console.run("import", "images", table, "--question=screen")
    site.console.run("fetch", "images")
    judge = arrive(site, "images")
    expect(judge.page.locator("#asking")).to_contain_text("Meaning of the query")
    page_on_show(judge)
    judge.answer("About it")
    start_new_question(judge, "the pictures")
    judge.finish()
    judge.expect_message("All done")
    assert (recorded(judge, "screen"), recorded(judge, "relevance")) == ([1], [1] * 12)


def test_a_grid_can_mix_pictures_and_pages(site, web):
    site.console.run("create", "mixed", "--kind=documents")
    (site.installation.folder / "marsh.jpg").write_bytes(picture(2))
    site.add_rows("mixed", [{"query": "heron", "engine": "pictures", "image_url": "marsh.jpg"}])
    site.add_rows("mixed", [{"query": "heron", "engine": "web", "page_url": web.url("a")}])
    site.console.run("fetch", "mixed")
    judge = arrive(site, "mixed")
    for place in (1, 2):
        expect(judge.page.locator("#viewer-place")).to_have_text(f"{place} of 2")
        expect(judge.viewer.get_by_role("button", name="✓ Relevant")).to_be_enabled()
        judge.press(str(judge.viewer.locator("iframe").count()))
    judge.expect_message("All done")
    assert judge.exported() == {"marsh.jpg": "0", web.url("a"): "1"}
