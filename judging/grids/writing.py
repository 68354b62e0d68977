"""Writing checked saves, many to a transaction. Per item the highest revision wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic_core import to_json

from judging import bulk
from judging.grids.hindsight import with_hindsight
from judging.grids.leases import LEASE, lock_query
from judging.grids.offer import is_still_theirs
from judging.grids.rulings import withdraw_earlier
from judging.grids.together import Together, turn_to_write
from judging.log import log_all
from judging.models import RULINGS, Grid, Judgement, Purpose, RankingView
from judging.pool import groups_of
from judging.remarks import Said, write_remarks
from judging.versions import touch

Answers = dict[int, int | None]  # by document

# A save's answers travel as one JSON object, so that the statement stays short.
UPSERT = f"""
    INSERT INTO {Judgement._meta.db_table} (
        grid_id, question_id, query_id, member_id, purpose, revision, judged_at,
        document_id, answer, unblinded
    )
    WITH save (grid, question, query, member, purpose, revision, at, answers) AS (VALUES {{saves}})
    SELECT grid, question, query, member, purpose, revision, at, CAST(key AS bigint), CAST(value AS smallint),
        EXISTS (SELECT 1 FROM {RankingView._meta.db_table} WHERE member_id = member AND query_id = query)
    FROM save, {{each}} WHERE true
    ON CONFLICT (grid_id, document_id) DO UPDATE
    SET answer = excluded.answer, revision = excluded.revision,
        unblinded = excluded.unblinded, judged_at = excluded.judged_at
    WHERE {Judgement._meta.db_table}.revision < excluded.revision
"""
EACH_ANSWER = {"sqlite": "json_each(answers)", "postgresql": "json_each_text(answers::json)"}
NOTE_ACTIVITY = f"""
    UPDATE {Grid._meta.db_table}
    SET revision = CASE WHEN revision > %(revision)s THEN revision ELSE %(revision)s END,
        seconds = CASE WHEN seconds > %(seconds)s THEN seconds ELSE COALESCE(%(seconds)s, seconds) END,
        unmarked = CASE WHEN revision > %(revision)s THEN COALESCE(unmarked, %(unmarked)s)
                        ELSE COALESCE(%(unmarked)s, unmarked) END,
        abandoned = abandoned AND NOT %(done)s,
        finished_at = COALESCE(finished_at, %(finished)s),
        leased_until = CASE WHEN leased_until > %(now)s OR %(regained)s THEN %(leased)s ELSE leased_until END
    WHERE id = %(grid)s
"""


@dataclass(frozen=True, eq=False)
class Save:
    grid: Grid
    revision: int
    answers: Answers
    remarks: dict[int, Said]
    unmarked: int | None
    seconds: float | None
    done: bool


def handed_out_again(grid: Grid) -> dict[int, datetime]:
    """The documents that its judge has had again in a newer grid, duplicates too, with that grid's time."""
    if grid.finished_at is None or grid.purpose in RULINGS:
        return {}
    later = Grid.objects.filter(
        member=grid.member_id,
        question=grid.question_id,
        query=grid.query_id,
        purpose=grid.purpose,
        id__gt=grid.id,
    )
    rows = list(later.order_by("-id").values_list("documents", "created_at"))
    if not rows:
        return {}
    groups = groups_of(set(grid.documents).union(*(documents for documents, _ in rows)))
    dealt = {groups[document]: created_at for documents, created_at in rows for document in documents}
    return {document: dealt[groups[document]] for document in grid.documents if groups[document] in dealt}


