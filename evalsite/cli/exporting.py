"""Taking a study out as files."""

import sys

import click

from evalsite.cli.options import open_question, question_option, study_argument
from evalsite.cli.printing import consensus_option


@click.command()
@study_argument
@click.argument(
    "what",
    type=click.Choice(["queries", "results", "judgements", "remarks", "labels", "documents", "qrels", "run"]),
)
@click.option("--engine", default="", help="Only this engine's results.")
@consensus_option
@question_option
@click.option("-o", "--output", default="-", metavar="FILE", help="[default: standard output]")
def export(study: str, what: str, engine: str, consensus: str, question: str, output: str) -> None:
    """Write part of a study as CSV, or as TREC files."""
    asked = open_question(study, question)
    from judging.files import exports

    pieces = exports.export(asked, what, engine=engine, consensus=consensus)
    with click.open_file(output, "wb") as file:
        file.writelines(piece.encode() for piece in pieces)
    sys.stdout.flush()


COMMANDS = [export]
