"""The real javascript: URL, from the checklist to the stored ranks."""

import csv
import io
import json
from base64 import b64decode

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

from engines.saved import read_saved
from tests.browser import search_pages as made_up
from tests.browser.capturing_browser import CLICKED, Researcher, in_order, ranks
from tests.browser.judge_page import PATIENCE
from tests.browser.judging_console import Console
from tests.browser.test_invitations import check
from tests.cast import picture
from tests.installation import Installation
from tests.real_data import real_data

SEARCHES = {
    "google-images": "https://www.google.com/search?tbm=isch",
    "google-web": "https://www.google.com/search?hl=en",
    "bing-images": "https://www.bing.com/images/search?form=1",
    "bing-web": "https://www.bing.com/search?form=1",
    "yandex-images": "https://yandex.ru/images/search?lr=1",
}
STRICT = "default-src 'none'; img-src https:; style-src 'unsafe-inline'; require-trusted-types-for 'script'"
# Quicker than aborting each of a real page's hundreds of requests.
OFFLINE = {"Content-Security-Policy": "default-src 'unsafe-inline' data:"}
# Nothing more will load on a saved page, so the bookmarklet's waits may pass quickly.
HURRY = """{
  const [now, later] = [performance.now.bind(performance), setTimeout];
  performance.now = () => now() * 20;
  setTimeout = (action, ms, ...more) => later(action, ms / 20, ...more);
}"""
SMALL = made_up.right_to_left(6)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("bookmarklet"))
    try:
        installation.serve("--no-worker")  # which would fetch the results' addresses
        console = Console(installation)
        page = browser.new_page()
        page.goto(installation.owner_link)
        yield installation, console, page.context.storage_state()
        console.close()
    finally:
        installation.close()


@pytest.fixture
def researcher(browser, site):
    researcher = Researcher(browser, *site)
    yield researcher
    researcher.context.close()


def shows(row, name):
    pixels = Image.open(io.BytesIO(b64decode(row["thumbnail_url"].partition("base64,")[2])))
    expected = Image.open(io.BytesIO(picture(name)))
    difference = ImageChops.difference(pixels.resize(expected.size), expected)
    return max(ImageStat.Stat(difference).mean) < 4


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE)


def test_a_shop_from_the_checklist_to_the_next_query(researcher):
    researcher.study("shop", "Chairs & stools", "lamps", depth=30)
    home, url = researcher.home, "https://shop.example/find/Chairs%20%26%20stools"
    researcher.pages[url] = made_up.shop("typed since"), {}
    researcher.pages["https://shop.example/find/lamps"] = SMALL, {}
    home.get_by_label("its name").fill("The shop")
    home.get_by_label("Its search address").fill("https://shop.example/find/{query}")
    home.get_by_role("button", name="Use this site").click()
    sees(home, "0 of 2 captured")
    check(home)
    with researcher.context.expect_page() as opened:
        home.get_by_role("link", name="Open the search").click()
    shop = opened.value
    shop.wait_for_url(url)
    shop.evaluate("scrollTo({top: 300, behavior: 'instant'})")
    receiver = researcher.hand_over(shop)
    expect(receiver.get_by_label("Query")).to_have_value("Chairs & stools", timeout=PATIENCE)
    expect(receiver.locator("#engine")).to_have_value("The shop")
    assert shop.evaluate("scrollY") == 300
    assert receiver.locator("#check img:not([src^='data:'])").count() == 0
    check(receiver)
    assert researcher.results() == []
    assert (
        researcher.console.python("result = RankingView.objects.filter(query__study__slug='shop').count()")
        == 0
    )

    researcher.save(receiver)
    rows = researcher.results("The shop")
    assert ranks(rows) == in_order(30)
    assert [row["title"] for row in rows] == [f"Chair <b>{n}" for n in range(1, 31)]
    assert [row["page_url"] for row in rows] == [f"https://shop.example/item/p{n}" for n in range(1, 31)]
    for n, row in enumerate(rows, 1):
        assert n == 6 or row["image_url"].endswith(f"/p{n}.jpg")
        assert n in (5, 6, 8) or shows(row, f"p{n}"), n
    assert (rows[5]["image_url"], rows[5]["thumbnail_url"]) == ("", "")
    assert rows[7]["thumbnail_url"] == f"{made_up.CLOSED}/img/p8.jpg"
    sees(home, "✓ 30 results")

    with receiver.expect_event("close"):
        receiver.get_by_role("link", name="Open the search").click(no_wait_after=True)
    shop.wait_for_url("https://shop.example/find/lamps")
    assert researcher.faults == []


def test_layouts_keep_their_visual_order_through_a_downloaded_file(researcher):
    researcher.study("layouts", depth=36)
    layouts = {
        "https://masonry.example/?q=rose": (made_up.masonry(50), "masonry.example"),
        "https://cards.example/?q=rose": (made_up.cards(38), "cards.example"),
        "https://arabic.example/?q=rose": (made_up.right_to_left(38), "arabic.example"),
        "https://virtual.example/?q=rose": (made_up.virtualised(made_up.tile(999)), "virtual.example"),
        "https://endless.example/?q=rose": (made_up.endless(), "endless.example"),
        "https://www.google.com/search?udm=2&q=rose": (made_up.google_images("rose", 39), "Google Images"),
        "https://www.bing.com/images/search?q=rose": (made_up.bing_images(38), "Bing Images"),
        "https://www.bing.com/images/search?q=iris": (
            made_up.virtualised(made_up.bing_tile(999)),
            "Bing Images",
        ),
        "https://yandex.com/images/search?text=rose": (made_up.yandex_images(40, 30), "Yandex Images"),
    }
    files = researcher.files_from([researcher.visit(url, body) for url, (body, _) in layouts.items()])
    researcher.console.run("import", "layouts", *files)
    stored = researcher.results()
    for url, (_, engine) in layouts.items():
        rows = [row for row in stored if (row["engine"], row["query"]) == (engine, url[-4:])]
        assert ranks(rows) == in_order(36), url
        assert all(shows(row, f"p{n}") for n, row in enumerate(rows, 1)), url
    assert [secret for file in files for secret in made_up.PRIVATE if secret in file.read_text()] == []
    assert researcher.faults == []


