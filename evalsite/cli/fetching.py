"""The command that fills the archive."""

import click

from evalsite.cli.options import open_question, say, study_argument


@click.command()
@study_argument
@click.option("--retry", is_flag=True, help="Also try again what failed before.")
@click.option("--source-pages", is_flag=True, help="Also archive the pages that image results came from.")
@click.option(
    "--top",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Only the source pages of each list's top N.",
)
def fetch(study: str, retry: bool, source_pages: bool, top: int | None) -> None:
    """Archive the pictures and pages that are pending, and group the pictures."""
    if top and not source_pages:
        raise click.UsageError("--top goes with --source-pages.")
    found = open_question(study).study
    from evalsite.fetch import fetch_study
    from judging.webpages.sources import request_source_pages

    if source_pages:
        request_source_pages(found, top=top, by=None)
    for line in fetch_study(found, retry=retry):
        say(line)


COMMANDS = [fetch]
