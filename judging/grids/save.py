"""Saving a judge's answers. Saves may come twice or out of order: per item the highest revision wins."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.grids.leases import LEASE, lock_query
from judging.grids.offer import is_still_theirs
from judging.grids.rulings import withdraw_earlier
from judging.grids.together import Together, turn_to_write
from judging.log import log_all
from judging.models import RULINGS, Grid, Judgement, Purpose, RankingView
from judging.pool import groups_of
from judging.remarks import Said, write_remarks
from judging.scales import CANNOT
from judging.versions import touch

Answer = int | str | None

# The answers travel as one JSON object, so that the statement is short and the same for any number of them.
UPSERT = f"""
    INSERT INTO {Judgement._meta.db_table} (
        grid_id, question_id, query_id, member_id, purpose, revision, judged_at,
        document_id, answer, unblinded
    )
    SELECT %(grid)s, %(question)s, %(query)s, %(member)s, %(purpose)s, %(revision)s, %(at)s,
        CAST(key AS bigint), CAST(value AS smallint),
        EXISTS (SELECT 1 FROM {RankingView._meta.db_table}
                WHERE member_id = %(member)s AND query_id = %(query)s)
    FROM {{each}}(%(answers)s) WHERE true
    ON CONFLICT (grid_id, document_id) DO UPDATE
    SET answer = excluded.answer, revision = excluded.revision,
        unblinded = excluded.unblinded, judged_at = excluded.judged_at
    WHERE {Judgement._meta.db_table}.revision < excluded.revision
"""
JSON_EACH = {"sqlite": "json_each", "postgresql": "json_each_text"}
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


def stored_answer(answer: Answer, allowed: tuple[int, ...]) -> int | None:
    if answer == "cannot":
        return CANNOT
    if answer is None or (type(answer) is int and answer in allowed):
        return answer
    grades = ", ".join(map(str, allowed))
    raise Refusal(f'{answer!r} is not a grade of this study. Use {grades}, "cannot" or null.')


def shown_answer(answer: int | None) -> Answer:
    return "cannot" if answer == CANNOT else answer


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


@dataclass(frozen=True)
class _Save:
    """Checked, and by document."""

    grid: Grid
    revision: int
    answers: dict[int, int | None]
    remarks: dict[int, Said]
    unmarked: int | None
    seconds: float | None
    done: bool


def save_judgements(
    grid: Grid,
    *,
    revision: int,
    grades: Mapping[str, Answer],
    remarks: Mapping[str, Said],
    unmarked: int | None,
    seconds: float | None,
    done: bool,
) -> list[str]:
    """Returns, once committed, the items that had this revision or a higher one, and did not change."""
    documents = dict(zip(grid.item_ids(), grid.documents, strict=True))
    if unknown := (grades.keys() | remarks.keys()) - documents.keys():
        raise Refusal(f"“{min(unknown)}” is not an item of this grid.")
    stored = {
        grade: stored_answer(grade, grid.question.scale.values) for grade in {*grades.values(), unmarked}
    }
    answers = {documents[item]: stored[grade] for item, grade in grades.items()}
    said = {documents[item]: each for item, each in remarks.items()}
    save = _Save(grid, revision, answers, said, unmarked, seconds, done)
    changes = _commit(save, lane=grid.question.study_id)
    stale = [item for item in grades if documents[item] not in changes["answers"]]
    return stale + [
        item for item in remarks if documents[item] not in changes.get("remarks", ()) and item not in stale
    ]


@Together
@turn_to_write()
@transaction.atomic
def _commit(saves: Sequence[_Save]) -> list[dict[str, Any]]:
    # Most of the work comes before the queries' locks, so that judges of one query wait little.
    ordinary = [number for number, save in enumerate(saves) if save.grid.purpose == Purpose.JUDGING]
    ordinary.sort(key=lambda number: saves[number].grid.id)
    written = {number: _write_answers(saves[number]) for number in ordinary}
    queries = [save.grid.query_id for save in saves]
    if any(save.answers or save.done for save in saves):
        touch(queries)
    else:
        for query_id in sorted(set(queries)):
            lock_query(query_id)
    changes = [_write_rest(save, written.get(number)) for number, save in enumerate(saves)]
    log_all(
        saves[0].grid.question.study_id,
        "judged",
        [
            (
                save.grid.member,
                {"grid": save.grid.id, "revision": save.revision, "done": save.done, **changed},
            )
            for save, changed in zip(saves, changes, strict=True)
            if any(changed.values()) or (save.done and (save.grid.abandoned or not save.grid.finished_at))
        ],
    )
    return changes


def _write_rest(save: _Save, written: dict[int, int | None] | None) -> dict[str, Any]:
    """Under the query's lock. Returns what changed, for the log."""
    grid = save.grid
    if grid.purpose == Purpose.PRACTICE and Grid.objects.filter(id=grid.id).exclude(scored_at=None).exists():
        changes: dict[str, Any] = {"answers": {}, "after_feedback": save.answers}
    else:
        changes = {"answers": _write_answers(save) if written is None else written}
    if grid.purpose in RULINGS and (changes["answers"] or save.done):
        changes["withdrawn"] = withdraw_earlier(grid, changes["answers"], done=save.done)
    if save.remarks:
        changes["remarks"] = write_remarks(grid, save.revision, save.remarks)
    _note_activity(save)
    return changes


def _write_answers(save: _Save) -> dict[int, int | None]:
    """Returns those that had no revision as high."""
    grid, revision, answers, now = save.grid, save.revision, save.answers, timezone.now()
    values: dict[str, Any]
    values = {"grid": grid.id, "question": grid.question_id, "query": grid.query_id, "member": grid.member_id}
    values |= {
        "purpose": grid.purpose,
        "revision": revision,
        "at": bulk.db_time(now),
        "answers": json.dumps(answers, sort_keys=True),  # rows are locked in this order
    }
    written = bulk.execute(UPSERT.format(each=JSON_EACH[connection.vendor]), values) if answers else 0
    if not written:
        return {}
    if written < len(answers):
        # Not by RETURNING: SQLite hands over each row of that apart, while it holds everyone's lock.
        fresh = Judgement.with_unready.filter(grid=grid, revision=revision, judged_at=now)
        answers = {document: answers[document] for document in fresh.values_list("document", flat=True)}
    # A late save is kept, but is dated before the judge's newer grid of the same picture.
    for document, dealt in handed_out_again(grid).items():
        if document in answers:
            Judgement.with_unready.filter(grid=grid, document=document).update(judged_at=dealt)
    return answers


def _regains(grid: Grid) -> bool:
    """Whether a save renews a lease that has lapsed."""
    judging = grid.purpose == Purpose.JUDGING and not grid.finished_at
    return judging and grid.member.counted and is_still_theirs(grid, grid.member, grid.question)


def _note_activity(save: _Save) -> None:
    grid, seconds, done, now = save.grid, save.seconds, save.done, timezone.now()
    values = {
        "grid": grid.id,
        "revision": save.revision,
        "seconds": None if seconds is None else min(seconds, (now - grid.created_at).total_seconds()),
        "unmarked": save.unmarked,
        "done": done,
        "now": bulk.db_time(now),
        "regained": grid.leased_until <= now and not done and _regains(grid),
        "finished": bulk.db_time(now) if done else None,
        "leased": bulk.db_time(now + LEASE),
    }
    bulk.execute(NOTE_ACTIVITY, values)
