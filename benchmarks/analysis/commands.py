"""Whole commands beside their peers, on the study `large`."""

import json
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.analysis.material import ENGINES
from benchmarks.fetch import CACHE
from benchmarks.peer_environment import installed, own_folder
from tests.installation import Installation

MEASURES = "P@10,nDCG@10,AP,RR,R@100"
ROUNDS = 3


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def typical(work: Callable[[], object]) -> float:
    return median(seconds(work) for _ in range(ROUNDS))


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def against_peers(site: Installation) -> None:
    def report() -> list[dict]:
        return site.report("large", "--measure", MEASURES)

    print(f"evalsite report, first after the import: {seconds(report):.2f} s")
    qrels, runs = site.folder / "qrels", [site.folder / f"engine{n}" for n in range(ENGINES)]
    site.run("export", "large", "qrels", "-o", qrels)
    for run in runs:
        site.run("export", "large", "run", "--engine", run.name, "-o", run)

    ir_measures = installed(own_folder(CACHE), "ir_measures", "0.4.3") / "bin" / "ir_measures"
    theirs: dict[tuple[str, str], float] = {}

    def score(run: Path) -> None:
        for line in output(ir_measures, qrels, run, *MEASURES.split(","), "--places", 12).splitlines():
            measure, value = line.split("\t")
            theirs[run.name, measure] = float(value)

    def score_all(at_once: int) -> None:
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(score, runs))

    ours = typical(report)
    print(f"evalsite report: {ours:.2f} s")
    for at_once in (1, 2):
        took = typical(lambda: score_all(at_once))  # noqa: B023
        print(f"ir_measures on the five runs, {at_once} at a time: {took:.2f} s ({took / ours:.1f}x)")
    furthest = max(abs(row["value"] - theirs[row["engine"], row["measure"]]) for row in report())
    print(f"The {len(theirs)} values differ by at most {furthest:.0e}")

    ours = typical(lambda: site.run("compare", "large", "--measure", MEASURES, "--format", "json"))
    python = installed(CACHE, "ranx", "0.3.21") / "bin" / "python"
    took = median(
        json.loads(output(python, Path(__file__).with_name("ranx_compare.py"), ROUNDS, qrels, *runs))
    )
    print(f"evalsite compare: {ours:.2f} s; warm ranx compare: {took:.2f} s ({took / ours:.1f}x)")
