"""Letting a visitor in by an open link or a crowd link."""

from dataclasses import dataclass, field
from itertools import count

from django.db import transaction
from django.utils import timezone

from engines.refusal import Refusal
from judging.invitations.links import is_full, is_live
from judging.invitations.platforms import is_guessable
from judging.log import log
from judging.members import (
    LINK_DAYS,
    add_credential,
    digest,
    expiry_after,
    first_free_name,
    lock_members,
    save_member,
    taken_names,
    valid_credentials,
)
from judging.models import Credential, Invitation, Member
from judging.text import checked_name, fold


@dataclass(frozen=True)
class Visitor:
    name: str = ""  # at an open link
    participant: str = ""  # at a crowd link
    submission: dict[str, str] = field(default_factory=dict)
    agreed_to: str = ""  # the mark of the consent text that they were shown


@dataclass(frozen=True)
class Admission:
    credential: Credential
    secret: str = ""  # of their personal link, if they need one to come back


def consent_mark(invitation: Invitation) -> str:
    return digest(invitation.consent)


def check_visitor(invitation: Invitation, participant: str) -> Member | None:
    """The judge that a returning participant is, or None for a newcomer. Refuses who cannot come in."""
    if participant and (known := invitation.study.members.filter(participant__iexact=participant).first()):
        _check_return(known)
        return known
    if invitation.study.finished:
        raise Refusal("Judging in this study is finished.")
    if is_full(invitation):
        raise Refusal("All the places are taken.")
    return None


def _check_return(member: Member) -> None:
    came_by = member.invitation
    if (
        came_by is None
        or came_by.kind != Invitation.Kind.CROWD
        or member.removed
        or member.researches
        or not (_held_link(member) or (came_by.revoked and not _was_singled_out(member)))
    ):
        raise Refusal("This participant id cannot be used here. Please contact the researcher.")
    if is_guessable(member.participant):
        raise Refusal(
            "This participant id is in use. If it is yours, go on in the browser where you began, "
            "or open the personal link that you were given there."
        )


def _was_singled_out(member: Member) -> bool:
    """Those signed out with a whole link may come back by its successor; one singled out may not."""
    events = member.study.events.filter(
        action__in=["link issued", "links withdrawn"], details__member=member.id
    )
    return events.values_list("action", flat=True).last() == "links withdrawn"


def _held_link(member: Member) -> Credential | None:
    return valid_credentials().filter(member=member, kind=Credential.Kind.LINK).last()


def _session_only(member: Member) -> Credential:
    """A participant comes back by their id, so this link is shown to nobody and cannot be opened."""
    return add_credential(member, Credential.Kind.LINK, timezone.now(), by=member)[0]


@transaction.atomic
def admit_visitor(invitation: Invitation, visitor: Visitor) -> Admission:
    lock_members(invitation.study_id)
    opened = invitation.digest
    invitation.refresh_from_db()
    if invitation.digest != opened or not is_live(invitation):
        raise Refusal("This link has just been closed.")
    if known := check_visitor(invitation, visitor.participant):
        log(known.study_id, known, "participant returned", invitation=invitation.id, **visitor.submission)
        return Admission(_held_link(known) or _session_only(known))
    member = _enrol(invitation, visitor)
    if member.participant and not is_guessable(member.participant):
        return Admission(_session_only(member))
    until = max(invitation.expires_at, expiry_after(LINK_DAYS))
    return Admission(*add_credential(member, Credential.Kind.LINK, until, by=member))


def _name_for(invitation: Invitation, visitor: Visitor) -> str:
    if invitation.kind == Invitation.Kind.CROWD:
        # Names are in exports, which get published. An id identifies a person, and lets them in.
        return first_free_name(invitation.study, (f"participant {number}" for number in count(1)))
    name = checked_name(visitor.name, "name", 100)
    if fold(name) in taken_names(invitation.study):
        raise Refusal(
            f"The name “{name}” is taken. If that is you, open your personal link. If not, add to the name."
        )
    return name


def _enrol(invitation: Invitation, visitor: Visitor) -> Member:
    if invitation.consent and visitor.agreed_to != consent_mark(invitation):
        changed = "The text has changed since you opened this page. " if visitor.agreed_to else ""
        raise Refusal(f"{changed}To take part, read the text and tick “I agree”.")
    member = Member(
        study=invitation.study,
        name=_name_for(invitation, visitor),
        invitation=invitation,
        participant=visitor.participant,
        consented_at=timezone.now() if invitation.consent else None,
    )
    save_member(member)
    came = {"member": member.id, "invitation": invitation.id}
    ids = {"participant": member.participant, **visitor.submission} if member.participant else {}
    log(member.study_id, member, "member admitted", role=member.role, **came, **ids)
    if member.consented_at:
        at = member.consented_at.isoformat()
        log(member.study_id, member, "consent given", text=invitation.consent, at=at, **came)
    return member
