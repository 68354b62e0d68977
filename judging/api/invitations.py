from datetime import datetime
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import Field

from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Paged, Text, Window
from judging.invitations import links
from judging.invitations.terms import DEFAULT_PLACES
from judging.members import LINK_DAYS
from judging.models import Invitation
from judging.pages.addresses import link_to

router = Router(tags=["members"], auth=researchers)


class Terms(Given):
    name: Text = ""
    days: int = Field(LINK_DAYS, description="How long it lasts from now, up to 365.")
    places: int = Field(DEFAULT_PLACES, description="The most judges that it admits.")
    quota: int | None = Field(None, description="Items per judge.")
    consent: Text = Field("", description="What visitors must agree to.")
    completion_code: Text = Field("", description="For a judge who has done their share.")
    screen_out_code: Text = Field("", description="For a judge who fails the practice round.")
    completion_url: Text = Field("", description="Where they go next; `{code}` stands for their code.")


class NewInvitation(Terms):
    name: Text
    kind: Literal["open", "crowd"] = Field("open", description="Judges give a name, or a participant id.")


class StoredInvitation(Schema):
    id: int
    name: str
    kind: str
    state: str = Field(description="`live`, `full`, `expired` or `revoked`.")
    expires_at: datetime
    places: int | None
    taken: int = Field(description="How many judges have come by it.")
    completed: int = Field(description="How many of them have done their share.")
    quota: int | None

    @staticmethod
    def resolve_state(invitation: Invitation) -> str:
        return links.state_of(invitation)


class WithAddress(Schema):
    invitation: StoredInvitation
    link: str = Field(description="Shown only now.")


def _find(request: ResearchersRequest, invitation_id: int) -> Invitation:
    return get_object_or_404(links.counted_links(request.auth.study), id=invitation_id)


def _with_address(request: ResearchersRequest, invitation_id: int, secret: str) -> dict[str, Any]:
    return {"invitation": _find(request, invitation_id), "link": link_to(request, "enter", secret)}


@router.get("/studies/{slug}/invitations", response=Paged[StoredInvitation])
def list_invitations(request: ResearchersRequest, slug: str, window: Query[Window]) -> dict[str, Any]:
    """The links that each admit many judges."""
    return window.of(links.counted_links(request.auth.study))


@router.post("/studies/{slug}/invitations", response={201: WithAddress})
def add_invitation(request: ResearchersRequest, slug: str, body: NewInvitation) -> Status[Any]:
    invitation, secret = links.create_link(request.auth.study, by=request.auth, **body.model_dump())
    return Status(201, _with_address(request, invitation.id, secret))


@router.patch("/studies/{slug}/invitations/{int:invitation_id}", response=StoredInvitation)
def change_invitation(request: ResearchersRequest, slug: str, invitation_id: int, body: Terms) -> Invitation:
    """Terms that are left out stay as they are, and so does the address."""
    links.change_link(_find(request, invitation_id), by=request.auth, **body.given())
    return _find(request, invitation_id)


@router.post("/studies/{slug}/invitations/{int:invitation_id}/replace", response=WithAddress)
def replace_address(request: ResearchersRequest, slug: str, invitation_id: int) -> dict[str, Any]:
    """The old address stops working, and its judges stay."""
    secret = links.replace_link(_find(request, invitation_id), by=request.auth)
    return _with_address(request, invitation_id, secret)


@router.delete("/studies/{slug}/invitations/{int:invitation_id}", response={204: None})
def revoke_invitation(
    request: ResearchersRequest, slug: str, invitation_id: int, sign_out: bool = False
) -> Status[None]:
    """With `sign_out`, the judges who came by it lose their way in too. All judgements are kept."""
    links.revoke_link(_find(request, invitation_id), sign_out=sign_out, by=request.auth)
    return Status(204, None)
