"""Saving a judge's answers. Saves may come twice or out of order: per item the highest revision wins."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from engines.refusal import Refusal
from judging import bulk
from judging.grids.leases import LEASE, lock_query
from judging.grids.offer import is_still_theirs
from judging.grids.rulings import withdraw_earlier
from judging.log import log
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
    """Returns the items that already had this revision or a higher one, and so did not change."""
    documents = {grid.item_id(position): document for position, document in enumerate(grid.documents)}
    if unknown := (grades.keys() | remarks.keys()) - documents.keys():
        raise Refusal(f"“{min(unknown)}” is not an item of this grid.")
    allowed = grid.question.scale.values
    stored_answer(unmarked, allowed)
    answers = {documents[item]: stored_answer(grade, allowed) for item, grade in grades.items()}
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
            changed = _write_answers(grid, revision, answers)
        if grid.purpose in RULINGS and (changed or done):
            grid.refresh_from_db(fields=["finished_at"])
            details["withdrawn"] = withdraw_earlier(grid, changed, done=done)
        said = details["remarks"] = write_remarks(
            grid, revision, {documents[item]: each for item, each in remarks.items()}
        )
        _note_activity(grid, revision, unmarked, seconds, done)
        details = {name: value for name, value in details.items() if value}
        if changed or details or (done and (grid.abandoned or not grid.finished_at)):
            details |= {"grid": grid.id, "revision": revision, "answers": changed, "done": done}
            log(grid.question.study_id, grid.member, "judged", **details)
    stale = [item for item in grades if documents[item] not in changed]
    return stale + [item for item in remarks if documents[item] not in said and item not in stale]


def _write_answers(grid: Grid, revision: int, answers: dict[int, int | None]) -> dict[int, int | None]:
    """Under the query's lock. Returns those that had no revision as high."""
    now = timezone.now()
    values: dict[str, Any]
    values = {"grid": grid.id, "question": grid.question_id, "query": grid.query_id, "member": grid.member_id}
    values |= {
        "purpose": grid.purpose,
        "revision": revision,
        "at": bulk.db_time(now),
        "answers": json.dumps(answers),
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


def _note_activity(
    grid: Grid, revision: int, unmarked: int | None, seconds: float | None, done: bool
) -> None:
    now = timezone.now()
    values = {
        "grid": grid.id,
        "revision": revision,
        "seconds": None if seconds is None else min(seconds, (now - grid.created_at).total_seconds()),
        "unmarked": unmarked,
        "done": done,
        "now": bulk.db_time(now),
        "regained": grid.leased_until <= now and not done and _regains(grid),
        "finished": bulk.db_time(now) if done else None,
        "leased": bulk.db_time(now + LEASE),
    }
    bulk.execute(NOTE_ACTIVITY, values)
