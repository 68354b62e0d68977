"""The command that compares engines, and gates a release."""

import sys
from typing import Any

import click

from evalsite.cli.options import study_argument
from evalsite.cli.printing import analysis_options, run_analysis

EXIT_CODES = {"not worse": 0, "worse": 3, "undecided": 4}  # 1 and 2 are errors


def _a_name(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    # An unset variable in a script must not quietly gate some other pair.
    if name is not None and not name.strip():
        raise click.BadParameter("it is empty; name an engine.")
    return name


@click.command()
@study_argument
@click.option("--measure", default="P@10", show_default=True, help="One or several, as in P@10,nDCG@10.")
@click.option("--engine", multiple=True, metavar="NAME", help="Only these engines; repeat it.")
@click.option(
    "--candidate",
    metavar="NAME",
    callback=_a_name,
    help="Compare this engine with the baseline, or all others.",
)
@click.option(
    "--baseline",
    metavar="NAME",
    callback=_a_name,
    help="Compare the candidate, or all others, with this engine.",
)
@click.option(
    "--fail-if-worse",
    is_flag=True,
    help="Exit with 3 if the candidate is worse, and 4 if that is undecided. "
    "Of two engines, the candidate is the one added later.",
)
@click.option("--margin", type=float, help="The loss that is tolerated: 0.02 is two points of P@10.")
@click.option("--row", type=int, help="The row whose queries `--table queries` prints.  [default: 1]")
@analysis_options
def compare(**options: Any) -> None:
    """Compare engines query by query, or gate a release."""
    findings = run_analysis("compare", **options)
    if options["fail_if_worse"]:
        sys.exit(EXIT_CODES[findings.sheet("gate").lines[0]["overall"]])


COMMANDS: list[click.Command] = [compare]
