"""How far one judge has come."""

from dataclasses import dataclass
from typing import Literal

from judging.compiled import compiled
from judging.grids import shares
from judging.grids.agenda import Agenda
from judging.grids.leases import unfinished
from judging.models import RULINGS, Grid, Judgement, Member, Purpose, Study
from judging.remarks import flagged_among
from judging.workload import workloads

State = Literal[
    "open", "snippets", "fetching", "empty", "done", "finished", "paused", "unqualified", "complete"
]

_open_grids = compiled(
    lambda member, questions: Grid.objects.filter(
        member=member, question__in=questions, finished_at=None, query__excluded=""
    )
)


@dataclass(frozen=True)
class Progress:
    answered: int
    left: int  # includes what other judges hold, since an abandoned grid comes back
    state: State
    disturbing: list[str]  # the flagged items of their open grids
    completion: shares.Completion | None = None


def progress_of(member: Member, agenda: Agenda, purpose: str = Purpose.JUDGING) -> Progress:
    works = [work for question in agenda.chosen for work in workloads(question).values()]
    grids = _open_grids(member.id, [question.id for question in agenda.chosen])
    disturbing = _disturbing(grids)
    if purpose in RULINGS:
        left = sum(work.to_rule_for(member.id) for work in works) if purpose == Purpose.ADJUDICATION else 0
        ruled = sum(work.ruled.get(str(member.id), 0) for work in works)
        return Progress(ruled, left, "open" if left else "done", disturbing)
    answered = sum(work.answered.get(str(member.id), 0) for work in works)
    if stopped := why_stopped(member, member.study):
        return Progress(answered, 0, stopped, disturbing, shares.completion_of(member))
    left = sum(work.left_for(member.id) for work in works) + _checks_left(grids)
    if member.invitation_id:
        left = shares.within_quota(member, left, given=shares.answers_given(member))
    state: State
    if any(work.arriving for work in works):
        state = "fetching"
    elif left:
        state = "snippets" if _waits_for_snippets(member, agenda) else "open"
    else:
        state = "done" if any(work.pictures for work in works) else "empty"
    return Progress(answered, left, state, disturbing)


def _waits_for_snippets(member: Member, agenda: Agenda) -> bool:
    """Whether a judge who asks for pages alone can get none, since snippets come first."""
    snippets = agenda.snippets
    if snippets is None or snippets in agenda.chosen:
        return False
    works = workloads(snippets)
    if any(grid.query_id in works for grid in unfinished(member, snippets, Purpose.JUDGING)):
        return True
    return all(
        query_id in works and works[query_id].left_for(member.id)
        for question in agenda.chosen
        for query_id, work in workloads(question).items()
        if work.left_for(member.id)
    )


def why_stopped(member: Member, study: Study) -> State | None:
    if member.completed_at:
        return "complete"
    if member.failed_practice:
        return "unqualified"
    if study.finished:
        return "finished"
    return None if member.counted else "paused"


def _checks_left(grids: list[Grid]) -> int:
    """Nobody wants a judgement of gold, but a mark that left the count unmoved would give it away."""
    answers = Judgement.with_unready.filter(answer__isnull=False)
    return sum(
        len(grid.checks) - answers.filter(grid=grid, document__in=grid.checks).count()
        for grid in grids
        if grid.checks and grid.purpose == Purpose.JUDGING
    )


def _disturbing(grids: list[Grid]) -> list[str]:
    flagged = flagged_among([document for grid in grids for document in grid.documents])
    return [
        item_id
        for grid in grids
        for item_id, document in zip(grid.item_ids(), grid.documents, strict=True)
        if document in flagged
    ]
