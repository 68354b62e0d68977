"""Figures at 1,000,000 results: against ir_measures and ranx, and against a study of 16,000.

python -m benchmarks.analysis [SEED]
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.analysis.commands import against_peers, seconds
from benchmarks.analysis.material import write_study
from benchmarks.analysis.views import small_against_large
from tests.installation import Installation

QUERIES = {"small": 32, "middle": 200, "large": 2000}


def fill(site: Installation, study: str, seed: int) -> None:
    files = write_study(site.folder, QUERIES[study], seed)
    site.run("create", study, "--scale", "0,1,2", "--overlap", 2)
    imported = seconds(lambda: site.run("import", study, *files))
    exported = seconds(lambda: site.run("export", study, "results", "-o", site.folder / "out.csv"))
    print(f"{500 * QUERIES[study]:,} results: import {imported:.1f} s, export {exported:.1f} s")


def main(seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(Installation(Path(folder))) as site:
        for study in QUERIES:
            fill(site, study, seed)
        against_peers(site)
        for study in ("small", "large"):
            site.run("fetch", study)
        small_against_large(site.serve("--no-worker"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
