"""Making, changing and ending the links that admit many judges."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging.invitations.terms import DEFAULT_PLACES, TERMS, set_terms
from judging.log import log
from judging.members import LINK_DAYS, digest, expiry_after, lock_members, new_secret, release_grids
from judging.models import Credential, Invitation, Member, Study
from judging.text import fold


def link_with_secret(secret: str) -> Invitation | None:
    return Invitation.objects.filter(digest=digest(secret)).select_related("study").first()


def link_named(study: Study, name: str) -> Invitation | None:
    return next((each for each in study.invitations.all() if fold(each.name) == fold(name)), None)


def is_live(invitation: Invitation) -> bool:
    return not invitation.revoked and invitation.expires_at > timezone.now()


def counted_links(study: Study) -> QuerySet[Invitation]:
    """Each with the places `taken`, and how many of those judges have `completed`."""
    present = Q(members__removed=False)
    return study.invitations.order_by("id").annotate(
        taken=Count("members", filter=present),
        completed=Count("members", filter=present & Q(members__completed_at__isnull=False)),
    )


def is_full(invitation: Invitation) -> bool:
    taken = invitation.members.filter(removed=False).count()
    return invitation.places is not None and taken >= invitation.places


def state_of(invitation: Invitation) -> str:
    if not is_live(invitation):
        return "revoked" if invitation.revoked else "expired"
    return "full" if is_full(invitation) else "live"


def _save(invitation: Invitation, terms: dict[str, Any], action: str, by: Member | None) -> None:
    set_terms(invitation, terms)
    if link_named(invitation.study, invitation.name) not in (None, invitation):
        raise Refusal(f"This study already has a link called “{invitation.name}”.")
    invitation.save()
    stated = {name: getattr(invitation, name) for name in ["kind", *TERMS]}
    expires_at = invitation.expires_at.isoformat()
    log(invitation.study_id, by, action, invitation=invitation.id, expires_at=expires_at, **stated)


def _lock(invitation: Invitation) -> None:
    lock_members(invitation.study_id)
    invitation.refresh_from_db()


@transaction.atomic
def create_link(
    study: Study, *, kind: str, by: Member | None, days: int = LINK_DAYS, **terms: Any
) -> tuple[Invitation, str]:
    """The link, and its secret, which is not kept."""
    lock_members(study.id)
    secret = new_secret()
    invitation = Invitation(
        study=study, kind=kind, digest=digest(secret), expires_at=expiry_after(days), places=DEFAULT_PLACES
    )
    _save(invitation, terms, "invitation created", by)
    return invitation, secret


@transaction.atomic
def change_link(invitation: Invitation, *, by: Member | None, days: int | None = None, **terms: Any) -> None:
    """`days` count from now. Fewer places than are taken turn nobody out."""
    _lock(invitation)
    if days is not None:
        invitation.expires_at = expiry_after(days)
    _save(invitation, terms, "invitation changed", by)


@transaction.atomic
def replace_link(invitation: Invitation, *, by: Member | None) -> str:
    """A new address for the same terms and places. The old one stops working, and its judges stay."""
    _lock(invitation)
    if invitation.revoked:
        raise Refusal(f"“{invitation.name}” is revoked. Create another link.")
    if not is_live(invitation):
        raise Refusal(f"“{invitation.name}” has expired. Give it more days first.")
    secret = new_secret()
    invitation.digest = digest(secret)
    invitation.save(update_fields=["digest"])
    log(invitation.study_id, by, "invitation replaced", invitation=invitation.id)
    return secret


@transaction.atomic
def revoke_link(invitation: Invitation, *, sign_out: bool, by: Member | None) -> None:
    _lock(invitation)
    invitation.revoked = True
    invitation.save(update_fields=["revoked"])
    if sign_out:
        # Someone who has since been made a researcher no longer depends on this link.
        judges = invitation.members.filter(role=Member.Role.JUDGE)
        release_grids(judges)
        Credential.objects.filter(member__in=judges).update(revoked=True)
    log(invitation.study_id, by, "invitation revoked", invitation=invitation.id, signed_out=sign_out)
