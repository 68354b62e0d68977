"""The command that fills the archive."""

import click

from evalsite.cli.options import open_question, say, study_argument


@click.command()
@study_argument
@click.option("--retry", is_flag=True, help="Also try again what failed before.")
def fetch(study: str, retry: bool) -> None:
    """Fetch, thumbnail and group the pictures that are pending."""
    found = open_question(study).study
    from evalsite.fetch import fetch_study

    for line in fetch_study(found, retry=retry):
        say(line)


COMMANDS = [fetch]
