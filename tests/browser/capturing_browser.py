"""A researcher's browser. Search pages are played from memory, and every other outside request is aborted."""

import csv
import io
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Error, expect

from tests.browser.judge_page import PATIENCE
from tests.browser.search_pages import CDN, CLOSED
from tests.cast import picture

# Chromium only keeps this true for five seconds after a click, and a busy machine may need longer.
CLICKED = 'Object.defineProperty(navigator, "userActivation", {value: {isActive: %s}, configurable: true})'


class Researcher:
    def __init__(self, browser, installation, console, session):
        self.installation, self.console = installation, console
        self.context = browser.new_context(storage_state=session, viewport={"width": 1100, "height": 800})
        self.context.set_default_timeout(PATIENCE)
        self.context.route(lambda url: not url.startswith(installation.url + "/"), self._answer)
        self.pages, self.faults = {}, []
        self.context.on("weberror", lambda fault: self.faults.append(str(fault.error)))
        self.home = self.context.new_page()

    def _answer(self, route):
        url = route.request.url
        if url in self.pages:
            body, headers = self.pages[url]
            return route.fulfill(body=body, headers={"Content-Type": "text/html; charset=utf-8", **headers})
        made_up = re.fullmatch(r"https://\w+\.example/img/([\w-]+)\.jpg.*", url)
        if not made_up:
            return route.abort()
        # Playwright would otherwise allow any origin.
        allowed = {CDN: "*", CLOSED: CLOSED}.get(f"https://{urlsplit(url).hostname}", "*")
        headers = {"Content-Type": "image/jpeg", "Access-Control-Allow-Origin": allowed}
        return route.fulfill(body=picture(made_up[1]), headers=headers)

    def study(self, slug, *queries, kind="images", depth=100):
        """Makes it, and takes the bookmarklet from its checklist."""
        self.slug = slug
        self.console.run("create", slug, "--kind", kind)
        self.console.python(f"Study.objects.filter(slug={slug!r}).update(depth={depth})")
        if queries:
            rows = [{"query": query} for query in queries]
            self.console.run("import", slug, self.installation.write_csv("queries.csv", rows))
        self.home.goto(f"{self.installation.url}/studies/{slug}/browser/checklist")
        self.bookmarklet = self.home.locator("#bookmarklet").get_attribute("href")

    def visit(self, url, body, headers=None):
        self.pages[url] = body, headers or {}
        page = self.context.new_page()
        page.goto(url, wait_until="domcontentloaded")
        return page

    def click_bookmark(self, page):
        """As the browser's own bar does it, which is not subject to the page's policy."""
        with suppress(Error):  # it reports that no new document came
            self.context.new_cdp_session(page).send("Page.navigate", {"url": self.bookmarklet})

    def hand_over(self, page):
        with page.expect_popup() as opened:
            self.click_bookmark(page)
        return opened.value

    def save(self, receiver):
        receiver.get_by_role("button", name="Save the list").click()
        expect(receiver.get_by_text("1 ranked list")).to_be_visible(timeout=PATIENCE)

    def files_from(self, pages):
        """What the bookmarklet downloads on each page when no tab may open. They all run at once."""
        downloads = {}
        for page in pages:
            page.on("download", lambda download, page=page: downloads.setdefault(page, download))
            page.evaluate(f"window.open = () => null; void {CLICKED % 'true'}")
            self.click_bookmark(page)
        for page in pages:
            if page not in downloads:
                page.wait_for_event("download", timeout=4 * PATIENCE)
        return [Path(downloads[page].path()) for page in pages]

    def results(self, engine=None, *options):
        rows = csv.DictReader(io.StringIO(self.console.run("export", self.slug, "results", *options)))
        return [row for row in rows if engine in (None, row["engine"])]


def ranks(rows):
    """Each stored rank with the number of the made-up result that holds it."""
    return [
        (int(row["rank"]), int(re.search(r"/p(\d+)", row["page_url"] or row["document"])[1])) for row in rows
    ]


def in_order(count):
    return [(n, n) for n in range(1, count + 1)]
