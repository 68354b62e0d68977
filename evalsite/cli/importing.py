"""Bringing files into a study."""

from contextlib import nullcontext
from pathlib import Path

import click

from evalsite.cli.options import open_question, question_option, say, study_argument


@click.command("import")
@study_argument
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--as", "kind", type=click.Choice(["queries", "results", "judgements"]), help="What the files are."
)
@click.option("--engine", default="", help="Whose results these are, if the file does not say.")
@click.option("--query", default="", help="Which query they are for, if the file does not say.")
@click.option("--judge", default="", help="Whose judgements these are, if the file does not say.")
@question_option
def import_(
    study: str, files: list[Path], kind: str | None, engine: str, query: str, judge: str, question: str
) -> None:
    """Import queries, results or judgements: CSV, a zip with pictures, or a saved search page."""
    screens = question == "screen"
    asked = open_question(study) if screens else open_question(study, question)
    from judging.design.screen import starting_screen
    from judging.files.importing import Options, import_files
    from judging.files.sources import from_path

    options = Options(kind=kind or "", engine=engine, query=query, judge=judge)
    sources = [from_path(path) for path in files]
    with starting_screen(asked.study, by=None) if screens else nullcontext(asked) as asked:
        outcome = import_files(asked, sources, options, by=None)
    for line in (*outcome.notes, outcome.summary):
        say(line)


COMMANDS = [import_]
