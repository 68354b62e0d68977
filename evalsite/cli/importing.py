"""Bringing files into a study."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, question_option, say, study_argument

if TYPE_CHECKING:
    from judging.models import Question

LARGE = 20_000  # results in a study


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[tuple[str, str]]:
    # The file's own text may hold an equals sign. Ours does not.
    split = str.partition if option.name == "columns" else str.rpartition
    pairs = [(left.strip(), right.strip()) for left, _, right in (split(each, "=") for each in given)]
    if not all(left and right for left, right in pairs):
        raise click.BadParameter(f"Write it as {option.metavar}.")
    return pairs


@click.command("import")
@study_argument
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--as", "kind", type=click.Choice(["queries", "results", "judgements"]), help="What the files are."
)
@click.option("--engine", default="", help="Whose results these are, if the file does not say.")
@click.option("--query", default="", help="Which query they are for, if the file does not say.")
@click.option("--judge", default="", help="Whose judgements these are, if the file does not say.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_pairs,
    metavar="OURS=THEIRS",
    help="Read a column, by its name or number, as one of our fields, as facet or as ignore.",
)
@click.option(
    "--grade",
    "grades",
    multiple=True,
    callback=_pairs,
    metavar="WORD=GRADE",
    help="What a word or number in the file stands for on the study's scale.",
)
@click.option("--header-row", type=click.IntRange(min=0), help="The row that names the columns; 0 for none.")
@click.option("--encoding", default="", help="Such as cp1254, if it is not to be detected.")
@click.option("--dry-run", is_flag=True, help="Say how the files would be read, and import nothing.")
@question_option
def import_(
    study: str, files: list[Path], kind: str | None, dry_run: bool, question: str, **given: Any
) -> None:
    """Import queries, results or judgements, a saved search page, or a study's archive as STUDY."""
    if _imported_archive(study, files, dry_run):
        _ready_for_reports(study)
        return
    from judging.files.importing import Options, foresee_import, import_read
    from judging.files.reading import described, read_files
    from judging.files.sources import from_path

    with _asking(study, question, dry_run) as asked, _without_cycle_collection():
        read = read_files([from_path(path) for path in files], Options(kind=kind or "", **given), asked.scale)
        if dry_run:
            click.echo("\n".join(line for each in read for line in described(each)))
        outcome = foresee_import(asked, read) if dry_run else import_read(asked, read, by=None)
    for line in (*outcome.notes, outcome.summary):
        say(line)
    if not dry_run:
        _ready_for_reports(study)


def _ready_for_reports(slug: str) -> None:
    """Otherwise the first report or dashboard of a large study would wait for its labels to be worked out."""
    from judging.models import Result

    question = open_question(slug)
    if Result.objects.filter(capture__query__study=question.study).order_by()[LARGE:].exists():
        from analytics.labels import load_labels

        with _without_cycle_collection():
            load_labels(question)


def _imported_archive(slug: str, paths: list[Path], dry_run: bool) -> bool:
    from evalsite.start import start

    start()
    from judging.archives.reading import arrival_notes, import_archive, is_archive

    # A pipe can be read only once, and what cannot be read at all is refused later, by name.
    for path in (path for path in paths if os.access(path, os.R_OK) and path.is_file()):
        with path.open("rb") as file:
            if not is_archive(file):
                continue
            if len(paths) > 1 or dry_run:
                raise Refusal(f"{path} is a whole study. Import it by itself, and without --dry-run.")
            study = import_archive(file, slug=slug, owner=None)
            for line in (f"Imported the study “{study.title}” as {slug}.", *arrival_notes(study)):
                say(line)
            return True
    return False


@contextmanager
def _asking(study: str, key: str, dry_run: bool) -> Iterator["Question"]:
    from django.db import transaction

    from judging.design.screen import starting_screen

    if key != "screen":
        yield open_question(study, key)
        return
    with transaction.atomic() if dry_run else nullcontext():
        with starting_screen(open_question(study).study, by=None) as question:
            yield question
        if dry_run:
            transaction.set_rollback(True)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A large plan is millions of objects that all stay, and Python would search them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


COMMANDS = [import_]
