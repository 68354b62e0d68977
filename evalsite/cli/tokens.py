"""Commands for a study's API tokens."""

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import format_option, print_data, print_table


@click.group()
def token() -> None:
    """Create, list and revoke API tokens."""


@token.command()
@study_argument
@click.argument("name")
@click.option("--member", default="", help="Whom it acts as.  [default: the installation's owner]")
@click.option("--days", type=int, help="How long it lasts.  [default: 90]")
def create(study: str, name: str, member: str, days: int | None) -> None:
    """Print a new token. NAME says what it is for."""
    found = open_question(study).study
    from django.db import transaction

    from judging.accounts import owner_account
    from judging.members import add_owner, find_member
    from judging.tokens.issuing import TOKEN_DAYS, create_token, token_expiry

    expires_at = token_expiry(TOKEN_DAYS if days is None else days)
    with transaction.atomic():
        holder = find_member(found, member) if member else add_owner(found, owner_account())
        if holder is None:
            raise Refusal(f"This study has no member called “{member}”. `evalsite invite` adds one.")
        secret = create_token(holder, name=name, expires_at=expires_at, by=None)
    say(f"It acts as {holder.name} ({holder.role}) until {expires_at:%Y-%m-%d}, and is shown only now.")
    click.echo(secret)


@token.command("list")
@study_argument
@format_option
def list_(study: str, form: str) -> None:
    """List the tokens, without their secrets."""
    found = open_question(study).study
    from judging.api.tokens import Token
    from judging.tokens.issuing import tokens_of

    header = list(Token.model_fields)
    rows = [Token.from_orm(each).model_dump(mode="json") for each in tokens_of(found, managed_by=None)]
    if form == "table":
        print_table(header, [[str(value or "–") for value in row.values()] for row in rows])
    else:
        print_data(form, header, rows)


@token.command()
@study_argument
@click.argument("number", metavar="ID", type=click.IntRange(1, 2**63 - 1))
def revoke(study: str, number: int) -> None:
    """End one token, by its id in the list."""
    found = open_question(study).study
    from judging.tokens.issuing import revoke_token, tokens_of

    chosen = tokens_of(found, managed_by=None).filter(id=number).first()
    if chosen is None:
        raise Refusal(f"This study has no token {number}. `evalsite token list {study}` lists them.")
    revoke_token(chosen, by=None)
    say(f"Revoked token {number} of {chosen.member.name}.")


COMMANDS: list[click.Command] = [token]
