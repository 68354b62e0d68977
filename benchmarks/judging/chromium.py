"""The browser, which can reach loopback only."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Page, async_playwright

from benchmarks.judging.client import Client
from benchmarks.judging.contender import Screen
from tests.services import program

WIDTH, HEIGHT = 1440, 900
# Not by intercepting requests in Playwright, which would delay each one and turn off the cache.
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
PATIENCE_MS = 60_000
SETTLE_MS = 2000


@asynccontextmanager
async def new_page(person: Client) -> AsyncIterator[Page]:
    """Signed in, in a browser that has cached nothing."""
    executable = program("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=executable, args=["--disable-background-networking", *LOOPBACK_ONLY]
        )
        context = await browser.new_context(
            base_url=person.origin, viewport={"width": WIDTH, "height": HEIGHT}
        )
        context.set_default_timeout(PATIENCE_MS)
        await context.add_cookies(
            [{"name": name, "value": value, "url": person.origin} for name, value in person.cookies.items()]
        )
        try:
            yield await context.new_page()
        finally:
            await browser.close()


async def open_screen(page: Page, screen: Screen) -> None:
    await page.goto(screen.path)
    await page.wait_for_selector(screen.pictures, state="attached")
    await page.wait_for_timeout(SETTLE_MS)
    if await page.locator("dialog[open]").count():  # the guidelines, on a first visit
        await page.keyboard.press("Escape")
