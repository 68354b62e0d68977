from typing import Any

from ninja import Router, Schema
from pydantic import Field

from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given
from judging.fetching import pending, run
from judging.fetching.status import fetch_status
from judging.models import Document
from judging.webpages.retrying import retry_pages
from judging.webpages.sources import request_source_pages

router = Router(tags=["fetching"], auth=researchers)


class Counts(Schema):
    ok: int = Field(description="In the archive.")
    pending: int
    failed: int = Field(description="The `documents` export gives each one's reason.")
    from_thumbnail: int = Field(description="Of those archived, the engine's thumbnail stands in for these.")


class Fetching(Schema):
    images: Counts
    pages: Counts
    done: bool = Field(description="Nothing is left to fetch, or to compare for duplicates.")


class Queued(Schema):
    images: int = 0
    pages: int = 0


class SourcePages(Given):
    top: int | None = Field(None, ge=1, le=1_000_000, description="Only those of each list's top ranks.")


@router.get("/studies/{slug}/fetching", response=Fetching)
def read_status(request: ResearchersRequest, slug: str) -> dict[str, Any]:
    """A worker fetches what is imported or captured. Ask until `done`."""
    study = request.auth.study
    pages = fetch_status(study, Document.Kind.PAGE)
    return {
        "images": fetch_status(study),
        "pages": pages,
        "done": not (pages.pending or run.has_work(study.id)),
    }


@router.post("/studies/{slug}/fetching/retry", response=Queued)
def retry_failed(request: ResearchersRequest, slug: str) -> dict[str, int]:
    study = request.auth.study
    return {"images": pending.restart(study.documents.all()), "pages": retry_pages(study, by=request.auth)}


@router.post("/studies/{slug}/fetching/source-pages", response=Queued)
def archive_source_pages(request: ResearchersRequest, slug: str, body: SourcePages) -> dict[str, int]:
    """Also archive the pages that image results came from."""
    return {"pages": request_source_pages(request.auth.study, top=body.top, by=request.auth)}
