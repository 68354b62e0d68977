"""Saving a judge's answers. Saves may come twice or out of order: per item the highest revision wins."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.grids.claim import LEASE
from judging.log import log
from judging.models import Grid, Judgement, RankingView
from judging.scales import CANNOT, Scale
from judging.versions import touch

Answer = int | str | None

COLUMNS = [
    *("grid_id", "question_id", "query_id", "member_id", "purpose", "revision", "unblinded", "judged_at"),
    *("document_id", "answer"),
]
KEEP_HIGHEST_REVISION = f"""
    ON CONFLICT (grid_id, document_id) DO UPDATE
    SET answer = excluded.answer, revision = excluded.revision,
        unblinded = excluded.unblinded, judged_at = excluded.judged_at
    WHERE {Judgement._meta.db_table}.revision < excluded.revision
    RETURNING document_id, answer
"""


def stored_answer(answer: Answer, scale: Scale) -> int | None:
    if answer == "cannot":
        return CANNOT
    if answer is None or (type(answer) is int and answer in scale.values):
        return answer
    grades = ", ".join(map(str, scale.values))
    raise Refusal(f'{answer!r} is not a grade of this study. Use {grades}, "cannot" or null.')


def shown_answer(answer: int | None) -> Answer:
    return "cannot" if answer == CANNOT else answer


def _handed_out_again(grid: Grid) -> dict[int, Any]:
    """A late save is kept, but is dated before the judge's newer grid of the same picture."""
    if grid.finished_at is None:
        return {}
    later = Grid.objects.filter(
        member=grid.member_id, query=grid.query_id, purpose=grid.purpose, id__gt=grid.id
    )
    rows = later.order_by("-id").values_list("documents", "created_at")
    return {document: bulk.db_time(created_at) for documents, created_at in rows for document in documents}


def save_judgements(grid: Grid, *, revision: int, grades: Mapping[str, Answer], done: bool) -> list[str]:
    """Returns the items that already had this revision or a higher one, and so did not change."""
    documents = {grid.item_id(position): document for position, document in enumerate(grid.documents)}
    if unknown := grades.keys() - documents.keys():
        raise Refusal(f"“{min(unknown)}” is not an item of this grid.")
    answers = {documents[item]: stored_answer(grade, grid.question.scale) for item, grade in grades.items()}
    unblinded = RankingView.objects.filter(member=grid.member_id, query=grid.query_id).exists()
    with transaction.atomic():
        touch([grid.query_id])
        now = timezone.now()
        shared = (grid.id, grid.question_id, grid.query_id, grid.member_id, grid.purpose, revision)
        times = dict.fromkeys(answers, bulk.db_time(now)) | _handed_out_again(grid)
        rows = [
            (*shared, unblinded, times[document], document, answer) for document, answer in answers.items()
        ]
        changed = dict(bulk.insert(Judgement, COLUMNS, rows, KEEP_HIGHEST_REVISION))
        Grid.objects.filter(id=grid.id).update(
            revision=Greatest("revision", Value(revision)),
            leased_until=now + LEASE,
            finished_at=Coalesce("finished_at", Value(now)) if done else F("finished_at"),
        )
        if changed or (done and grid.finished_at is None):
            study_id = grid.question.study_id
            log(study_id, grid.member, "judged", grid=grid.id, revision=revision, answers=changed, done=done)
    return [item for item in grades if documents[item] not in changed]
