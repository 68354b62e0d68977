"""How many copies are found and how many different pictures are joined, beside plain pHash.

EVALSITE_TEST_DATA=... python -m benchmarks.duplicates [--tuning] [--seed N]
"""

import argparse
import io
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import imagehash
import numpy as np
from PIL import Image
from rich.console import Console
from rich.table import Table
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks.duplicates_pools import Pool, pools
from engines.duplicates import Picture, Verdict, candidates, find_groups

PLAIN_PHASH_BITS = 6
COLUMNS = (
    "Pictures",
    "Copies",
    "Found",
    "by pHash",
    "Different pairs",
    "Joined",
    "by pHash",
    "Sent to review",
)


def measure(pool: Pool) -> Counter[str]:
    """A copy is found if it ends in its original's group. Any two files of two families are different."""
    family = {picture: number for number, members in enumerate(pool.families) for picture in members}
    pictures = list(family)
    comparer, started = pool.comparer(), time.process_time()
    verdicts = {
        frozenset((pictures[a], pictures[b])): comparer.compare(pictures[a], pictures[b])
        for a, b in candidates(pictures)
    }
    counts = Counter(compared=len(verdicts), microseconds=round((time.process_time() - started) * 1e6))
    groups = find_groups(pictures, lambda a, b: verdicts[frozenset((a, b))])
    ours = {picture: number for number, group in enumerate(groups) for picture in group}
    copies = [(original, copy) for original, *others in pool.families for copy in others]
    different = [(a, b) for a, b in combinations(pictures, 2) if family[a] != family[b]]
    counts.update(pictures=len(pictures), copies=len(copies), different=len(different))
    for name, group in (("ours", ours), ("phash", _by_plain_phash(pool, pictures))):
        counts[f"found by {name}"] = sum(group[a] == group[b] for a, b in copies)
        counts[f"joined by {name}"] = sum(group[a] == group[b] for a, b in different)
    unsure = [pair for pair, verdict in verdicts.items() if verdict is Verdict.UNSURE]
    counts["reviewed"] = len({one for pair in unsure if len({ours[p] for p in pair}) == 2 for one in pair})
    return counts


def _by_plain_phash(pool: Pool, pictures: list[Picture]) -> dict[Picture, int]:
    shown = (Image.open(io.BytesIO(pool.thumbnails[picture.sha256])) for picture in pictures)
    hashes = np.array([int(str(imagehash.phash(image)), 16) for image in shown], np.uint64)
    near = np.bitwise_count(hashes[:, None] ^ hashes) <= PLAIN_PHASH_BITS
    return dict(zip(pictures, connected_components(coo_array(near))[1], strict=True))


def report(measured: Iterable[Pool]) -> None:
    by_kind: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pool in measured:
        by_kind[pool.kind].update(measure(pool))
    apart = [kind for kind in by_kind if kind.startswith("Hard")]
    table, total = Table(*COLUMNS), Counter[str]()
    for kind, counts in by_kind.items():
        if kind not in apart:
            table.add_row(kind, *_cells(counts))
            total.update(counts)
    table.add_row("All of the above", *_cells(total), end_section=True)
    for kind in apart:
        table.add_row(kind, *_cells(by_kind[kind]))
    console = Console(width=120)
    console.print(table)
    console.print("Sent to review: the share of pictures in a borderline pair that spans two groups.")
    console.print(
        f"{total['compared']:,} comparisons, {total['microseconds'] / total['compared'] / 1000:.1f} ms each"
    )


def _cells(counts: Counter[str]) -> list[str]:
    return [
        f"{counts['copies']:,}",
        *(f"{counts[f'found by {name}'] / counts['copies']:.1%}" for name in ("ours", "phash")),
        *(f"{counts[name]:,}" for name in ("different", "joined by ours", "joined by phash")),
        f"{counts['reviewed'] / counts['pictures']:.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the pictures that the limits were set on")
    parser.add_argument("--seed", type=int, default=0, help="draw other pictures and copies")
    options = parser.parse_args()
    if not (data := os.environ.get("EVALSITE_TEST_DATA")):
        parser.error("set EVALSITE_TEST_DATA to the folder of real test data")
    report(pools(Path(data), held_out=not options.tuning, seed=options.seed))


if __name__ == "__main__":
    main()
