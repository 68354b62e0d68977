"""The two commands that are compared. Each is set up before it is measured, and checked afterwards."""

import compileall
import csv
import math
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from benchmarks.fetch_measures import Command, run
from benchmarks.peer_environment import installed

STUDY = "benchmark"
ENGINES = ("first", "second")
LIST_LENGTH = 100
THUMBNAIL_SIZE = 320

PEER_VERSION = "1.47.0"
PEER_PROCESSES = 2
PEER_OPTIONS = {
    "processes_count": PEER_PROCESSES,
    "thread_count": 16,
    "output_format": "files",
    "image_size": THUMBNAIL_SIZE,
    "enable_wandb": False,
}
# The thumbnails that Evalsite makes. They cost it less than its default, padded squares at quality 95.
LIKE_OURS = {"resize_mode": "keep_ratio_largest", "encode_quality": 85}
PEER_OFFLINE = {"NO_ALBUMENTATIONS_UPDATE": "1", "WANDB_MODE": "disabled", "WANDB_ERROR_REPORTING": "false"}


@contextmanager
def evalsite(urls: list[str], cache: Path) -> Iterator[Command]:
    # As pip would have, and as img2dataset's libraries are.
    for package in ("evalsite", "analytics", "judging", "engines"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        home, results, documents = (f"{folder}/{name}" for name in ("home", "results.csv", "documents.csv"))
        environment = _environment() | {"EVALSITE_HOME": home, "EVALSITE_FETCH_ALLOW": "127.0.0.0/8"}

        def command(*arguments: str) -> Command:
            return Command([sys.executable, "-m", "evalsite", *arguments], environment)

        _write_results(Path(results), urls)
        run(command("create", STUDY))
        run(command("import", STUDY, results))
        run(command("export", STUDY, "documents", "--output", documents))
        _expect(urls, "were left for evalsite fetch", len(_documents(Path(documents), "pending")))
        yield command("fetch", STUDY)
        run(command("export", STUDY, "documents", "--output", documents))
        fetched = _documents(Path(documents), "ok")
        _expect(urls, "were fetched by Evalsite", len(fetched))
        if joined := len(fetched) - len({row["group"] for row in fetched}):
            print(f"Evalsite took {joined:,} of the crops for duplicates", file=sys.stderr)


@contextmanager
def img2dataset(urls: list[str], cache: Path, **thumbnails: object) -> Iterator[Command]:
    program = installed(cache, "img2dataset", PEER_VERSION) / "bin" / "img2dataset"
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        url_list, output = Path(folder, "urls.txt"), Path(folder, "output")
        url_list.write_text("\n".join(urls) + "\n")
        # A process takes a whole shard, and the default of 10,000 would leave the second one idle.
        shard = math.ceil(len(urls) / PEER_PROCESSES)
        options = (
            PEER_OPTIONS
            | thumbnails
            | {
                "url_list": url_list,
                "output_folder": output,
                "number_sample_per_shard": shard,
            }
        )
        arguments = [f"--{name}={value}" for name, value in options.items()]
        yield Command([str(program), *arguments], _environment() | PEER_OFFLINE)
        _expect(urls, "were fetched by img2dataset", sum(map(_is_thumbnail, output.glob("*/*.jpg"))))


def _environment() -> dict[str, str]:
    """Without anything that would lead to a real installation's data, or through a proxy."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("EVALSITE_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
        and not name.lower().endswith("_proxy")
    }


def _write_results(path: Path, urls: list[str]) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["query", "engine", "rank", "image_url"])
        for number, url in enumerate(urls):
            ranked_list, position = divmod(number, LIST_LENGTH)
            query, engine = divmod(ranked_list, len(ENGINES))
            table.writerow([f"query {query + 1}", ENGINES[engine], position + 1, url])


def _documents(export: Path, status: str) -> list[dict[str, str]]:
    with export.open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["status"] == status]


def _is_thumbnail(path: Path) -> bool:
    with Image.open(path) as image:
        return max(image.size) == THUMBNAIL_SIZE


def _expect(urls: list[str], what: str, count: int) -> None:
    if count != len(urls):
        sys.exit(f"{count:,} of {len(urls):,} pictures {what}, so the measurement does not count")
