"""From the press of the finishing key to the paint of the next grid."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import JSHandle, Page

from benchmarks.judging.chromium import HEIGHT, PATIENCE_MS, new_page, open_screen
from benchmarks.judging.contender import Study, Void
from benchmarks.judging.material import GRID_SIZE

PROBE = Path(__file__).with_name("probe.js")
WARM_UP_GRIDS = 1
LOOK_SECONDS = 0.6  # at each screenful; Evalsite counts a tile as seen after 0.4
LEAST_SECONDS = 3  # on each grid
REST_SECONDS = 0.5


@dataclass(frozen=True)
class Turn:
    milliseconds: float
    pictures: int


async def turns(study: Study, count: int) -> list[Turn]:
    measured, marks = [], []
    async with new_page(study.judges[0]) as page:
        await open_screen(page, study.screen)
        probe = await page.evaluate_handle(PROBE.read_text(), study.screen.pictures)
        for _ in range(WARM_UP_GRIDS + count):
            try:
                async with asyncio.timeout(PATIENCE_MS / 1000):
                    marked, _ = await asyncio.gather(_judge(page, probe), asyncio.sleep(LEAST_SECONDS))
                    measured.append(await _finish(page, probe, study.screen.finishing_key))
            except TimeoutError:
                raise Void(f"the page did not get past grid {len(measured) + 1}") from None
            marks.append(marked)
        await asyncio.sleep(1)  # the last save may follow the paint
        # A click means relevant in one product, and the opposite in the other.
        stored = [min(relevant, GRID_SIZE - relevant) for relevant in study.stored().values()]
    if sorted(stored) != sorted(marks):
        raise Void(f"grids were finished with {marks} marks, but stored with {stored}")
    return measured[WARM_UP_GRIDS:]


async def _judge(page: Page, probe: JSHandle) -> int:
    """Scroll through the grid and mark a picture on each screenful. Returns how many were marked."""
    if (size := await probe.evaluate("probe => probe.count()")) != GRID_SIZE:
        raise Void(f"a grid has {size} pictures, not {GRID_SIZE}")
    unseen, marks = 0, 0
    while unseen < GRID_SIZE:
        screenful = await probe.evaluate("(probe, position) => probe.show(position)", unseen)
        new = [tile for tile in screenful if tile["position"] >= unseen]
        await asyncio.sleep(LOOK_SECONDS / 2)
        central = min(new, key=lambda tile: abs(tile["y"] - HEIGHT / 2))  # clear of any toolbar
        await page.mouse.click(central["x"], central["y"])
        await asyncio.sleep(LOOK_SECONDS / 2)
        unseen, marks = new[-1]["position"] + 1, marks + 1
    return marks


async def _finish(page: Page, probe: JSHandle, keys: str) -> Turn:
    await probe.evaluate("(probe, key) => probe.arm(key)", keys.split("+")[-1])
    await page.keyboard.press(keys)
    turn = Turn(**await probe.evaluate("probe => probe.measurement()"))
    await asyncio.sleep(REST_SECONDS)
    if (at_rest := await probe.evaluate("probe => probe.visible()")) > turn.pictures:
        raise Void(f"the clock stopped at {turn.pictures} pictures, but the screen came to hold {at_rest}")
    return turn
