"""Saving a judge's answers. Saves may come twice or out of order: per item the highest revision wins."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.grids.leases import LEASE, lock_query
from judging.grids.rulings import withdraw_overruled
from judging.log import log
from judging.models import RULINGS, Grid, Judgement, Purpose, RankingView
from judging.remarks import Said, write_remarks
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


def handed_out_again(grid: Grid) -> dict[int, datetime]:
    """The documents that its judge has since had in a newer grid, with that grid's time."""
    if grid.finished_at is None or grid.purpose in RULINGS:
        return {}
    later = Grid.objects.filter(
        member=grid.member_id,
        question=grid.question_id,
        query=grid.query_id,
        purpose=grid.purpose,
        id__gt=grid.id,
    )
    rows = later.order_by("-id").values_list("documents", "created_at")
    return {document: created_at for documents, created_at in rows for document in documents}


def save_judgements(
    grid: Grid,
    *,
    revision: int,
    grades: Mapping[str, Answer],
    remarks: Mapping[str, Said],
    seconds: float | None,
    done: bool,
) -> list[str]:
    """Returns the items that already had this revision or a higher one, and so did not change."""
    documents = {grid.item_id(position): document for position, document in enumerate(grid.documents)}
    if unknown := (grades.keys() | remarks.keys()) - documents.keys():
        raise Refusal(f"“{min(unknown)}” is not an item of this grid.")
    answers = {documents[item]: stored_answer(grade, grid.question.scale) for item, grade in grades.items()}
    unblinded = RankingView.objects.filter(member=grid.member_id, query=grid.query_id).exists()
    with transaction.atomic():
        if answers or done:
            touch([grid.query_id])
        else:
            lock_query(grid.query_id)
        details: dict[str, Any] = {}
        if (
            grid.purpose == Purpose.PRACTICE
            and Grid.objects.filter(id=grid.id).exclude(scored_at=None).exists()
        ):
            details["after_feedback"], changed = answers, {}
        else:
            changed = _write_answers(grid, revision, answers, unblinded)
        if changed and grid.purpose in RULINGS:
            details["withdrawn"] = withdraw_overruled(grid, changed)
        said = details["remarks"] = write_remarks(
            grid, revision, {documents[item]: each for item, each in remarks.items()}
        )
        _note_activity(grid, revision, seconds, done)
        details = {name: value for name, value in details.items() if value}
        if changed or details or (done and grid.finished_at is None):
            details |= {"grid": grid.id, "revision": revision, "answers": changed, "done": done}
            log(grid.question.study_id, grid.member, "judged", **details)
    stale = [item for item in grades if documents[item] not in changed]
    return stale + [item for item in remarks if documents[item] not in said and item not in stale]


def _write_answers(
    grid: Grid, revision: int, answers: dict[int, int | None], unblinded: bool
) -> dict[int, int | None]:
    shared = (grid.id, grid.question_id, grid.query_id, grid.member_id, grid.purpose, revision, unblinded)
    times = dict.fromkeys(answers, bulk.db_time(timezone.now()))
    # A late save is kept, but is dated before the judge's newer grid of the same picture.
    times |= {document: bulk.db_time(dealt) for document, dealt in handed_out_again(grid).items()}
    rows = [(*shared, times[document], document, answer) for document, answer in answers.items()]
    return dict(bulk.insert(Judgement, COLUMNS, rows, KEEP_HIGHEST_REVISION))


def _note_activity(grid: Grid, revision: int, seconds: float | None, done: bool) -> None:
    now = timezone.now()
    changes = {"revision": Greatest("revision", Value(revision)), "leased_until": now + LEASE}
    if done:
        changes["finished_at"] = Coalesce("finished_at", Value(now))
    if seconds is not None:
        possible = min(seconds, (now - grid.created_at).total_seconds())
        changes["seconds"] = Greatest(Coalesce("seconds", Value(0.0)), Value(possible))
    Grid.objects.filter(id=grid.id).update(**changes)
