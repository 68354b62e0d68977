"""How far one judge has come."""

from dataclasses import dataclass
from typing import Literal

from judging.models import Member, Question
from judging.workload import workloads

State = Literal["open", "fetching", "empty", "done", "finished", "paused"]


@dataclass(frozen=True)
class Progress:
    answered: int
    left: int  # includes what other judges hold, since an abandoned grid comes back
    state: State


def progress_of(member: Member, question: Question) -> Progress:
    works = workloads(question).values()
    answered = sum(work.answered.get(str(member.id), 0) for work in works)
    left = sum(work.left_for(member.id) for work in works)
    state: State
    if question.study.finished:
        state, left = "finished", 0
    elif not member.counted:
        state, left = "paused", 0
    elif any(work.arriving for work in works):
        state = "fetching"
    elif left:
        state = "open"
    else:
        state = "done" if any(work.pictures for work in works) else "empty"
    return Progress(answered, left, state)
