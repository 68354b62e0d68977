"""One round of saves by all judges at once, while a researcher watches."""

import asyncio
import math
import os
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

import aiohttp

from benchmarks.judging.chromium import new_page
from benchmarks.judging.client import Client, Refused
from benchmarks.judging.contender import Save, Study, Void

WARM_UP_GRIDS = 3  # for each judge
SETTLE_SECONDS = 3  # for the researcher's page to draw what the warm-up saved
LIVE_WITHIN_SECONDS = 5

COUNT_UPDATES = """selector => {
  const text = () => document.querySelector(selector)?.textContent;
  let shown = text();
  window.updates = 0;
  new MutationObserver(() => {
    const now = text();
    if (now && now !== shown) [shown, window.updates] = [now, window.updates + 1];
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""

Supply = Callable[[Client], Awaitable[Save | None]]
Timing = Callable[[], AbstractContextManager[None]]  # entered for the timed part alone


@dataclass
class Round:
    saved: list[Save] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    seconds: float = 0
    generator_seconds: float = 0  # of processor time
    updates: int = 0

    @property
    def rate(self) -> float:
        return len(self.saved) / self.seconds


async def saves(study: Study, seconds: float, timing: Timing) -> Round:
    waiting = {judge: iter(share) for judge, share in study.deal_all().items()}

    async def claimed_beforehand(judge: Client) -> Save | None:
        return next(waiting[judge], None)

    return await _watched_round(study, claimed_beforehand, seconds, timing)


async def cycles(study: Study, seconds: float, timing: Timing) -> Round:
    return await _watched_round(study, study.claim, seconds, timing)


async def _watched_round(study: Study, supply: Supply, seconds: float, timing: Timing) -> Round:
    async with new_page(study.researcher) as page:
        await page.goto(study.overview.path)
        await page.wait_for_selector(study.overview.figures)
        warm_up = await _round(study.judges, supply, grids=WARM_UP_GRIDS)
        os.sync()  # or the round would pay for what the set-up left unwritten
        await asyncio.sleep(SETTLE_SECONDS)
        await page.evaluate(COUNT_UPDATES, study.overview.figures)
        with timing():
            timed = await _round(study.judges, supply, seconds=seconds)
        timed.updates = await page.evaluate("window.updates")
    timed.errors += warm_up.errors
    if not timed.saved:
        raise Void(f"nothing was saved: {timed.errors[0] if timed.errors else 'no grid was left'}")
    if study.overview.live and not timed.updates and timed.seconds > LIVE_WITHIN_SECONDS:
        raise Void(f"the dashboard did not change in {timed.seconds:.0f} s of saves")
    _check_stored(study, warm_up.saved + timed.saved)
    return timed


async def _round(
    judges: list[Client], supply: Supply, *, seconds: float = math.inf, grids: int = sys.maxsize
) -> Round:
    outcome = Round()
    started, processor_started = time.perf_counter(), time.process_time()
    deadline = started + seconds

    async def work(judge: Client) -> None:
        for _ in range(grids):
            if (asked := time.perf_counter()) > deadline:
                return
            try:
                if not (save := await supply(judge)):
                    return
                await judge.send(save.request)
            except (Refused, aiohttp.ClientError, TimeoutError) as error:
                outcome.errors.append(str(error) or type(error).__name__)
            else:
                outcome.latencies.append(time.perf_counter() - asked)
                outcome.saved.append(save)

    # New connections, since the server may be about to close one that has stood idle.
    await asyncio.gather(*(judge.hang_up() for judge in judges))
    await asyncio.gather(*map(work, judges))
    outcome.seconds = time.perf_counter() - started
    outcome.generator_seconds = time.process_time() - processor_started
    return outcome


def _check_stored(study: Study, acknowledged: list[Save]) -> None:
    if len({save.grid for save in acknowledged}) < len(acknowledged):
        raise Void("a grid was saved twice")
    stored = study.stored()
    if lost := [save.grid for save in acknowledged if stored.get(save.grid) != save.relevant]:
        raise Void(f"{len(lost):,} acknowledged saves are missing or changed, such as {lost[0]}")
