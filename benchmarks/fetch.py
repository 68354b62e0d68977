"""Times `evalsite fetch` against img2dataset, as whole commands on the same URLs from a loopback server.

EVALSITE_TEST_DATA names the folder of real test data. The pictures made from it, and img2dataset's own
environment, are kept in evalsite-benchmarks under the system's temporary folder. Needs Linux.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.fetch_contenders import LIKE_OURS, evalsite, img2dataset
from benchmarks.fetch_measures import Command, peak_megabytes, seconds
from benchmarks.fetch_photos import Photos, cached_photos
from benchmarks.fetch_server import serving
from benchmarks.peer_environment import own_folder

CACHE = Path(tempfile.gettempdir(), "evalsite-benchmarks")
WARM_UP_PICTURES = 20


@dataclass(frozen=True)
class Race:
    count: int
    size: int
    hosts: int = 1
    latency: float = 0


RACES = {
    "small": Race(3000, 640),
    "large": Race(900, 1920),
    "latency": Race(3000, 640, hosts=50, latency=0.1),
}
MEMORY_COUNTS = (3000, 30_000)
SCENARIOS = [*RACES, "memory"]


def compare_speed(race: Race, data: Path, repeats: int) -> None:
    photos = cached_photos(data, CACHE, count=race.count, size=race.size)
    print(f"  {_describe(photos, race.size)}; hosts: {race.hosts}; {race.latency * 1000:.0f} ms per request")
    contenders: dict[str, Callable[[list[str], Path], AbstractContextManager[Command]]] = {
        "Evalsite": evalsite,
        "img2dataset": img2dataset,
        "img2dataset, our thumbnails": partial(img2dataset, **LIKE_OURS),
    }
    times: dict[str, list[float]] = {name: [] for name in contenders}
    with serving(photos, hosts=race.hosts, latency=race.latency) as urls:
        # Not counted: whichever ran least recently would pay for reading its libraries from disk.
        for contender in (evalsite, img2dataset):
            with contender(urls[:WARM_UP_PICTURES], CACHE) as command:
                seconds(command)
        for _ in range(repeats):
            for name, contender in contenders.items():
                with contender(urls, CACHE) as command:
                    times[name].append(seconds(command))
    for name, values in times.items():
        print(f"  {name:<28} {_summary(values, 's')}  {median(values) / median(times['Evalsite']):.2f}x")


def compare_memory(data: Path, repeats: int) -> None:
    medians = []
    for count in MEMORY_COUNTS:
        photos = cached_photos(data, CACHE, count=count, size=640)
        peaks = []
        with serving(photos, hosts=1, latency=0) as urls:
            for _ in range(repeats):
                with evalsite(urls, CACHE) as command:
                    peaks.append(peak_megabytes(command))
        print(f"  {_describe(photos, 640)}: peak {_summary(peaks, 'MB')}")
        medians.append(median(peaks))
    print(f"  The longer list takes {medians[1] / medians[0]:.2f}x the memory")


def _describe(photos: Photos, size: int) -> str:
    count = len(photos.spans)
    return f"{count:,} photos of {size:,} px, {photos.path.stat().st_size / count / 1000:.0f} kB on average"


def _summary(values: list[float], unit: str) -> str:
    return f"{median(values):.2f} {unit} (median of {', '.join(f'{value:.2f}' for value in values)})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fetch", description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", metavar="scenario", help=f"{', '.join(SCENARIOS)}; default all"
    )
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="runs of each command; default 3")
    options = parser.parse_args()
    if unknown := [name for name in options.scenarios if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]}: choose from {', '.join(SCENARIOS)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not (data := os.environ.get("EVALSITE_TEST_DATA")):
        parser.error("set EVALSITE_TEST_DATA to the folder of real test data")
    own_folder(CACHE)
    for name in options.scenarios or SCENARIOS:
        print(name, flush=True)
        if name == "memory":
            compare_memory(Path(data), options.repeats)
        else:
            compare_speed(RACES[name], Path(data), options.repeats)


if __name__ == "__main__":
    main()
