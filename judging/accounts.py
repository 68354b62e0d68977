"""Accounts. A link opens one study; an account gathers a researcher's studies and lets them create more."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction

from judging.log import log
from judging.models import Member


class OwnerTokens(PasswordResetTokenGenerator):
    """Good for a day, and until the password changes."""

    key_salt = "judging.accounts.OwnerTokens"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.pk}{user.password}{timestamp}"


def owner_account() -> User:
    """The account of whoever can run commands here. It reaches every study, and starts with no password."""
    defaults = {"username": "owner", "password": make_password(None)}
    return User.objects.get_or_create(is_superuser=True, defaults=defaults)[0]


def owner_token(owner: User) -> str:
    return OwnerTokens().make_token(owner)


def owner_for(token: str) -> User | None:
    owner = User.objects.filter(is_superuser=True).first()
    return owner if OwnerTokens().check_token(owner, token) else None


@transaction.atomic
def attach(user: User, members: list[Member]) -> None:
    """Let an account reach the studies in which its holder has come in by a researcher's link."""
    if user.is_superuser:
        return
    for member in members:
        free = member.researches and member.user_id is None
        if free and not Member.objects.filter(study=member.study_id, user=user).exists():
            Member.objects.filter(id=member.id).update(user=user)
            log(member.study_id, member, "account attached", account=user.username)
