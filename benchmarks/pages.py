"""Times `evalsite fetch` on 500 made-up articles from a loopback server, without pictures and with four each.

EVALSITE_TEST_DATA names the folder of real test data, whose photos the articles show.
"""

import os
import resource
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

from tests.installation import Installation
from tests.picture_host import PictureHost
from tests.web_samples import PROSE, html

PAGES = 500
PARAGRAPHS = 150


def measure(photos: list[Path], per_page: int) -> None:
    supply, files = cycle(photos), {}
    for number in range(PAGES):
        names = [f"{number}-{place}.jpg" for place in range(per_page)]
        # A different ending makes each photo a file of its own in the archive.
        files |= {name: next(supply).read_bytes() + name.encode() for name in names}
        text = "".join(f"<div><p>{PROSE} <a href='/{link}'>More</a></div>" for link in range(PARAGRAPHS))
        files[str(number)] = html("".join(f"<img src={name}>" for name in names) + text, f"Page {number}")
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Installation(Path(folder))) as site,
        PictureHost(files) as host,
    ):
        rows = [{"query": f"q{n // 10}", "engine": "one", "page_url": host.url(str(n))} for n in range(PAGES)]
        site.run("create", "web", "--kind", "documents")
        site.run("import", "web", site.write_csv("results.csv", rows))
        started, worked = time.monotonic(), _processor_time()
        said = site.attempt("fetch", "web").stderr.strip()
        print(
            f"{len(files['0']) // 1000} kB and {per_page} photos a page: {time.monotonic() - started:.1f} s, "
            f"{_processor_time() - worked:.1f} s of processor time. {said}"
        )


def _processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    found = sorted(Path(os.environ["EVALSITE_TEST_DATA"], "photos", "coco").rglob("*.jpg"))
    for count in (0, 4):
        measure(found, count)
