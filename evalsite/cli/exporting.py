"""Taking a study out as files."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, question_option, say, study_argument
from evalsite.cli.printing import consensus_option

TABLES = ["queries", "results", "judgements", "remarks", "labels", "documents"]
FORMATS = ["csv", "tsv", "xlsx", "jsonl"]


@click.command()
@study_argument
@click.argument("what", type=click.Choice([*TABLES, "qrels", "run", "quepid", "archive"]))
@click.option("--engine", default="", help="Only this engine's results.")
@consensus_option
@question_option
@click.option("--format", type=click.Choice(FORMATS), help="Of a table.  [default: as FILE ends, else csv]")
@click.option("--anonymous", is_flag=True, help="Leave the judges' names out of an archive.")
@click.option("-o", "--output", default="-", metavar="FILE", help="[default: standard output]")
def export(
    study: str,
    what: str,
    engine: str,
    consensus: str,
    question: str,
    format: str | None,
    anonymous: bool,
    output: str,
) -> None:
    """Write part of a study as a table, as TREC files or as Quepid ratings, or all of it as an archive."""
    if anonymous and what != "archive":
        raise Refusal("Only an archive can be made anonymous.")
    if what == "archive" and (engine or format):
        raise Refusal("An archive is a zip of the whole study, so it takes no --engine or --format.")
    suffix = Path(output).suffix[1:].lower()
    format = format or (suffix if what in TABLES and suffix in FORMATS else "")
    if (what == "archive" or format == "xlsx") and output == "-" and sys.stdout.isatty():
        raise Refusal("This is not text for a terminal. Name a file with -o.")
    asked = open_question(study, question)
    if what == "archive":
        from judging.archives.writing import archive_pieces

        write_whole(archive_pieces(asked.study, anonymous=anonymous), output)
        return
    from judging.files.exports import export_file

    exported = export_file(asked, what, format=format, engine=engine, consensus=consensus)
    write_whole(exported.pieces, output)
    if exported.advice:
        say(exported.advice)


def write_whole(pieces: Iterable[bytes], output: str) -> None:
    """A file takes its name only once it is complete, so a failure leaves what was there."""
    path = Path(output)
    if output == "-" or (path.exists() and not path.is_file() and not path.is_dir()):  # a pipe or a device
        with click.open_file(output, "wb") as stream:
            stream.writelines(pieces)
            stream.flush()
        return
    path = path.resolve()
    partial = path.parent / f".evalsite-{os.getpid()}.part"
    try:
        with partial.open("wb") as file:
            if path.is_file():
                partial.chmod(path.stat().st_mode)
            file.writelines(pieces)
        partial.replace(path)
    except OSError as error:
        raise Refusal(f"{output} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


COMMANDS = [export]
