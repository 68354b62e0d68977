"""Who is in a study, and the links and tokens that let them in."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging.grids.leases import lock_member
from judging.log import log
from judging.models import Credential, Grid, Member, Study
from judging.text import checked_name, fold
from judging.versions import touch_study

LINK_DAYS = 30
MAX_DAYS = 365
USE_NOTED_EVERY = timedelta(minutes=10)  # so that a busy script does not cost a write with every request


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def new_secret() -> str:
    return secrets.token_hex(20)


def expiry_after(days: int) -> datetime:
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A link can last from 1 to {MAX_DAYS} days.")
    return timezone.now() + timedelta(days=days)


def valid_credentials() -> QuerySet[Credential]:
    return Credential.objects.filter(revoked=False, member__removed=False).select_related("member__study")


def find_credential(secret: str, kind: Credential.Kind) -> Credential | None:
    now = timezone.now()
    unexpired = Q(expires_at=None) | Q(expires_at__gt=now)
    found = valid_credentials().filter(unexpired, kind=kind, digest=digest(secret)).first()
    if (
        found
        and kind == Credential.Kind.TOKEN
        and not (found.used_at and now - found.used_at < USE_NOTED_EVERY)
    ):
        Credential.objects.filter(id=found.id).update(used_at=now)
    return found


def lock_members(study_id: int) -> None:
    """Until the transaction ends, nobody else joins the study or changes role in it."""
    Study.objects.select_for_update(no_key=True).get(id=study_id)


def taken_names(study: Study) -> set[str]:
    """Folded, and with those that an import is adding."""
    return {fold(name) for name in Member.with_unready.filter(study=study).values_list("name", flat=True)}


def first_free_name(study: Study, wishes: Iterable[str]) -> str:
    taken = taken_names(study)
    return next(name for name in wishes if fold(name) not in taken)


def save_member(member: Member) -> None:
    try:
        member.save()
    except IntegrityError:
        raise Refusal(f"An import is adding “{member.name}” just now. Try again in a moment.") from None


def find_member(study: Study, name: str) -> Member | None:
    return next((member for member in study.members.all() if fold(member.name) == fold(name)), None)


def counted_machines(study: Study) -> list[Member]:
    """The simulations and models whose judgements are in the labels. Every figure must own up to them."""
    return list(study.members.filter(counted=True).exclude(kind=Member.Kind.PERSON))


@transaction.atomic
def admit(study: Study, *, name: str, role: str | None, by: Member | None) -> Member:
    """The member of that name, new or not. Without a role, a new one judges and a known one keeps theirs."""
    name = checked_name(name, "name", 100)
    lock_members(study.id)
    member = find_member(study, name) or Member(study=study, name=name)
    if member.kind != Member.Kind.PERSON:
        raise Refusal(f"{member.marked_name} is not a person. Choose another name.")
    if by is not None and by != member:
        if member.role == Member.Role.OWNER:
            raise Refusal(f"{member.name} owns this study and signs in with their own account.")
        if by.role != Member.Role.OWNER and (member.researches or role == Member.Role.RESEARCHER):
            raise Refusal("Only an owner can invite researchers.")
    if role and member.role not in (role, Member.Role.OWNER):
        _take_role(member, role)
    member.removed = False
    save_member(member)
    log(study.id, by, "member admitted", member=member.id, role=member.role)
    return member


def _take_role(member: Member, role: str) -> None:
    if member.pk:
        # Links that were handed out under one role must not gain the powers of another.
        member.credentials.update(revoked=True)
    member.role = role


@transaction.atomic
def change_role(member: Member, role: str, *, by: Member) -> None:
    lock_members(member.study_id)
    # Two owners who demote each other at once must not leave the study with none.
    by.refresh_from_db(fields=["role"])
    member.refresh_from_db()
    if by.role != Member.Role.OWNER:
        raise Refusal("Only an owner can change a role.")
    if role not in Member.Role.values:
        raise Refusal("A role is owner, researcher or judge.")
    if member == by or (member.user and member.user.is_superuser):
        raise Refusal("You cannot change your own role, nor that of the installation's owner.")
    if member.kind != Member.Kind.PERSON or member.removed:
        raise Refusal(f"{member.marked_name} cannot sign in, and so has no use for a role.")
    if role == member.role:
        raise Refusal(f"{member.name} already has that role.")
    if role == Member.Role.OWNER and member.user is None:
        raise Refusal(f"An owner needs an account. {member.name} must first set a password, as a researcher.")
    _take_role(member, role)
    member.save(update_fields=["role"])
    log(member.study_id, by, "role changed", member=member.id, role=role)


@transaction.atomic
def add_credential(
    member: Member, kind: Credential.Kind, expires_at: datetime | None, *, by: Member | None
) -> tuple[Credential, str]:
    secret = new_secret()
    credential = member.credentials.create(kind=kind, digest=digest(secret), expires_at=expires_at)
    log(member.study_id, by, f"{kind} issued", member=member.id)
    return credential, secret


def issue_credential(
    member: Member, kind: Credential.Kind, *, by: Member | None, days: int | None = None
) -> str:
    """The secret of a new link or token. Unless told otherwise, a token never expires."""
    if days is None and kind == Credential.Kind.LINK:
        days = LINK_DAYS
    return add_credential(member, kind, None if days is None else expiry_after(days), by=by)[1]


@transaction.atomic
def withdraw(member: Member, kind: Credential.Kind, *, by: Member | None) -> None:
    """Browsers that came in by the links are signed out too. Marks that they have not sent stay in them."""
    if member.researches and by is not None and by != member and by.role != Member.Role.OWNER:
        raise Refusal("Only an owner can revoke a researcher's links and tokens.")
    if member.credentials.filter(kind=kind, revoked=False).update(revoked=True):
        log(member.study_id, by, f"{kind}s withdrawn", member=member.id)


def release_grids(members: Iterable[Member]) -> None:
    """What they hold can go to others at once. A late save of theirs is still kept."""
    now = timezone.now()
    Grid.objects.filter(member__in=members, finished_at=None, leased_until__gt=now).update(leased_until=now)


@transaction.atomic
def add_owner(study: Study, user: User) -> Member:
    lock_members(study.id)
    if member := study.members.filter(user=user).first():
        return member
    wish = user.username[:90]
    name = first_free_name(study, chain([wish], (f"{wish} {number}" for number in count(2))))
    member = study.members.create(user=user, name=name, role=Member.Role.OWNER)
    log(study.id, member, "member admitted", member=member.id, role=member.role)
    return member


@transaction.atomic
def remove_member(member: Member, *, by: Member) -> None:
    """They lose their way in. Their judgements stay, and go on counting."""
    if member.role == Member.Role.OWNER or (member.researches and by.role != Member.Role.OWNER):
        raise Refusal("Only an owner can remove a researcher, and an owner cannot be removed.")
    lock_member(member)  # saves still pass, so the grids can be waited for before the row changes
    release_grids([member])
    member.credentials.update(revoked=True)
    Member.objects.filter(id=member.id).update(removed=True, user=None)
    log(member.study_id, by, "member removed", member=member.id)


@transaction.atomic
def set_counted(member: Member, counted: bool, *, by: Member | None) -> None:
    Member.objects.filter(id=member.id).update(counted=counted)
    if counted and not member.counted:
        Member.objects.filter(id=member.id).update(
            completed_at=None
        )  # being left out may have ended their share
    touch_study(member.study_id)
    if not counted:
        release_grids([member])
    log(member.study_id, by, "member counted" if counted else "member left out", member=member.id)


@transaction.atomic
def let_judge(member: Member, *, by: Member | None) -> None:
    """Overrule a failed practice round, or let someone who completed early do the rest of their quota."""
    row = Member.objects.filter(id=member.id)
    if not row.filter(qualified=False).update(qualified=True) + row.exclude(completed_at=None).update(
        completed_at=None
    ):
        raise Refusal(f"{member.name} has not failed the practice round, nor completed their share.")
    log(member.study_id, by, "member let judge", member=member.id)
