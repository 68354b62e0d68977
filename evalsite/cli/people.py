"""Commands that let people into a study."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, say, study_argument

if TYPE_CHECKING:
    from judging.models import Study

LINK_ACTIONS = ["change", "replace", "revoke", "sign_out"]


@click.command()
@study_argument
@click.argument("name")
@click.option("--role", type=click.Choice(["judge", "researcher"]), help="[default: judge]")
@click.option("--token", is_flag=True, help="Print an API token instead of a link.")
@click.option("--days", type=int, help="How long it lasts.  [default: 30; a token never expires]")
@click.option(
    "--revoke", is_flag=True, help="End the link, or a member's links, or with --token their tokens."
)
@click.option("--open", is_flag=True, help="NAME is a link for many judges, who each give a name.")
@click.option("--crowd", is_flag=True, help="NAME is a link for many judges, who come with a participant id.")
@click.option("--places", type=int, help="The most judges that the link admits.  [default: 100]")
@click.option("--quota", type=int, help="Images per judge.")
@click.option("--consent", type=click.Path(path_type=Path), help="A text file that visitors must agree to.")
@click.option("--completion-code", help="For a judge who has done their share.")
@click.option("--screen-out-code", help="For a judge who fails the practice round.")
@click.option("--completion-url", help="Where they go next; {code} stands for their code.")
@click.option("--change", is_flag=True, help="Set the given options on a link that exists.")
@click.option("--replace", is_flag=True, help="Print a new address for the link, and end the old one.")
@click.option("--sign-out", is_flag=True, help="Revoke the link, and sign out those who came by it.")
def invite(study: str, name: str, **options: Any) -> None:
    """Print a sign-in link for a judge or a researcher, or one link for many judges."""
    given = {option: value for option, value in options.items() if value is not None and value is not False}
    kind = next((kind for kind in ("open", "crowd") if given.pop(kind, False)), None)
    if kind is None:
        _only(given, ["role", "token", "days", "revoke"], "needs --open or --crowd")
        if given.pop("revoke", False):
            _only(given, ["token"], "does not go with --revoke")
            _revoke_member(open_question(study).study, name, **given)
        else:
            _invite_member(open_question(study).study, name, **given)
        return
    _only(given, [*(given.keys() - {"role", "token", "crowd"})], f"does not go with --{kind}")
    if "sign_out" in given:
        given.pop("revoke", None)
    action = next((action for action in LINK_ACTIONS if given.pop(action, False)), "create")
    allowed = given.keys() - LINK_ACTIONS if action in ("create", "change") else []
    _only(given, [*allowed], f"does not go with {_flag(action)}")
    if "consent" in given:
        given["consent"] = _read_text(given["consent"])
    _manage_link(open_question(study).study, name, kind, action, given)


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _only(given: dict[str, Any], allowed: list[str], complaint: str) -> None:
    if stray := given.keys() - allowed:
        raise click.UsageError(f"{_flag(min(stray))} {complaint}.")


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text.") from None


def _invite_member(
    study: "Study", name: str, role: str | None = None, token: bool = False, days: int | None = None
) -> None:
    from django.db import transaction

    from evalsite.address import link_to
    from judging.members import admit, issue_credential
    from judging.models import Credential

    kind = Credential.Kind.TOKEN if token else Credential.Kind.LINK
    with transaction.atomic():
        secret = issue_credential(admit(study, name=name, role=role, by=None), kind, by=None, days=days)
    click.echo(secret if token else link_to("join", secret))


def _revoke_member(study: "Study", name: str, token: bool = False) -> None:
    from judging.members import find_member, withdraw
    from judging.models import Credential

    member = find_member(study, name)
    if member is None:
        raise Refusal(f"This study has no member called “{name}”. For a link, add --open or --crowd.")
    kind = Credential.Kind.TOKEN if token else Credential.Kind.LINK
    withdraw(member, kind, by=None)
    say(f"Revoked the {kind}s of {member.name}.")


def _manage_link(study: "Study", name: str, kind: str, action: str, terms: dict[str, Any]) -> None:
    from evalsite.address import link_to
    from judging.invitations import links

    if action == "create":
        created, secret = links.create_link(study, kind=kind, name=name, by=None, **terms)
        say(f"It admits up to {created.places:,} until {created.expires_at:%Y-%m-%d %H:%M} UTC.")
        click.echo(link_to("enter", secret))
        return
    invitation = links.link_named(study, name)
    if invitation is None or invitation.kind != kind:
        raise Refusal(f"This study has no {kind} link called “{name}”.")
    if action == "change":
        links.change_link(invitation, by=None, **terms)
        say(f"Changed {invitation.name}. Its address is the same.")
    elif action == "replace":
        click.echo(link_to("enter", links.replace_link(invitation, by=None)))
    else:
        links.revoke_link(invitation, sign_out=action == "sign_out", by=None)
        say(f"Revoked {invitation.name}. All judgements are kept.")


@click.command()
@study_argument
def participants(study: str) -> None:
    """Write who came by an open or crowd link, and what they did, as CSV."""
    found = open_question(study).study
    from judging.invitations.participants import participants_csv

    for piece in participants_csv(found):
        click.echo(piece.encode(), nl=False)


COMMANDS = [invite, participants]
