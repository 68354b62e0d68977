"""Printing what an analysis found."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from evalsite.cli.options import question_option, say

if TYPE_CHECKING:
    from analytics.findings import Findings

format_option = click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True
)
consensus_option = click.option(
    "--consensus",
    type=click.Choice(["median", "dawid-skene"]),
    default="median",
    show_default=True,
    help="How judges' grades become labels.",
)
ANALYSIS_OPTIONS = [
    question_option,
    click.option("--where", multiple=True, metavar="FACET=VALUE", help="Only these queries."),
    click.option("--common", is_flag=True, help="Only the queries for which every engine has a list."),
    click.option(
        "--missing",
        type=click.Choice(["skip", "zero"]),
        default="skip",
        show_default=True,
        help="What to do where an engine has no list for a query.",
    ),
    consensus_option,
    click.option("--table", default="", help="Which of its tables to print.  [default: the first]"),
    format_option,
]


def analysis_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(ANALYSIS_OPTIONS):
        command = option(command)
    return command


def run_analysis(name: str, *, study: str, form: str, table: str, **options: Any) -> "Findings":
    """Prints one table. Sentences and caveats go to standard error, unless people are reading."""
    from evalsite.start import start

    start()
    from analytics.analyses import load
    from engines.refusal import Refusal
    from judging.studies import find_study

    module = load(name)
    findings: Findings = module.find(find_study(study), module.Options.of(options))
    sheet = next((each for each in findings.sheets if table in ("", each.name)), None)
    if sheet is None:
        raise Refusal(
            f"There is no table “{table}”. There are: {', '.join(s.name for s in findings.sheets)}."
        )
    if form == "table":
        columns = sheet.read_columns
        print_table(
            [each.label for each in columns], [[each.text(line) for each in columns] for line in sheet.lines]
        )
    else:
        print_data(form, [column.name for column in sheet.columns], sheet.data())
    for sentence in findings.sentences:
        click.echo(sentence, err=form != "table")
    for caveat in findings.caveats:
        say(caveat)
    return findings


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    # Not rich's own table: it cuts cells to fit, and takes seconds over a few thousand rows.
    printable = [
        ["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in (header, *rows)
    ]
    widths = [max(cell_len(row[column]) for row in printable) for column in range(len(header))]
    for number, row in enumerate(printable):
        line = "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        click.secho(line.rstrip(), bold=True if number == 0 else None)


def print_data(form: str, header: Sequence[str], rows: Sequence[dict[str, Any]]) -> None:
    from judging.files.tables import csv_lines

    if form == "json":
        click.echo(json.dumps(rows, indent=1))
    else:
        sys.stdout.buffer.writelines(
            piece.encode() for piece in csv_lines(header, ([*row.values()] for row in rows))
        )
