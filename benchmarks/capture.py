"""Times `evalsite capture` with three engines on loopback that answer at once.

python -m benchmarks.capture QUERIES DEPTH
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from tests.installation import Installation
from tests.judging.capturing.echoing_host import EchoingHost
from tests.search_plays import KEY


def main(queries: int, depth: int) -> None:
    with tempfile.TemporaryDirectory() as folder, EchoingHost(results=depth) as host:
        site = Installation(Path(folder), KEY=KEY)
        site.run("create", "study")
        site.run("import", "study", site.write_csv("q.csv", [{"query": f"q {n}"} for n in range(queries)]))
        for engine in (["commons"], ["openverse"], ["serpapi", "--key-env", "KEY"]):
            site.run("engine", "add", "study", *engine, "--set", f"address={host.base}")
        for name in ("first run", "again"):
            started, worked = time.perf_counter(), sum(os.times()[2:4])
            site.run("capture", "study", "--depth", depth)
            took, worked = time.perf_counter() - started, sum(os.times()[2:4]) - worked
            print(f"{name}: {3 * queries:,} lists of {depth} in {took:.1f} s, processor {worked:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
