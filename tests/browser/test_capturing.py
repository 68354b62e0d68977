"""From the starter button, through trying an engine, to a failure and its retry, with axe on every page."""

from playwright.sync_api import expect

from tests.browser.test_agreement import check
from tests.cast import picture
from tests.installation import Installation
from tests.judging.capturing.echoing_host import EchoingHost
from tests.search_plays import KEY


def test_capturing_in_the_browser(browser, tmp_path, request):
    with EchoingHost(picture, results=2) as host:
        addresses = {f"EVALSITE_{name}_ADDRESS": host.base for name in ("COMMONS", "OPENVERSE")}
        installation = Installation(tmp_path, **addresses)
        request.addfinalizer(installation.close)
        installation.serve()
        host.held = {"sunflower"}
        page = browser.new_page(viewport={"width": 640, "height": 800})
        page.set_default_timeout(60_000)
        asked = set()
        page.on("request", lambda sent: asked.add(sent.url))

        def shown(words):
            expect(page.get_by_text(words).first).to_be_visible(timeout=60_000)

        page.goto(installation.owner_link)
        page.get_by_role("button", name="Create the starter study").press("Enter")
        shown("12 of 36 lists captured")
        check(page)
        host.release.set()
        shown("36 of 36 lists captured")

        page.get_by_role("link", name="All engines and runs").click()
        check(page)
        page.get_by_role("link", name="SerpApi").click()
        page.get_by_label("Address").fill(host.base)
        page.get_by_label("Key", exact=True).fill(KEY)
        page.get_by_label("Query").fill("poppy")
        page.get_by_label("Query").press("Enter")
        expect(page.locator("#trial img")).to_have_count(2, timeout=60_000)
        check(page)
        page.get_by_label("Key", exact=True).fill("a-mistyped-key")
        page.get_by_role("button", name="Try it").click()
        expect(page.locator("#trial .error")).to_be_visible(timeout=60_000)
        page.get_by_role("button", name="Connect").click()

        page.get_by_role("button", name="Capture what is missing (18 lists)").click()
        shown("0 of 18 lists captured, 1 failed, 17 not asked")
        run = page.url
        page.get_by_role("link", name="Settings of SerpApi").click()
        expect(page.get_by_label("Key", exact=True)).to_have_value("")
        page.get_by_label("Key", exact=True).fill(KEY)
        page.get_by_role("button", name="Save").click()
        page.goto(run)
        page.get_by_role("button", name="Try the failed again").click()
        shown("18 of 18 lists captured")
        page.locator(".captures a").first.click()
        expect(page.locator(".hits li")).to_have_count(2)
        check(page)
        page.get_by_role("link", name="Its history for this query").click()
        expect(page.locator(".captures tbody tr")).to_contain_text(["Current", "Failed"])
        check(page)
    assert all(url.startswith(installation.url) for url in asked)
    assert KEY not in installation.log()
