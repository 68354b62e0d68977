from typing import Any

import click

from evalsite.cli.options import study_argument
from evalsite.cli.printing import analysis_options, run_analysis


@click.command("how-many")
@study_argument
@click.option("--pages", type=int, help="How many pages deep to train and to forecast.  [default: 10]")
@click.option("--page-size", type=int, help="Results to a page.  [default: 20]")
@click.option("--listed-only", is_flag=True, help="End each query's forecast where its list ends.")
@analysis_options
def how_many(**options: Any) -> None:
    """Estimate how many relevant images there are.

    The tables are totals, errors, orders, pages and queries.
    """
    run_analysis("how-many", **options)


COMMANDS: list[click.Command] = [how_many]
