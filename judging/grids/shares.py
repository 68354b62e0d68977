"""The share of the work that an open or crowd link gives each judge, and the code that they get for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from judging.log import log
from judging.models import Invitation, Judgement, Member, Purpose
from judging.studies import ASKING_ORDER


@dataclass(frozen=True)
class Completion:
    code: str
    url: str


def answers_by_member(members: Iterable[Member]) -> dict[int, int]:
    """On any question and query, since work that a researcher has set aside was still done.

    A grid's judgement with a batch is a copy that a change of scale made.
    """
    answers = Judgement.with_unready.filter(
        grid__member__in=members, batch=None, purpose=Purpose.JUDGING, answer__isnull=False
    )
    return dict(answers.values_list("grid__member").annotate(Count("id")))


def answers_given(member: Member) -> int:
    return answers_by_member([member]).get(member.id, 0)


def quota_of(member: Member) -> int | None:
    return member.invitation.quota if member.invitation else None


def within_quota(member: Member, left: int, *, given: int) -> int:
    quota = quota_of(member)
    return left if quota is None else min(left, max(0, quota - given))


def room_for(member: Member) -> int | None:
    """How many more items they may be dealt; None if there is no limit."""
    if (quota := quota_of(member)) is None:
        return None
    held = member.grids.filter(
        purpose=Purpose.JUDGING, finished_at=None, query__excluded="", question__key__in=ASKING_ORDER
    ).annotate(answers=Count("judgements", filter=Q(judgements__answer__isnull=False)))
    unanswered = sum(
        len(documents) - answers for documents, answers in held.values_list("documents", "answers")
    )
    return max(0, quota - answers_given(member) - unanswered)


@transaction.atomic
def complete(member: Member, *, early: bool) -> None:
    """Call when there is no grid for them. With `early` none is on its way: paid judges need not wait."""
    invitation = member.invitation
    if invitation is None or member.completed_at:
        return
    answers = answers_given(member)
    paid = invitation.kind == Invitation.Kind.CROWD or invitation.completion_code
    if (early and paid and (answers or member.qualified)) or (
        invitation.quota and answers >= invitation.quota
    ):
        member.completed_at = timezone.now()
        if Member.objects.filter(id=member.id, completed_at=None).update(completed_at=member.completed_at):
            log(member.study_id, member, "share completed", answers=answers)


def completion_of(member: Member) -> Completion | None:
    invitation = member.invitation
    if invitation is None or not (member.completed_at or member.failed_practice):
        return None
    code = invitation.completion_code if member.completed_at else invitation.screen_out_code
    url = invitation.completion_url
    if not member.completed_at and "{code}" not in url:
        url = ""  # it may hold the code for finished work
    return Completion(code, url.replace("{code}", quote(code, safe=""))) if code else None
