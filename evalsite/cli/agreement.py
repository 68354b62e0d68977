"""The command that prints how far judges agree."""

import json
from typing import TYPE_CHECKING

import click

from evalsite.cli.options import open_question, question_option, say, study_argument
from evalsite.cli.printing import format_option, print_bytes, print_sheet, print_table

if TYPE_CHECKING:
    from analytics.agreement.report import Agreement
    from analytics.findings import Sheet

PARTS = ["summary", "pairs", "judges"]
SHORT_TABLE = 50  # rows; a longer one is printed only when it is asked for


def _sheet(found: "Agreement", part: str) -> "Sheet":
    from analytics.tables.judges import pairs_sheet, quality_sheet, statistics_sheet

    if part == "summary":
        return statistics_sheet(found)
    return pairs_sheet(found) if part == "pairs" else quality_sheet(found)


def _print_overall(found: "Agreement") -> None:
    from analytics.agreement.summary import TITLES
    from analytics.tables.judges import figure_text

    line = found.overall.data()
    rows = [["Shared items", f"{line['items']:,}"], ["Judges", f"{line['judges']:,}"]]
    rows += [[title, figure_text(name, line)] for name, title in TITLES.items()]
    print_table(["statistic", "value (95% interval)"], rows)


def _print_tables(found: "Agreement", only: str | None) -> None:
    for part in [only] if only else PARTS:
        sheet = _sheet(found, part)
        if part == "summary" and not found.by:
            _print_overall(found)
        elif part == "summary" or only:
            print_sheet("table", sheet)
        elif len(sheet.lines) > SHORT_TABLE:
            say(f"`--only {part}` lists the {len(sheet.lines):,} {part}.")
        elif sheet.lines:
            print_bytes(b"\n")
            print_sheet("table", sheet)


@click.command()
@study_argument
@click.option("--by", default="", help="Facets to split by, such as topic,popularity; or query.")
@click.option(
    "--only",
    type=click.Choice(PARTS),
    help="One table. A file holds only one, by default the summary; JSON always holds all.",
)
@format_option
@question_option
def agreement(study: str, by: str, only: str | None, form: str, question: str) -> None:
    """Print how far the judges agree, and each judge's quality."""
    asked = open_question(study, question)
    from analytics.agreement.report import Agreement

    found = Agreement.of(asked, by)
    if form == "json":
        print_bytes(f"{json.dumps(found.data(), indent=1)}\n".encode())
    elif form == "table":
        _print_tables(found, only)
    else:
        print_sheet(form, _sheet(found, only or "summary"))
    for note in filter(None, [found.overall.reason, found.overall.caveat, *found.notes]):
        say(note)


COMMANDS = [agreement]
