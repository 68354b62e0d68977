"""The judge's screen, as a person uses it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE = 20_000  # milliseconds; longer than the page's longest pause between retries


class JudgePage:
    def __init__(self, page):
        self.page = page
        self.tiles = page.locator("#tiles .tile")
        self.query = page.locator("#query")
        self.viewer = page.locator("#viewer")
        self.left_out = page.locator("#left-out")
        self.finish_button = page.locator("#finish")
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(error))

    def open(self, link):
        """A first visit, on which the guidelines come first."""
        self.page.goto(link)
        self.button("Go to the pictures").click()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def glance(self):
        """The page ignores marks for a moment after something new appears."""
        self.page.locator("body:not([data-fresh])").wait_for(state="attached")

    def answer(self, name):
        """With a button of the viewer."""
        self.glance()
        self.viewer.get_by_role("button", name=name).click()

    def press(self, *keys):
        for key in keys:
            self.glance()
            self.page.keyboard.press(key)

    def wait_for_pictures(self):
        expect(self.tiles.first).to_be_visible(timeout=PATIENCE)
        expect(self.page.locator(".tile[data-picture=loading]")).to_have_count(0, timeout=PATIENCE)
        return self

    def click(self, *positions):
        self.glance()
        for position in positions:
            self.tiles.nth(position).locator(".face").click()

    def count_unmarked_as(self, grade):
        if self.page.locator("#direction").is_visible():
            self.page.locator(f"#directions input[value='{grade}']").check()
        else:
            self.page.locator("#default-grade").select_option(str(grade))

    def marks(self):
        """The explicit marks by position, written as the export writes them."""
        marked = (
            "tiles => tiles.filter(tile => tile.dataset.state == 'marked').map(tile => ({...tile.dataset}))"
        )
        return {int(tile["position"]): tile["answer"] for tile in self.tiles.evaluate_all(marked)}

    def wait_until_seen(self, position):
        expect(self.tiles.nth(position)).not_to_have_attribute("data-state", "unseen", timeout=PATIENCE)

    def look_at_everything(self):
        self.wait_for_pictures()
        unseen = self.page.locator(".tile[data-state=unseen][data-picture=loaded]")
        while positions := unseen.evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.position))"):
            self.tiles.nth(positions[0]).evaluate("tile => tile.scrollIntoView()")
            self.wait_until_seen(positions[0])

    def wait_until_finish_is_ready(self):
        expect(self.finish_button).to_be_enabled(timeout=PATIENCE)

    def finish(self):
        """Look through the grid and finish it."""
        self.look_at_everything()
        grid = self.page.locator("#tiles").get_attribute("data-grid")
        self.finish_button.click()
        expect(self.page.locator("#tiles")).not_to_have_attribute("data-grid", grid)

    def drag(self, start, end):
        self.glance()
        self.tiles.nth(start).locator("img").hover()
        self.page.mouse.down()
        self.tiles.nth(end).locator("img").hover()
        self.page.mouse.up()

    def shift_click(self, position):
        self.tiles.nth(position).locator(".face").click(modifiers=["Shift"])

    def expect_accessible(self):
        findings = Axe().run(self.page, options={"resultTypes": ["violations"]}).response["violations"]
        assert [(finding["id"], finding["nodes"][0]["html"]) for finding in findings] == []

    def come_back_online(self):
        """Ends the pause before the page's next try."""
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def expect_save_state(self, text):
        expect(self.page.locator("#save-state")).to_have_text(text, timeout=PATIENCE)

    def expect_message(self, heading):
        """What it says when there is no grid."""
        expect(self.page.get_by_role("heading", name=heading)).to_be_visible(timeout=PATIENCE)
