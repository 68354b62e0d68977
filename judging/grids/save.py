"""Saving a judge's answers. Saves may come twice or out of order."""

from collections.abc import Mapping

from engines.refusal import Refusal
from judging.grids.writing import Save, commit
from judging.models import Grid
from judging.remarks import Said
from judging.scales import CANNOT, Scale

Answer = int | str | None


def stored_answer(answer: Answer, scale: Scale) -> int | None:
    if answer == "cannot":
        return CANNOT
    if answer is None or (type(answer) is int and answer in scale.values):
        return answer
    grades = ", ".join(map(str, scale.values))
    raise Refusal(f'{answer!r} is not a grade of this study. Use {grades}, "cannot" or null.')


def shown_answer(answer: int | None) -> Answer:
    return "cannot" if answer == CANNOT else answer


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
    stored = {grade: stored_answer(grade, grid.question.scale) for grade in {*grades.values(), unmarked}}
    answers = {documents[item]: stored[grade] for item, grade in grades.items()}
    said = {documents[item]: each for item, each in remarks.items()}
    changes = commit(
        Save(grid, revision, answers, said, unmarked, seconds, done),
        lane=grid.question.study_id,
        subject=grid.id,
    )
    stale = [item for item in grades if documents[item] not in changes["answers"]]
    stale += [item for item in remarks if documents[item] not in changes["remarks"] and item not in stale]
    return stale
