"""Who is in a study, and the links and tokens that let them in."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging.log import log
from judging.models import Credential, Member, Study
from judging.text import checked_name, fold
from judging.versions import touch_study

LINK_DAYS = 30


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def valid_credentials() -> QuerySet[Credential]:
    return Credential.objects.filter(revoked=False, member__removed=False).select_related("member__study")


def find_credential(secret: str, kind: Credential.Kind) -> Credential | None:
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return valid_credentials().filter(unexpired, kind=kind, digest=digest(secret)).first()


def find_member(study: Study, name: str) -> Member | None:
    return next((member for member in study.members.all() if fold(member.name) == fold(name)), None)


def counted_machines(study: Study) -> list[Member]:
    """The simulations and models whose judgements are in the labels. Every figure must own up to them."""
    return list(study.members.filter(counted=True).exclude(kind=Member.Kind.PERSON))


@transaction.atomic
def admit(study: Study, *, name: str, role: str | None, by: Member | None) -> Member:
    """The member of that name, new or not. Without a role, a new one judges and a known one keeps theirs."""
    name = checked_name(name, "name", 100)
    member = find_member(study, name) or Member(study=study, name=name)
    if member.kind != Member.Kind.PERSON:
        raise Refusal(f"{member.marked_name} is not a person. Choose another name.")
    if by is not None and by != member:
        if member.role == Member.Role.OWNER:
            raise Refusal(f"{member.name} owns this study and signs in with their own account.")
        if by.role != Member.Role.OWNER and (member.researches or role == Member.Role.RESEARCHER):
            raise Refusal("Only an owner can invite researchers.")
    if role and member.role not in (role, Member.Role.OWNER):
        if member.pk:
            # Links that were handed out under one role must not gain the powers of another.
            member.credentials.update(revoked=True)
        member.role = role
    member.removed = False
    try:
        member.save()
    except IntegrityError:
        raise Refusal(f"An import is adding “{name}” just now. Try again in a moment.") from None
    log(study.id, by, "member admitted", member=member.id, role=member.role)
    return member


@transaction.atomic
def issue_credential(member: Member, kind: Credential.Kind, *, by: Member | None) -> str:
    secret = secrets.token_hex(20)
    expires_at = timezone.now() + timedelta(days=LINK_DAYS) if kind == Credential.Kind.LINK else None
    member.credentials.create(kind=kind, digest=digest(secret), expires_at=expires_at)
    log(member.study_id, by, f"{kind} issued", member=member.id)
    return secret


@transaction.atomic
def withdraw_links(member: Member, *, by: Member) -> None:
    """Browsers that came in by them are signed out too. Marks that they have not sent stay in them."""
    if member.credentials.filter(kind=Credential.Kind.LINK, revoked=False).update(revoked=True):
        log(member.study_id, by, "links withdrawn", member=member.id)


@transaction.atomic
def add_owner(study: Study, user: User) -> Member:
    Study.objects.select_for_update(no_key=True).get(id=study.id)
    if member := study.members.filter(user=user).first():
        return member
    taken = {fold(name) for name in Member.with_unready.filter(study=study).values_list("name", flat=True)}
    wish = user.username[:90]
    names = (wish if number == 1 else f"{wish} {number}" for number in range(1, len(taken) + 2))
    name = next(name for name in names if fold(name) not in taken)
    member = study.members.create(user=user, name=name, role=Member.Role.OWNER)
    log(study.id, member, "member admitted", member=member.id, role=member.role)
    return member


@transaction.atomic
def remove_member(member: Member, *, by: Member) -> None:
    """They lose their way in. Their judgements stay, and go on counting."""
    if member.role == Member.Role.OWNER or (member.researches and by.role != Member.Role.OWNER):
        raise Refusal("Only an owner can remove a researcher, and an owner cannot be removed.")
    # Grids before the member, the order in which a save locks them.
    member.grids.filter(finished_at=None).update(leased_until=timezone.now())
    member.credentials.update(revoked=True)
    Member.objects.filter(id=member.id).update(removed=True, user=None)
    log(member.study_id, by, "member removed", member=member.id)


@transaction.atomic
def set_counted(member: Member, counted: bool, *, by: Member | None) -> None:
    Member.objects.filter(id=member.id).update(counted=counted)
    touch_study(member.study_id)
    log(member.study_id, by, "member counted" if counted else "member left out", member=member.id)