def test_web_results_for_a_study_of_documents(researcher):
    researcher.study("web", kind="documents", depth=7)
    blocks = {
        "https://www.google.com/search?q=rose": made_up.google_block,
        "https://www.bing.com/search?q=rose": made_up.bing_block,
        "https://wiki.example/?q=rose": made_up.plain_block,
    }
    pages = [researcher.visit(url, made_up.web_results(block, 9)) for url, block in blocks.items()]
    researcher.console.run("import", "web", *researcher.files_from(pages))
    for engine in ("Google", "Bing", "wiki.example"):
        rows = researcher.results(engine)
        assert ranks(rows) == in_order(7), engine
        assert [(row["title"], row["snippet"]) for row in rows] == [
            (f"Page {n}", f"About {n}") for n in range(1, 8)
        ]


def test_web_results_for_the_ambiguity_screen(researcher):
    researcher.study("screen", "Rose", depth=6)
    researcher.home.get_by_role("link", name="Bing (ambiguity screen)").click()
    url = researcher.home.get_by_role("link", name="Open the search").get_attribute("href")
    researcher.save(researcher.hand_over(researcher.visit(url, made_up.web_results(made_up.bing_block, 9))))
    assert ranks(researcher.results("Bing", "--question", "screen")) == in_order(6)
    assert researcher.results() == []


def test_a_strict_page_and_a_click_that_has_expired(researcher):
    researcher.study("strict", "rose", depth=6)
    page = researcher.visit("https://strict.example/?q=rose", SMALL, {"Content-Security-Policy": STRICT})
    page.evaluate(f"{{const own = open; open = () => (open = own, null)}}; void {CLICKED % 'false'}")
    researcher.click_bookmark(page)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Send to Evalsite").click()
    researcher.save(opened.value)
    assert ranks(researcher.results()) == in_order(6)
    assert researcher.faults == []


def test_a_page_that_cuts_off_other_tabs_gives_a_file(researcher):
    researcher.study("cut", "rose", depth=6)
    page = researcher.visit(
        "https://cut.example/?q=rose", SMALL, {"Cross-Origin-Opener-Policy": "same-origin"}
    )
    with page.expect_download() as download, researcher.context.expect_page() as opened:
        researcher.click_bookmark(page)
    sees(page, f"downloaded as {download.value.suggested_filename}")
    opened.value.get_by_label("Choose that file").set_input_files(download.value.path())
    researcher.save(opened.value)
    assert ranks(researcher.results()) == in_order(6)


def test_signing_in_first_loses_nothing(researcher):
    researcher.study("late", "rose", depth=6)
    cookies = researcher.context.cookies()
    researcher.context.clear_cookies()
    page = researcher.visit("https://late.example/?q=rose", SMALL)
    with page.expect_download():
        researcher.click_bookmark(page)
    researcher.context.add_cookies(cookies)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Send again").click()
    researcher.save(opened.value)
    assert ranks(researcher.results()) == in_order(6)


def test_results_in_another_sites_name_are_ignored(researcher):
    researcher.study("forged", "rose")
    page = researcher.visit("https://stranger.example/", "<p>Hello")
    message = {"evalsiteSnapshot": json.dumps({"url": "https://www.google.com/search?q=rose"})}
    address = f"{researcher.installation.url}/studies/forged/browser/receive#from=https://stranger.example"
    send = "([address, message]) => { onmessage = (e) => e.source.postMessage(message, '*'); open(address) }"
    with page.expect_popup() as opened:
        page.evaluate(send, [address, message])
    sees(opened.value, "in another site’s name")
    assert opened.value.locator("#check *").count() == 0


@pytest.mark.parametrize("kind", ["images", "web"])
def test_real_pages_give_the_manifests_count_and_first_result(researcher, kind):
    folder = real_data("engines")
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as file:
        manifest = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    samples = [row for row in manifest if row["file"].endswith(".html") and f"-{kind}/" in row["file"]]
    researcher.study(f"real-{kind}", kind={"web": "documents"}.get(kind, kind))
    researcher.context.add_init_script(HURRY)
    pages = [
        researcher.visit(
            f"{SEARCHES[row['file'].split('/')[0]]}&n={n}", (folder / row["file"]).read_bytes(), OFFLINE
        )
        for n, row in enumerate(samples)
    ]
    for row, file in zip(samples, researcher.files_from(pages), strict=True):
        if row["notes"] == "block page":
            with pytest.raises(AssertionError, match="This is a block page"):
                researcher.console.run("import", researcher.slug, file)
            continue
        researcher.console.run("import", researcher.slug, file, "--query", row["file"])
    stored = researcher.results()
    for row in samples:
        rows = [each for each in stored if each["query"] == row["file"] and each["rank"]]
        assert len(rows) == int(row["organic_results"]), row["file"]
        if rows:
            saved = read_saved((folder / row["file"]).read_bytes()).hits
            assert [(each["title"], each["page_url"]) for each in rows] == [
                (h.title, h.page_url) for h in saved
            ]
            assert row["first_result_url"] in (rows[0]["document"], rows[0]["page_url"]), row["file"]
            first = {"p15": 451, "p16": 481}.get(row["file"][-8:-5], 1)
            assert [int(each["rank"]) for each in rows] == list(range(first, first + len(rows)))
