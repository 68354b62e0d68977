"""From `evalsite fetch` to the copies in Chromium, where a hostile page must neither run nor reach out."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.cast import picture
from tests.picture_host import PictureHost
from tests.web_samples import PROSE, hostile, html


def check(page):
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == [], page.url


def poke(page, frame):
    for text in ("Hostile", "away", "script link", "Send"):
        frame.get_by_text(text).last.click()
    frame.locator("img").click()
    page.keyboard.press("Enter")
    assert frame.locator("img").evaluate("image => image.naturalWidth") == 96
    assert frame.title() != "ran"


def test_source_pages_are_archived_and_a_hostile_one_stays_inert(browser, installation):
    with PictureHost() as spy, PictureHost() as site:
        site.files = {"hostile": hostile(spy.base), "good.jpg": picture(1), "other.jpg": picture(2)}
        rows = [
            {"query": "rose", "engine": "one", "image_url": site.url(image), "page_url": site.url(source)}
            for image, source in [("good.jpg", "hostile"), ("other.jpg", "walled")]
        ]
        installation.run("create", "study")
        installation.run("import", "study", installation.write_csv("results.csv", rows))
        said = installation.attempt("fetch", "study", "--source-pages", "--top", "1").stderr
        assert said.splitlines() == ["2 of 2 pictures in the archive.", "1 of 1 page in the archive."]

        installation.serve("--no-worker")
        page = browser.new_page()
        page.goto(installation.owner_link)
        archive = f"{installation.url}/studies/study/results/pages"
        page.goto(archive)
        page.get_by_role("button", name="Archive source pages").click()
        expect(page.get_by_role("heading", name="Pages are arriving: 1 of 2")).to_be_visible()
        assert "1 could not be archived" in installation.attempt("fetch", "study").stderr
        page.get_by_role("link", name="1 could not be archived").click()
        check(page)
        page.get_by_role("link", name="Upload", exact=True).click()
        saved = {"name": "saved.html", "mimeType": "text/html", "buffer": html(PROSE, "Saved")}
        page.get_by_label("The saved page").set_input_files(saved)
        page.get_by_role("button", name="Upload").click()
        expect(page.get_by_text("being archived from your file")).to_be_visible()

        asked, requests = site.requests.total(), []
        page.get_by_role("link", name="</title>").click()
        copy = page.url
        page.on("request", lambda request: requests.append(request.url))
        page.reload()
        poke(page, page.main_frame)
        expect(page.get_by_text("away", exact=True)).to_have_attribute("title", spy.url("link"))
        assert (page.url, requests) == (copy, [copy])
        markup = page.content()

        # In a frame of ours, even one that lacks the sandbox attribute.
        page.goto(archive)
        with page.expect_event("framenavigated", lambda frame: frame.url == copy) as framed:
            page.evaluate(
                "src => document.body.append(Object.assign(document.createElement('iframe'), {src}))", copy
            )
        poke(page, framed.value)
        assert (page.url, framed.value.url) == (archive, copy)

        # And with no policy at all: the markup alone is harmless.
        bare = browser.new_page(bypass_csp=True)
        bare.set_content(markup)
        poke(bare, bare.main_frame)
        check(bare)
        assert not spy.requests and site.requests.total() == asked

        # The spy does hear from the original.
        bare.goto(site.url("hostile"))
        assert {"sheet", "script", "frame"} <= spy.requests.keys()
