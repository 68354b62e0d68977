"""Times judging in Evalsite, on both its databases, and in Label Studio: one server after the other.

EVALSITE_TEST_DATA names the folder of real test data. The pictures made from it, and Label Studio's own
environment, are kept in evalsite-benchmarks under the system's temporary folder. The databases are made
under that folder too, so it must be on a real disk. Needs Linux, Chromium, PostgreSQL and Redis.
"""

import asyncio
import sys
from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path

import pytest

from benchmarks.fetch import CACHE
from benchmarks.fetch_photos import cached_photos
from benchmarks.judging import javascript, load, next_grid, report
from benchmarks.judging.client import Refused
from benchmarks.judging.contender import Contender, Study, Void
from benchmarks.judging.label_studio_server import VERSION, installed_version
from benchmarks.judging.material import GRID_SIZE, PHOTO_COUNT, PHOTO_SIZE, Plan
from benchmarks.judging.options import parse
from benchmarks.judging.stage import Stage
from benchmarks.peer_environment import installed, own_folder

PHOTOS_UNDER_LOAD = 1000  # queries share them, to keep the set-up short


async def measure(name: str, server: Contender, options: Namespace, figures: report.Figures) -> None:
    loads = {"saves": (load.saves, figures.saves), "cycles": (load.cycles, figures.cycles)}
    team = Plan(options.queries, options.clients, PHOTOS_UNDER_LOAD)
    for part, (run, rounds) in loads.items():
        for _ in range(options.rounds if part in options.parts else 0):
            async with _study(server, team) as study:
                one = await run(study, options.seconds, partial(_pid_shown, server.pid, options.pid_file))
            _note(f"{name}, {part}: {report.describe(one)}")
            rounds.setdefault(name, []).append(one)
    if "next-grid" in options.parts:
        grids = next_grid.WARM_UP_GRIDS + options.grids + 1
        async with _study(server, Plan(grids, 1, grids * GRID_SIZE)) as study:
            figures.turns[name] = await next_grid.turns(study, options.grids)
    if "javascript" in options.parts:
        async with _study(server, Plan(2, 1, 2 * GRID_SIZE)) as study:
            figures.weights[name] = await javascript.weight(study)


@asynccontextmanager
async def _study(server: Contender, plan: Plan) -> AsyncIterator[Study]:
    study = await server.new_study(plan)
    try:
        yield study
    finally:
        for person in (study.researcher, *study.judges):
            await person.hang_up()


@contextmanager
def _pid_shown(pid: int, file: Path | None) -> Iterator[None]:
    """So that a profiler can leave out the set-up."""
    if file:
        file.write_text(f"{pid}\n")
    try:
        yield
    finally:
        if file:
            file.unlink(missing_ok=True)


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main() -> None:
    options = parse(__doc__)
    photos = cached_photos(options.data, own_folder(CACHE), count=PHOTO_COUNT, size=PHOTO_SIZE)
    figures = report.Figures()
    with Stage(photos) as stage:
        starts = {"sqlite": stage.evalsite_on_sqlite, "postgresql": stage.evalsite_on_postgresql}
        if report.PEER in options.only:
            venv = options.label_studio or installed(CACHE, "label-studio", VERSION, "gunicorn")
            starts[report.PEER] = partial(stage.label_studio, venv.absolute(), options.label_studio_workers)
            print(f"Label Studio {installed_version(venv)}, {options.label_studio_workers} workers")
        print(f"Under load: {options.clients} clients, {options.queries} queries of {GRID_SIZE} pictures")
        try:
            for name in options.only:
                with starts[name]() as server:
                    _note(f"{name}: the server's pid is {server.pid}")
                    asyncio.run(measure(name, server, options, figures))
        except (Void, Refused, pytest.skip.Exception) as cause:  # a skip names a missing program
            sys.exit(f"The measurement of {name} does not count: {cause}")
        finally:
            print("\n".join(report.lines(figures)))


if __name__ == "__main__":
    main()