@Together
@turn_to_write()
@transaction.atomic
def commit(saves: Sequence[Save]) -> list[dict[str, Any]]:
    """Saves of one study, each to another grid. Returns what each changed, as the log has it."""
    # Most of the work comes before the queries' locks, so that judges of one query wait little.
    ordinary = [save for save in saves if save.grid.purpose == Purpose.JUDGING]
    written = _write_answers(sorted(ordinary, key=lambda save: save.grid.id))
    queries = {save.grid.query_id for save in saves}
    if any(save.answers or save.done or save.grid.finished_at for save in saves):
        touch(queries)
    else:
        for query_id in sorted(queries):
            lock_query(query_id)
    changes = [_write_rest(save, written.get(save)) for save in saves]
    bulk.execute_many(NOTE_ACTIVITY, [_activity(save) for save in saves])
    entries = [
        (save.grid.member_id, {"grid": save.grid.id, "revision": save.revision, "done": save.done, **changed})
        for save, changed in zip(saves, changes, strict=True)
        if any(changed.values()) or (save.done and (save.grid.abandoned or not save.grid.finished_at))
    ]
    log_all(saves[0].grid.question.study_id, "judged", entries)
    return changes


def _write_rest(save: Save, written: Answers | None) -> dict[str, Any]:
    grid = save.grid
    if grid.purpose == Purpose.PRACTICE and Grid.objects.filter(id=grid.id).exclude(scored_at=None).exists():
        changes: dict[str, Any] = {"answers": {}, "after_feedback": save.answers}
    else:
        changes = {"answers": _write_answers([save])[save] if written is None else written}
    if grid.purpose in RULINGS and (changes["answers"] or save.done):
        changes["withdrawn"] = withdraw_earlier(grid, changes["answers"], done=save.done)
    if save.remarks:
        changes["remarks"] = write_remarks(grid, save.revision, save.remarks)
    return changes


def _write_answers(saves: Sequence[Save]) -> dict[Save, Answers]:
    """No two may be of one grid. Returns the answers that had no revision as high."""
    now, rows = timezone.now(), []
    for save in saves:
        # Sorted, since rows are locked in this order.
        grid, as_json = save.grid, to_json(dict(sorted(save.answers.items()))).decode()
        where = (grid.id, grid.question_id, grid.query_id, grid.member_id, grid.purpose)
        rows += [*where, save.revision, bulk.db_time(now), as_json]
    slots = ",".join(["(%s,%s,%s,%s,%s,%s,%s,%s)"] * len(saves))
    sent = sum(len(save.answers) for save in saves)
    taken = sent and bulk.execute(UPSERT.format(saves=slots, each=EACH_ANSWER[connection.vendor]), rows)
    written = {}
    for save in saves:
        answers = save.answers
        if taken < sent:
            # Not by RETURNING: SQLite hands over each row of that apart, while it holds everyone's lock.
            fresh = _rows_of(save).filter(revision=save.revision, judged_at=now)
            answers = {document: answers[document] for document in fresh.values_list("document", flat=True)}
        # A late save is kept, but is dated before the judge's newer grid of the same picture.
        for document, dealt in handed_out_again(save.grid).items():
            if document in answers:
                _rows_of(save).filter(document=document).update(judged_at=dealt)
        if answers and (unblinded := with_hindsight(save.grid) & answers.keys()):
            _rows_of(save).filter(document__in=unblinded).update(unblinded=True)
        written[save] = answers
    return written


def _rows_of(save: Save) -> QuerySet[Judgement]:
    return Judgement.with_unready.filter(grid=save.grid, document__in=list(save.answers))


def _activity(save: Save) -> dict[str, Any]:
    grid, seconds, now = save.grid, save.seconds, timezone.now()
    return {
        "grid": grid.id,
        "revision": save.revision,
        "seconds": None if seconds is None else min(seconds, (now - grid.created_at).total_seconds()),
        "unmarked": save.unmarked,
        "done": save.done,
        "now": bulk.db_time(now),
        "regained": grid.leased_until <= now and not save.done and _regains(grid),
        "finished": bulk.db_time(now) if save.done else None,
        "leased": bulk.db_time(now + LEASE),
    }


def _regains(grid: Grid) -> bool:
    """Whether a save renews a lease that has lapsed."""
    judging = grid.purpose == Purpose.JUDGING and not grid.finished_at
    return judging and grid.member.counted and is_still_theirs(grid, grid.member, grid.question)
