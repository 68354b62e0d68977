"""Judges' remarks as researchers go through them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from judging.log import log
from judging.models import Document, Judgement, Member, Remark, Study
from judging.remarks import flagged_among

KINDS = {"flags": Q(flagged=True), "notes": ~Q(note=""), "reasons": ~Q(reasons=[])}


def remarks_of(study: Study) -> QuerySet[Remark]:
    """On any of its questions, without those that have been emptied."""
    return Remark.objects.filter(Q(*KINDS.values(), _connector=Q.OR), grid__question__study=study)


@dataclass(frozen=True)
class Found:
    ids: list[int]  # the latest first
    reasons: list[tuple[str, int]]  # the commonest first, whichever one was asked for
    flags: int


def find_remarks(study: Study, *, query: int | None, judge: int | None, kind: str, reason: str) -> Found:
    remarks = remarks_of(study).filter(KINDS.get(kind, Q()))
    if query is not None:
        remarks = remarks.filter(grid__query=query)
    if judge is not None:
        remarks = remarks.filter(grid__member=judge)
    rows = list(remarks.order_by("-made_at", "-id").values_list("id", "reasons", "flagged"))
    # Counted here, since SQLite cannot look inside a list.
    counts = Counter(tag for _, tags, _ in rows for tag in set(tags))
    rows = [row for row in rows if not reason or reason in row[1]]
    return Found(
        [remark_id for remark_id, _, _ in rows],
        sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])),
        sum(flagged for _, _, flagged in rows),
    )


class Note(NamedTuple):
    remark: Remark
    grade: str  # what its judge gave in the same grid, on that grid's scale
    blurred: bool


def read_notes(ids: Sequence[int]) -> list[Note]:
    related = Remark.objects.select_related("document", "grid__member", "grid__query", "grid__question")
    remarks = related.in_bulk(ids)
    documents = {remark.document_id for remark in remarks.values()}
    judgements = Judgement.objects.filter(
        grid__in={remark.grid_id for remark in remarks.values()}, document__in=documents
    )
    answers = {row[:2]: row[2] for row in judgements.values_list("grid", "document", "answer")}
    blurred = flagged_among(documents)
    notes = []
    for remark in (remarks[remark_id] for remark_id in ids):
        answer = answers.get((remark.grid_id, remark.document_id))
        grade = "" if answer is None else remark.grid.question.scale.name_of(answer)
        notes.append(Note(remark, grade, remark.document_id in blurred))
    return notes


@transaction.atomic
def lift_flag(document: Document, *, by: Member | None) -> int:
    """From the picture and its duplicates. Revisions stay, so a repeat of the save cannot put it back."""
    same = Q(document=document)
    if document.group is not None:
        same |= Q(document__study=document.study_id, document__group=document.group)
    lifted = list(Remark.objects.filter(same, flagged=True).values_list("id", flat=True))
    if lifted:
        Remark.objects.filter(id__in=lifted).update(flagged=False)
        log(document.study_id, by, "flag lifted", document=document.id, remarks=lifted)
    return len(lifted)
