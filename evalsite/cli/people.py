"""Commands that let people into a study."""

import click

from evalsite.cli.options import open_question, study_argument


@click.command()
@study_argument
@click.argument("name")
@click.option("--role", type=click.Choice(["judge", "researcher"]), help="[default: judge]")
@click.option("--token", is_flag=True, help="Print an API token instead of a link.")
def invite(study: str, name: str, role: str | None, token: bool) -> None:
    """Print a sign-in link for a judge or a researcher."""
    found = open_question(study).study
    from evalsite.address import link_to
    from judging.members import admit, issue_credential
    from judging.models import Credential

    member = admit(found, name=name, role=role, by=None)
    secret = issue_credential(member, Credential.Kind.TOKEN if token else Credential.Kind.LINK, by=None)
    click.echo(secret if token else link_to("join", secret))


COMMANDS = [invite]
