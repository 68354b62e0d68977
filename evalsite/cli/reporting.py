"""Commands that take a study's figures to other people."""

from typing import Any

import click

from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import format_option, print_data, scope_options


@click.command()
@study_argument
@scope_options
@click.option("-o", "--output", default="-", metavar="FILE", help="[default: standard output]")
def paper(study: str, output: str, **options: Any) -> None:
    """Write the study's findings and methods as one HTML file that prints well."""
    found = open_question(study).study
    from analytics.analyses.scope import Scope
    from analytics.reporting import html_report

    report = html_report(found, Scope.of(options)).encode()
    with click.open_file(output, "wb") as file:
        file.write(report)


@click.command()
@study_argument
@click.argument("name", required=False)
@click.option("--days", type=int, help="Until the link expires.  [default: never]")
@click.option("--revoke", type=click.IntRange(1, 2**62), metavar="ID", help="End this link at once.")
@format_option
def share(study: str, name: str | None, days: int | None, revoke: int | None, form: str) -> None:
    """Print a read-only dashboard link for NAME. Without a name, list the links."""
    if name is None and days is not None:
        raise click.UsageError("--days needs the NAME of a new link.")
    if name is not None and revoke:
        raise click.UsageError("Give either a NAME or --revoke.")
    found = open_question(study).study
    from analytics import sharing
    from evalsite.address import link_to

    if revoke:
        sharing.revoke(found, revoke, by=None)
        say(f"Link {revoke} is revoked.")
    elif name is not None:
        click.echo(link_to("shared", sharing.share(found, name=name, days=days, by=None)))
        say("It is shown only once. Whoever has it sees the dashboard.")
    else:
        lines = [
            {
                "id": link.id,
                "name": link.name,
                "state": link.state,
                "expires": link.expires_at and link.expires_at.isoformat(timespec="minutes"),
            }
            for link in found.shared_links.all()
        ]
        print_data(form, ["id", "name", "state", "expires"], lines)


COMMANDS = [paper, share]
