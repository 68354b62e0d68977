"""Times the diagnostics on a made-up study: `python -m benchmarks.diagnostics QUERIES [FOLDER]`.

Five engines list 100 results for each query, and 30% of them are irrelevant. Each of those in a top 10 has
an archived page of 5,000 characters with five images. A folder keeps the study for the next run.
"""

import os
import sys
import tempfile
import time
from random import Random
from statistics import median
from uuid import uuid4

ENGINES, DEPTH = 5, 100


def build(queries: int) -> None:
    from judging.diagnostics.page_images import ask_about
    from judging.files.importing import Options, import_files
    from judging.files.sources import Source
    from judging.models import Page
    from judging.scales import parse_scale
    from judging.studies import create_study, find_question
    from judging.webpages.sources import request_pages

    study, random = create_study(slug="study", scale=parse_scale("binary")), Random(1)
    results, grades, pages = ["query,engine,document,page_url"], ["query,document,grade"], []
    for query in range(queries):
        for number in range(ENGINES * DEPTH):
            name, relevant = f"d{query}-{number}", random.random() > 0.3
            url = f"http://127.0.0.1/{name}"  # never fetched
            results.append(f"gül {query},e{number // DEPTH},{name},{url}")
            grades.append(f"gül {query},{name},{relevant:d}")
            if not relevant and number % DEPTH < 10:
                pages.append((f"gül {query}", url))
    files = [[Source("table.csv", "\n".join(lines).encode())] for lines in (results, grades)]
    import_files(find_question(study), files, Options(), by=None)
    request_pages(study, [url for _, url in pages], by=None)
    archived = study.documents.filter(kind="page")
    archived.update(status="ok")
    picture = {"url": "", "alt": "", "width": 99, "height": 99}
    for page in archived.values_list("id", flat=True):
        images = [picture | {"sha256": random.randbytes(32).hex()} for _ in range(5)]
        Page.objects.create(document_id=page, text="Kırmızı gül bahçesi. " * 238, images=images)
    ids = dict(study.queries.values_list("text", "id"))
    ask_about(study, [(ids[query], url) for query, url in pages], by=None)
    print(f"{len(results) - 1:,} results, {len(pages):,} archived pages")


def save_one() -> None:
    from judging.files.importing import Options, import_files
    from judging.files.sources import Source
    from judging.studies import find_question, find_study

    table = Source("table.csv", f"query,document,judge,grade\ngül 0,d0-0,{uuid4().hex},0".encode())
    import_files(find_question(find_study("study")), [[table]], Options(), by=None)


def seconds_for(name: str) -> float:
    from analytics.analyses import load
    from judging.studies import find_study

    module, started = load(name), time.process_time()
    module.find(find_study("study"), module.Options())
    return time.process_time() - started


def main(queries: int) -> None:
    from evalsite.start import start

    start()
    from analytics.labels import load_labels
    from judging.models import Study
    from judging.studies import find_question, find_study

    if not Study.objects.exists():
        build(queries)
    load_labels(find_question(find_study("study")))
    for name in ("source-words", "page-images", "reasons"):
        first, unchanged, saved = seconds_for(name), [], []
        for _ in range(9):
            unchanged.append(seconds_for(name))
            save_one()
            saved.append(seconds_for(name))
        print(
            f"{name}: {first:.2f} s of processor time at first, then {median(unchanged) * 1000:.1f} ms, "
            f"and {median(saved) * 1000:.1f} ms after a new grade"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["EVALSITE_HOME"] = sys.argv[2] if sys.argv[2:] else home
        os.environ.pop("DATABASE_URL", None)
        main(int(sys.argv[1]))
