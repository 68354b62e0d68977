"""The command that makes an engine of one's own pictures."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from evalsite.cli.options import open_question, say, study_argument


def _with_progress(paths: list[str]) -> Iterator[str]:
    with click.progressbar(paths, label="Copying", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield from bar


@click.command()
@study_argument
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="What to call the engine.")
@click.option("--k1", default="", metavar="NUMBER", help="BM25's k1.  [default: 1.2]")
@click.option("--b", default="", metavar="NUMBER", help="BM25's b.  [default: 0.75]")
def collection(study: str, path: Path, name: str, **bm25: str) -> None:
    """Add a folder or zip of captioned pictures as an engine.

    Captions come from CSV files with a file and a caption column, from a .txt file beside each picture,
    or from COCO's JSON. If PATH is a caption file, only that one is read.
    """
    found = open_question(study).study
    from judging.collections.adding import add_collection
    from judging.collections.files import files_at

    settings = {setting: value for setting, value in bm25.items() if value}
    with files_at(path) as files:
        added = add_collection(found, files, name=name, settings=settings, by=None, track=_with_progress)
    for line in (*added.notes, added.summary):
        say(line)
    say(f"Next: evalsite capture {study} --engine {shlex.quote(added.engine.name)}")


COMMANDS = [collection]
