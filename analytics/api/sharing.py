"""Links that show the dashboard without signing in."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import Field

from analytics import sharing
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Paged, Text, Window
from judging.members import digest
from judging.pages.addresses import link_to

router = Router(tags=["sharing"], auth=researchers)


class Share(Schema):
    id: int
    name: str
    state: str = Field(description="`open`, `expired` or `revoked`.")
    created_at: datetime
    expires_at: datetime | None


class NewShare(Given):
    name: Text = Field(description="Who it is for. Only researchers see this.")
    days: int | None = Field(None, description="Up to 365. Default: until it is revoked.")


class Shared(Schema):
    share: Share
    link: str = Field(description="Shown only now.")


@router.get("/studies/{slug}/shares", response=Paged[Share])
def list_shares(request: ResearchersRequest, slug: str, window: Query[Window]) -> dict[str, Any]:
    return window.of(request.auth.study.shared_links.all())


@router.post("/studies/{slug}/shares", response={201: Shared})
def share_dashboard(request: ResearchersRequest, slug: str, body: NewShare) -> Status[Any]:
    """Whoever has the link can read the dashboard."""
    study = request.auth.study
    secret = sharing.share(study, name=body.name, days=body.days, by=request.auth)
    share = study.shared_links.get(digest=digest(secret))
    return Status(201, {"share": share, "link": link_to(request, "shared", secret)})


@router.delete("/studies/{slug}/shares/{int:link_id}", response={204: None})
def revoke_share(request: ResearchersRequest, slug: str, link_id: int) -> Status[None]:
    study = request.auth.study
    sharing.revoke(study, get_object_or_404(study.shared_links, id=link_id).id, by=request.auth)
    return Status(204, None)
