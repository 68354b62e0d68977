"""From a page that Chromium saved as a single file to a capture, by way of the preview."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import saved_pages as made
from tests.cast import picture

ADDRESS = "https://www.google.com/search?q=g%C3%BCl&tbm=isch&start=20"


def saved_as_mhtml(browser, html):
    """Nothing leaves the browser: it is handed the page and its thumbnails, and the rest is aborted."""
    page = browser.new_page()
    answers = {ADDRESS: (html, "text/html")} | {made.small(n): (picture(n), "image/jpeg") for n in range(12)}

    def answer(route):
        body, media_type = answers.get(route.request.url, (None, None))
        route.fulfill(body=body, content_type=media_type) if body else route.abort()

    page.route("**/*", answer)
    page.goto(ADDRESS)
    return page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"]


def test_a_single_file_is_checked_and_imported(browser, installation):
    saved, blocked = installation.folder / "gül.mhtml", installation.folder / "blocked.html"
    saved.write_bytes(saved_as_mhtml(browser, made.google_basic(range(12))).encode())
    blocked.write_text(made.CAPTCHA)
    installation.run("create", "study")
    installation.serve("--no-worker")
    page = browser.new_page(viewport={"width": 640, "height": 800})
    outside = []
    page.route(lambda url: not url.startswith(installation.url), lambda route: outside.append(route.abort()))
    page.goto(installation.owner_link)
    page.goto(f"{installation.url}/studies/study/saved-pages")
    page.get_by_label("Result pages").set_input_files([saved, blocked])
    page.get_by_role("button", name="Upload and check").press("Enter")

    expect(page.get_by_text("This is a block page")).to_be_visible()
    expect(page.get_by_text("ranks 21 to 32")).to_be_visible()
    expect(page.locator(".saved-hits img")).to_have_count(8)
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == []
    page.get_by_role("combobox", name="Engine").fill("Google at home")
    page.keyboard.press("Enter")
    expect(page.get_by_text("“gül” (Google at home)")).to_be_visible()
    page.get_by_role("button", name="Import 1 file").press("Enter")
    expect(page.get_by_text("1 ranked list, 12 results")).to_be_visible()

    rows = installation.export("study", "results")
    assert [(row["rank"], row["title"], row["thumbnail_url"]) for row in rows] == [
        (str(21 + n), made.title(n), made.inline(n)) for n in range(12)
    ]
    assert outside == []
