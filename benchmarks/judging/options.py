"""The command line."""

import argparse
import os
from pathlib import Path

from benchmarks.judging import load, next_grid
from benchmarks.judging.label_studio_server import WORKER_CLASSES, installed_version
from benchmarks.judging.material import GRID_SIZE, PHOTO_COUNT
from benchmarks.judging.report import PEER

PARTS = ("saves", "cycles", "next-grid", "javascript")
CONTENDERS = ("sqlite", "postgresql", PEER)
# Every grid has pictures that the browser has not met, and one more follows the last press.
MOST_GRIDS = PHOTO_COUNT // GRID_SIZE - next_grid.WARM_UP_GRIDS - 1
NUMBERS = {  # default, least, most, help
    "rounds": (3, 1, 100, "rounds of saves and of cycles, each on a new study"),
    "seconds": (10, 1, 600, "a round ends after this long, or when its study is judged"),
    "clients": (16, 1, 64, "judges who save at once, which is also the overlap"),
    "queries": (200, load.WARM_UP_GRIDS + 1, 2000, "queries in a round's study"),
    "grids": (11, 1, MOST_GRIDS, "key presses to time"),
}


def parse(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judging", description=description)
    parser.add_argument("parts", nargs="*", metavar="part", help=f"{', '.join(PARTS)}; default all")
    parser.add_argument(
        "--only",
        action="append",
        choices=CONTENDERS,
        help="Evalsite on one database, or the peer; repeatable",
    )
    for name, (default, _, _, meaning) in NUMBERS.items():
        parser.add_argument(
            f"--{name}", type=int, default=default, metavar="N", help=f"{meaning}; default {default}"
        )
    parser.add_argument(
        "--label-studio", type=Path, metavar="VENV", help="an environment that has label-studio and gunicorn"
    )
    parser.add_argument(
        "--label-studio-workers",
        choices=WORKER_CLASSES,
        default=WORKER_CLASSES[0],
        help="gunicorn's worker class; default %(default)s",
    )
    parser.add_argument(
        "--pid-file", type=Path, metavar="FILE", help="holds the server's pid while a round is timed"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}: choose from {', '.join(PARTS)}")
    for name, (_, least, most, _) in NUMBERS.items():
        if not least <= getattr(options, name) <= most:
            parser.error(f"--{name} must be from {least} to {most}")
    if options.label_studio and not installed_version(options.label_studio):
        parser.error(f"{options.label_studio} is not an environment with label-studio and gunicorn")
    if not (data := os.environ.get("EVALSITE_TEST_DATA")):
        parser.error("set EVALSITE_TEST_DATA to the folder of real test data")
    options.data = Path(data)
    options.parts = options.parts or PARTS
    options.only = [name for name in CONTENDERS if name in (options.only or CONTENDERS)]
    return options
