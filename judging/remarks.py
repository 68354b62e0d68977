"""What judges say of a picture besides its grade: reason tags, a note, and a flag that blurs it."""

import json
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from django.utils import timezone
from pydantic import BaseModel, BeforeValidator, Field, StrictBool

from judging import bulk
from judging.compiled import compiled
from judging.models import Document, Grid, Remark

MAX_NOTE, MAX_REASON, MAX_REASONS = 2000, 60, 20

KEEP_HIGHEST_REVISION = f"""
    ON CONFLICT (grid_id, document_id) DO UPDATE
    SET reasons = excluded.reasons, note = excluded.note, flagged = excluded.flagged,
        revision = excluded.revision, made_at = excluded.made_at
    WHERE {Remark._meta.db_table}.revision < excluded.revision
    RETURNING document_id
"""


def _storable(text: Any) -> Any:
    """Half an emoji or a pasted NUL must not cost a judge the grades that travel with it."""
    return text.replace("\0", "").encode(errors="replace").decode() if isinstance(text, str) else text


Reason = Annotated[str, Field(max_length=MAX_REASON), BeforeValidator(_storable)]


class Said(BaseModel):
    # Any tag is taken, since the study's list may have changed while the page was offline.
    reasons: Annotated[list[Reason], Field(max_length=MAX_REASONS)] = []
    note: Annotated[str, Field(max_length=MAX_NOTE), BeforeValidator(_storable)] = ""
    flagged: StrictBool = False


def write_remarks(grid: Grid, revision: int, remarks: Mapping[int, Said]) -> dict[int, Any]:
    """Takes and returns them by document: those that had no revision as high."""
    now = bulk.db_time(timezone.now())
    rows = [
        (grid.id, revision, now, document, json.dumps(said.reasons), said.note, said.flagged)
        for document, said in remarks.items()
    ]
    columns = ["grid_id", "revision", "made_at", "document_id", "reasons", "note", "flagged"]
    written = bulk.insert(Remark, columns, rows, KEEP_HIGHEST_REVISION)
    return {document: remarks[document].model_dump() for (document,) in written}


_flagged = compiled(
    lambda: Remark.objects.filter(flagged=True).values_list("document", "document__study", "document__group")
)


def flagged_among(document_ids: Collection[int]) -> set[int]:
    """Those that someone flagged as disturbing, themselves or in a duplicate."""
    flags = _flagged()
    flagged = {document_id for document_id, _, _ in flags}.intersection(document_ids)
    groups = {(study, group) for _, study, group in flags if group is not None}
    if not groups:
        return flagged
    documents = Document.with_unready.filter(id__in=document_ids).values_list("id", "study", "group")
    return flagged | {document_id for document_id, study, group in documents if (study, group) in groups}
