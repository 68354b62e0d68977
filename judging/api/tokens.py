from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import Field

from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Paged, Window
from judging.models import Credential
from judging.tokens.issuing import revoke_token, tokens_of

router = Router(tags=["tokens"], auth=researchers)


class Token(Schema):
    id: int
    name: str = Field(description="What it is for.")
    member: str = Field(description="Whom it acts as.")
    state: str = Field(description="`live`, `expired` or `revoked`.")
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None = Field(description="Noted at most every ten minutes.")

    @staticmethod
    def resolve_member(token: Credential) -> str:
        return token.member.name


@router.get("/studies/{slug}/tokens", response=Paged[Token])
def list_tokens(request: ResearchersRequest, slug: str, window: Query[Window]) -> dict[str, Any]:
    """Yours and the judges'; for an owner, everyone's. A token cannot make another for its own member."""
    return window.of(tokens_of(request.auth.study, managed_by=request.auth))


@router.delete("/studies/{slug}/tokens/{int:token_id}", response={204: None})
def revoke(request: ResearchersRequest, slug: str, token_id: int) -> Status[None]:
    by = request.auth
    revoke_token(get_object_or_404(tokens_of(by.study, managed_by=by), id=token_id), by=by)
    return Status(204, None)
