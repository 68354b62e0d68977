"""Printing what an analysis found."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from engines.refusal import Refusal
from evalsite.cli.options import question_option, say

if TYPE_CHECKING:
    from analytics.findings import Findings, Sheet

OUTPUT = "evalsite.output"
FORMS_BY_ENDING = {"csv": "csv", "json": "json", "xlsx": "xlsx", "tex": "latex"}


def _keep_output(context: click.Context, _: click.Parameter, file: Any) -> None:
    context.meta[OUTPUT] = file


def _chosen_form(context: click.Context, _: click.Parameter, form: str | None) -> str:
    file = context.meta.get(OUTPUT)
    if form == "xlsx" and not file and sys.stdout.isatty():
        raise Refusal("A terminal cannot show XLSX. Name a file, as in -o table.xlsx.")
    return form or FORMS_BY_ENDING.get(file.name.rpartition(".")[2].lower() if file else "", "table")


def format_option(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `form`. What it prints with this module's functions goes to the file of `-o`."""
    command = click.option(
        "-o",
        "--output",
        type=click.File("wb", lazy=True),
        metavar="FILE",
        is_eager=True,
        expose_value=False,
        callback=_keep_output,
        help="[default: standard output]",
    )(command)
    return click.option(
        "--format",
        "form",
        type=click.Choice(["table", *FORMS_BY_ENDING.values()]),
        callback=_chosen_form,
        help="[default: by the ending of -o, else table]",
    )(command)


consensus_option = click.option(
    "--consensus",
    type=click.Choice(["median", "dawid-skene"]),
    default="median",
    show_default=True,
    help="How judges' grades become labels.",
)
SCOPE_OPTIONS = [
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
]
table_option = click.option("--table", default="", help="Which of its tables to print.  [default: the first]")


def scope_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(SCOPE_OPTIONS):
        command = option(command)
    return command


def analysis_options(command: Callable[..., None]) -> Callable[..., None]:
    return question_option(scope_options(table_option(format_option(command))))


def run_analysis(name: str, *, study: str, form: str, table: str, **options: Any) -> "Findings":
    """Prints one table. Sentences and caveats go to standard error, unless people are reading."""
    from evalsite.start import start

    start()
    from analytics.analyses import load
    from judging.studies import find_study

    module = load(name)
    asked = module.Options.of(options)
    findings: Findings = module.find(find_study(study), asked)
    if findings.sheets or table or form != "table":
        print_sheet(form, findings.sheet(table).narrowed(asked.where, common=asked.common))
    for sentence in findings.sentences:
        click.echo(sentence, err=form != "table")
    for caveat in findings.caveats:
        say(caveat)
    return findings


def print_sheet(form: str, sheet: "Sheet") -> None:
    from analytics.sheet_files import sheet_file

    if form == "table":
        columns = sheet.read_columns
        print_table(
            [each.label for each in columns], [[each.text(line) for each in columns] for line in sheet.lines]
        )
    else:
        print_bytes(sheet_file(sheet, form))


def _output() -> Any:
    context = click.get_current_context(silent=True)
    return context and context.meta.get(OUTPUT)


def print_bytes(data: bytes) -> None:
    click.echo(data, _output(), nl=False)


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
        if _output():
            print_bytes(f"{line.rstrip()}\n".encode())
        else:
            click.secho(line.rstrip(), bold=True if number == 0 else None)


def print_data(form: str, header: Sequence[str], rows: Sequence[dict[str, Any]]) -> None:
    from analytics.findings import Sheet

    name = click.get_current_context().info_name or "table"
    print_sheet(form, Sheet.plain(name, name.capitalize(), header, rows))
