"""The table of a study's members, a page at a time."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from judging.grids.progress import why_stopped
from judging.grids.shares import answers_by_member, within_quota
from judging.models import Credential, Member, Study
from judging.pages.rendering import page_of
from judging.studies import asked_questions
from judging.workload import Work, total, workloads

PAGE_SIZE = 50
STATES = {
    "judges": ("Judges", Q(role=Member.Role.JUDGE)),
    "researchers": ("Researchers and owners", ~Q(role=Member.Role.JUDGE)),
    "failed": ("Failed practice", Q(qualified=False)),
    "completed": ("Completed", Q(completed_at__isnull=False)),
    "left-out": ("Left out", Q(counted=False)),
    "removed": ("Removed", Q(removed=True)),
}


@dataclass
class Row:
    member: Member
    answered: int
    left: int | None  # None for someone who is dealt nothing
    managed: bool  # whether the viewer may give and take this member's ways in
    link_until: datetime | None  # of their last link that is not revoked
    revoked: bool  # they had links, and all are revoked
    tokens: int

    @property
    def link_is_live(self) -> bool:
        return self.link_until is not None and self.link_until > timezone.now()


def _left(member: Member, study: Study, work: Work, given: int) -> int | None:
    if member.removed or member.kind != Member.Kind.PERSON or why_stopped(member, study):
        return None
    return within_quota(member, work.left_for(member.id), given=given)


def _ways_in(member: Member) -> tuple[datetime | None, bool, int]:
    links = [each for each in member.credentials.all() if each.kind == Credential.Kind.LINK]
    ends = [link.expires_at for link in links if link.expires_at and not link.revoked]
    tokens = sum(
        each.kind == Credential.Kind.TOKEN
        and not each.revoked
        and (each.expires_at is None or each.expires_at > timezone.now())
        for each in member.credentials.all()
    )
    return max(ends, default=None), bool(links) and not ends, tokens


def roster(request: HttpRequest, viewer: Member, members: QuerySet[Member]) -> dict[str, Any]:
    """What `judging/roster.html` needs."""
    search, state = request.GET.get("search", "").strip(), request.GET.get("state", "")
    if search:
        members = members.filter(Q(name__icontains=search) | Q(participant__icontains=search))
    if state in STATES:
        members = members.filter(STATES[state][1])
    page = page_of(request, members.select_related("invitation").prefetch_related("credentials"), PAGE_SIZE)
    work = total(each for question in asked_questions(viewer.study) for each in workloads(question).values())
    given = answers_by_member([each for each in page if each.invitation])
    rows = [
        Row(
            each,
            work.answered.get(str(each.id), 0),
            _left(each, viewer.study, work, given.get(each.id, 0)),
            viewer.role == Member.Role.OWNER or each == viewer or not each.researches,
            *_ways_in(each),
        )
        for each in page
    ]
    states = {key: label for key, (label, _) in STATES.items()}
    return {"page": page, "rows": rows, "search": search, "state": state, "states": states}
