"""A grid as its judge gets it. Nothing in it may reveal engine, rank, gold or another judge's grade."""

from typing import Any

from django.db.models import Count, Q
from django.urls import reverse

from judging.compiled import compiled
from judging.grids.agenda import noun_for
from judging.grids.hindsight import with_hindsight
from judging.grids.rulings import gold_remarks, remarks_beside, ruled_since, ruling_of
from judging.grids.save import shown_answer
from judging.grids.subjects import SIZES, subjects
from judging.grids.writing import handed_out_again
from judging.models import RULINGS, Grid, Judgement, Member, Purpose, Query, Question, Reference, Remark
from judging.pool import Pool, read_pool
from judging.remarks import flagged_among
from judging.scales import CANNOT

GRIDS_PER_PAGE = 50

_answers = compiled(lambda grid: Judgement.with_unready.filter(grid=grid).values_list("document", "answer"))
_remarks = compiled(lambda grid: Remark.objects.filter(grid=grid))
_references = compiled(lambda query: Reference.objects.filter(query=query).values_list("id", flat=True))
_wording = compiled(lambda id_: Query.with_unready.filter(id=id_).values_list("text", "description"))


def describe(grid: Grid) -> dict[str, Any]:
    question = grid.question
    answers = dict(_answers(grid.id))
    remarks = {remark.document_id: remark for remark in _remarks(grid.id)}
    votes: dict[int, Any] = {}
    settled = with_hindsight(grid) if grid.finished_at and grid.purpose not in RULINGS else set()
    moved = settled.union(handed_out_again(grid))
    if grid.purpose in RULINGS:
        pool = read_pool(question, grid.query_id)
        moved = ruled_since(grid, pool)
        answers = {document: CANNOT for document, answer in answers.items() if answer == CANNOT}
        for document in pool.groups.keys() & grid.documents:
            if (ruling := ruling_of(pool.item_of(document), grid.purpose)) is not None:
                answers[document] = ruling
        if grid.purpose == Purpose.GOLD:
            remarks = gold_remarks(grid, pool)
        else:
            votes = _votes(grid, question, pool)
    disturbing = flagged_among(grid.documents)
    item_ids = grid.item_ids()
    closed = question.study.finished and grid.purpose not in RULINGS
    text, description = _wording(grid.query_id)[0]
    return {
        "id": grid.key,
        "query": text,
        "description": description,
        "revision": grid.revision,
        "purpose": grid.purpose,
        "asks": question.subject,
        "question": question.id,
        "unmarked": grid.unmarked,
        "scale": question.scale.to_json(),
        "finished": grid.finished_at is not None,
        "locked": grid.scored_at is not None or closed or settled.issuperset(grid.documents),
        "seconds": grid.seconds or 0,
        "references": [
            {
                name: reverse("grid-reference", args=[grid.key, reference, size])
                for name, size in SIZES.items()
            }
            for reference in _references(grid.query_id)
        ],
        "items": [
            {
                "id": item_id,
                **subject,
                "grade": shown_answer(answers.get(document)),
                **_said(remarks.get(document)),
                "disturbing": document in disturbing,
                "locked": document in moved,
                **({"votes": votes.get(document, [])} if grid.purpose == Purpose.ADJUDICATION else {}),
            }
            for item_id, document, subject in zip(item_ids, grid.documents, subjects(grid), strict=True)
        ],
    }


def _said(remark: Remark | None) -> dict[str, Any]:
    if remark is None:
        return {"reasons": [], "note": "", "flagged": False}
    return {"reasons": remark.reasons, "note": remark.note, "flagged": remark.flagged}


def _votes(grid: Grid, question: Question, pool: Pool) -> dict[int, Any]:
    """For an adjudicator alone: what each counted judge said, by document."""
    names = {member.id: member.marked_name for member in question.study.members.filter(counted=True)}
    theirs = remarks_beside(grid, Purpose.JUDGING)
    remarks = {
        (remark.grid.member_id, pool.groups.get(remark.document_id)): remark
        for remark in theirs.select_related("grid").defer("grid__documents").order_by("made_at")
    }
    return {
        document: [
            {
                "judge": names[judge],
                "grade": shown_answer(answer),
                **_said(remarks.get((judge, pool.groups[document]))),
            }
            for judge, answer in sorted(pool.item_of(document).answers.items())
            if judge in names
        ]
        for document in pool.groups.keys() & grid.documents
    }


def own_grids(member: Member, questions: list[Question], purpose: str, page: int) -> dict[str, Any]:
    """Those with answers, newest first."""
    asked = {question.id: question for question in questions}
    grids = member.grids.filter(question__in=questions, purpose=purpose).annotate(
        answered=Count("judgements", filter=Q(judgements__answer__isnull=False))
    )
    start = (page - 1) * GRIDS_PER_PAGE
    found = list(
        grids.filter(answered__gt=0)
        .select_related("query")
        .order_by("-id")[start : start + GRIDS_PER_PAGE + 1]
    )
    return {
        "grids": [
            {
                "id": grid.key,
                "query": grid.query.text,
                "purpose": grid.purpose,
                "asks": asked[grid.question_id].subject,
                "noun": noun_for(asked[grid.question_id]),
                "size": len(grid.documents),
                "answered": grid.answered,
                "finished": grid.finished_at is not None,
                "created_at": grid.created_at,
            }
            for grid in found[:GRIDS_PER_PAGE]
        ],
        "more": len(found) > GRIDS_PER_PAGE,
    }
