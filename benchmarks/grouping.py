"""Does grouping take time in proportion to the number of queries?

    python -m benchmarks.grouping [RESULTS ...]

Each query has five lists of 100 over 300 documents: 290 pictures, ten of them with a smaller copy. A million
results would need 600,000 different photos, so they are made: each is a mosaic of four real ones.
All go through the real import and archive. Only the comparing and grouping is timed, in one process.
"""

import io
import multiprocessing
import os
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

DISTINCT, COPIES, ENGINES, DEPTH = 290, 10, 5, 100
SIDE = 48


@cache
def photos() -> list[Image.Image]:
    files = sorted((Path(os.environ["EVALSITE_TEST_DATA"]) / "photos" / "flowers").glob("*/*.jpg"))
    return [Image.open(file).convert("RGB").resize((SIDE, SIDE), Image.Resampling.BOX) for file in files]


def picture(path: str) -> bytes:
    name, _, copy = path.partition("~")
    mosaic = Image.new("RGB", (2 * SIDE, 2 * SIDE))
    for place, photo in enumerate(Random(name).sample(photos(), 4)):
        mosaic.paste(photo, (place % 2 * SIDE, place // 2 * SIDE))
    file = io.BytesIO()
    (mosaic.resize((80, 80), Image.Resampling.LANCZOS) if copy else mosaic).save(file, "JPEG", quality=85)
    return file.getvalue()


def lists(query: int) -> list[list[str]]:
    names = [f"{query}-{number}" for number in range(DISTINCT)]
    names += [f"{name}~copy" for name in names[:COPIES]]
    Random(query).shuffle(names)
    step = len(names) // ENGINES
    return [(names * 2)[engine * step :][:DEPTH] for engine in range(ENGINES)]


def archive_study(results: int) -> Any:
    from evalsite.processes import core_count, run_in_processes
    from judging.fetching import pending, run
    from judging.files.importing import Options, import_files
    from judging.files.sources import Source
    from judging.scales import NAMED_SCALES
    from judging.studies import create_study, find_question

    study = create_study(slug="study", scale=NAMED_SCALES["binary"])
    rows = [
        f"query {query},engine {engine},{name}"
        for query in range(results // ENGINES // DEPTH)
        for engine, names in enumerate(lists(query))
        for name in names
    ]
    source = Source("results", "\n".join(["query,engine,image_url", *rows]).encode(), picture)
    import_files(find_question(study), [[source]], Options(), by=None)

    def archive_only() -> None:
        run.compare_next = lambda *arguments: False  # type: ignore[assignment]
        while pending.pending(study.id).exists():
            run.work_on_due(study.id)

    run_in_processes(archive_only, processes=core_count(), while_waiting=lambda: None)
    return study


def measure(results: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVALSITE_HOME"] = home
        from evalsite.start import start

        start()
        from judging.fetching.run import fetch_all

        study = archive_study(results)
        started = time.perf_counter()
        fetch_all(study.id)
        seconds, queries = time.perf_counter() - started, study.queries.count()
        joined = study.documents.count() - study.documents.values("group").distinct().count()
        print(f"{results:>9,} {queries:>8,} {seconds:>8.1f} {1000 * seconds / queries:>13.1f}", end="")
        print(f" {joined:>8,} of {queries * COPIES:,}", flush=True)


if __name__ == "__main__":
    print("  results  queries  seconds  ms per query   copies joined")
    for size in map(int, sys.argv[1:] or [10_000, 100_000, 1_000_000]):
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(size,))
        process.start()
        process.join()
