"""A study's API tokens: making, listing and revoking them one by one."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from engines.refusal import Refusal
from judging.log import log
from judging.members import MAX_DAYS, add_credential, expiry_after
from judging.models import Credential, Member, Study
from judging.text import checked_name

TOKEN_DAYS = 90


def token_expiry(days: int) -> datetime:
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A token can last from 1 to {MAX_DAYS} days.")
    return expiry_after(days)


@transaction.atomic
def create_token(member: Member, *, name: str, expires_at: datetime | None, by: Member | None) -> str:
    """The secret, which is not kept."""
    name = checked_name(name, "token's name", 100)
    if member.removed or member.kind != Member.Kind.PERSON:
        raise Refusal(f"{member.marked_name} cannot sign in, and so cannot have a token.")
    token, secret = add_credential(member, Credential.Kind.TOKEN, expires_at, by=by)
    token.name = name
    token.save(update_fields=["name"])
    return secret


def tokens_of(study: Study, *, managed_by: Member | None) -> QuerySet[Credential]:
    """Newest first. An owner manages everyone's; a researcher their own and the judges'."""
    tokens = Credential.objects.filter(member__study=study, kind=Credential.Kind.TOKEN)
    if managed_by is not None and managed_by.role != Member.Role.OWNER:
        tokens = tokens.filter(Q(member=managed_by) | Q(member__role=Member.Role.JUDGE))
    return tokens.select_related("member").order_by("-id")


@transaction.atomic
def revoke_token(token: Credential, *, by: Member | None) -> None:
    token.revoked = True
    if Credential.objects.filter(id=token.id, revoked=False).update(revoked=True):
        log(token.member.study_id, by, "token revoked", member=token.member_id, token=token.id)
