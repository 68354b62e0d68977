from typing import Any

from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from engines.refusal import Refusal
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Paged, Text, Window, refuse_strays
from judging.diagnostics import targets
from judging.files.sources import MAX_PICTURE_BYTES
from judging.models import Target

router = Router(tags=["diagnostics"], auth=researchers)


class StoredTarget(Schema):
    query_id: int
    sha256: str = Field(description="Of the picture.")
    width: int
    height: int
    page_url: str


class TargetChoice(Given):
    document: Text = Field("", description="A result's picture by its name, instead of an upload.")
    page_url: Text = Field("", description="The page that shows the target. It is archived for the check.")


@router.get("/studies/{slug}/targets", response=Paged[StoredTarget])
def list_targets(request: ResearchersRequest, slug: str, window: Query[Window]) -> dict[str, Any]:
    """The pictures that known-item queries should find."""
    return window.of(Target.objects.filter(query__study=request.auth.study).order_by("query"))


@router.post("/studies/{slug}/queries/{int:query_id}/target", response=StoredTarget)
def set_target(
    request: ResearchersRequest,
    slug: str,
    query_id: int,
    choice: Form[TargetChoice],
    picture: File[UploadedFile | None] = None,
) -> Target:
    """Send a picture or name a document. With neither, only the page's address changes."""
    by = request.auth
    query = get_object_or_404(by.study.queries, id=query_id)
    refuse_strays(request, TargetChoice, in_form=True)
    if picture is not None:
        if choice.document:
            raise Refusal("Send a picture or name a document, not both.")
        return targets.set_target(query, picture.read(MAX_PICTURE_BYTES + 1), page_url=choice.page_url, by=by)
    if not choice.document:
        return targets.change_target_page(query, choice.page_url, by=by)
    if (document := by.study.documents.filter(name=choice.document).first()) is None:
        raise Refusal(f"This study has no document “{choice.document[:80]}”.")
    return targets.target_from_result(query, document, page_url=choice.page_url, by=by)


@router.delete("/studies/{slug}/queries/{int:query_id}/target", response={204: None})
def remove_target(request: ResearchersRequest, slug: str, query_id: int) -> Status[None]:
    targets.remove_target(get_object_or_404(request.auth.study.queries, id=query_id), by=request.auth)
    return Status(204, None)
