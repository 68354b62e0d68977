"""A table of judgements."""

from functools import cache, partial

from engines.refusal import Refusal
from judging import bulk
from judging.files.columns import answer_in, find_column, is_set, names_documents, picker
from judging.files.plan import Plan, Vote
from judging.files.read_results import check_override, named_by
from judging.files.tables import RowError, Table
from judging.models import Purpose
from judging.text import count, fold

UNNAMED_JUDGE = "imported"


def read_judgements(plan: Plan, table: Table, *, judge: str) -> dict[Vote, tuple[int, bool]]:
    if find_column(table.header, "grade") is None:
        raise RowError(table.name, table.header_row, "Judgements need a “grade” column.")
    if not names_documents(table.header):
        raise RowError(table.name, table.header_row, "Judgements need a “document” column.")
    check_override(table, "judge", judge)
    if find_column(table.header, "judge") is None:
        judge = judge or UNNAMED_JUDGE
    pick_name = picker(table.header, "document", "image_url", "page_url")
    pick = picker(table.header, "query", "query id", "judge", "judge_kind", "purpose", "grade", "unblinded")
    query_of, judge_of, purpose_of, flag_of = (
        cache(plan.query),
        cache(plan.judge),
        cache(_purpose),
        cache(is_set),
    )
    answer_of = cache(partial(answer_in, scale=plan.question.scale))
    answers: dict[Vote, tuple[int, bool]] = {}
    blank = 0
    for chunk in bulk.chunks(table.rows(), 10_000):
        names = [named_by(plan, *pick_name(cells)) for _, cells in chunk]
        plan.drafts.preload(names)
        for (number, cells), name in zip(chunk, names, strict=True):
            text, key, judge_cell, kind, purpose, grade, unblinded = pick(cells)
            if not grade:
                blank += 1
                continue
            try:
                if not name:
                    raise Refusal("The document is empty.")
                draft = plan.drafts.renamed.get(name) or plan.drafts.get(name)
                vote = Vote(
                    query_of(text, key), draft, judge_of(judge or judge_cell, kind), purpose_of(purpose)
                )
                answer = (answer_of(grade), flag_of(unblinded))
                if answers.setdefault(vote, answer)[0] != answer[0]:
                    raise Refusal(
                        f"An earlier row has another grade for “{name}”, by this judge for this query."
                    )
            except Refusal as cause:
                raise RowError(table.name, number, cause) from None
    if blank:
        plan.notes.append(f"{table.name}: {count(blank, 'row')} without a grade stay unjudged.")
    return answers


def _purpose(cell: str) -> str:
    purpose = fold(cell) or Purpose.JUDGING.value
    if purpose not in Purpose.values:
        raise Refusal(f"The purpose “{cell}” is none of {', '.join(Purpose.values)}.")
    return purpose
