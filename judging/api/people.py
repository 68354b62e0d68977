from typing import Any, Literal

from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import Field

from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Paged, Text, Window
from judging.members import (
    LINK_DAYS,
    change_role,
    issue_credential,
    let_judge,
    remove_member,
    set_counted,
    withdraw,
)
from judging.models import Credential, Member
from judging.pages.addresses import link_to
from judging.pages.judges import admit_invited

router = Router(tags=["members"], auth=researchers)


class StoredMember(Schema):
    id: int
    name: str
    role: str = Field(description="`owner`, `researcher` or `judge`.")
    kind: str = Field(description="`person`, `simulated` or `model`.")
    counted: bool = Field(description="Whether their judgements enter labels.")
    removed: bool
    qualified: bool | None = Field(description="Whether they passed the practice round, once it is over.")


class Invitee(Given):
    name: Text
    role: Literal["judge", "researcher"] = Field("judge", description="Only an owner can invite researchers.")
    days: int = Field(LINK_DAYS, description="How long the way in lasts, up to 365.")
    token: bool = Field(False, description="Give an API token instead of a sign-in link.")


class Invited(Schema):
    member: StoredMember
    link: str | None = Field(None, description="Shown only now. It replaces their earlier links.")
    token: str | None = Field(None, description="Shown only now.")


class MemberChange(Given):
    role: Literal["owner", "researcher", "judge"] | None = Field(None, description="Ends their ways in.")
    counted: bool | None = Field(None, description="Whether their judgements enter labels.")
    let_judge: bool = Field(False, description="Overrule a failed practice round, or a completed share.")
    revoke: list[Literal["link", "token"]] = Field([], description="End all their ways in of these kinds.")


@router.get("/studies/{slug}/members", response=Paged[StoredMember])
def list_members(request: ResearchersRequest, slug: str, window: Query[Window]) -> dict[str, Any]:
    return window.of(request.auth.study.members.all())


@router.post("/studies/{slug}/members", response={201: Invited})
def invite(request: ResearchersRequest, slug: str, body: Invitee) -> Status[Any]:
    by, kind = request.auth, Credential.Kind.TOKEN if body.token else Credential.Kind.LINK
    with transaction.atomic():
        member = admit_invited(request, body.name, body.role, by=by)
        if not body.token and member != by:
            withdraw(member, kind, by=by)
        secret = issue_credential(member, kind, by=by, days=body.days)
    return Status(
        201, {"member": member, kind.value: secret if body.token else link_to(request, "join", secret)}
    )


@router.patch("/studies/{slug}/members/{int:member_id}", response=StoredMember)
def change_member(request: ResearchersRequest, slug: str, member_id: int, body: MemberChange) -> Member:
    by = request.auth
    member = get_object_or_404(by.study.members, id=member_id)
    with transaction.atomic():
        if body.role and body.role != member.role:
            change_role(member, body.role, by=by)
        if body.let_judge:
            let_judge(member, by=by)
        if body.counted is not None:
            set_counted(member, body.counted, by=by)
        for kind in set(body.revoke):
            withdraw(member, Credential.Kind(kind), by=by)
    member.refresh_from_db()
    return member


@router.delete("/studies/{slug}/members/{int:member_id}", response={204: None})
def remove(request: ResearchersRequest, slug: str, member_id: int) -> Status[None]:
    """They lose their ways in. Their judgements stay, and go on counting."""
    remove_member(get_object_or_404(request.auth.study.members, id=member_id), by=request.auth)
    return Status(204, None)
