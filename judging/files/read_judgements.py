"""A table of judgements."""

from functools import cache, partial

from engines.refusal import Refusal
from judging import bulk
from judging.diagnostics.page_images import PREFIX as PAGE_IMAGE
from judging.files.columns import answer_reader, find_column, has_query_ids, is_set, names_documents, picker
from judging.files.footers import above_footer, is_labelled, is_lone
from judging.files.labels import without_own_labels
from judging.files.options import Options
from judging.files.plan import Plan, Vote
from judging.files.read_results import check_override, named_by
from judging.files.snippets import Snippets
from judging.files.sources import Source
from judging.files.tables import RowError, Table
from judging.files.wide import grade_columns
from judging.models import Purpose, Question
from judging.text import count, fold

UNNAMED_JUDGE = "imported"


def read_judgements(
    plan: Plan, table: Table, source: Source, options: Options
) -> dict[Vote, tuple[int, bool]]:
    judge, engine, graded = options.judge, options.engine, grade_columns(table)
    if not graded:
        raise RowError(table.name, table.header_row, "Judgements need a “grade” column.")
    if not names_documents(table.header):
        raise RowError(table.name, table.header_row, "Judgements need a “document” column.")
    if len(graded) > 1 and (judge or find_column(table.header, "judge") is not None):
        cause = "Several columns hold grades, one for each judge, so no other judge can be named."
        raise RowError(table.name, table.header_row, cause)
    check_override(table, "judge", judge)
    holds_labels = (
        "disputed" in table.header
        and len(graded) == 1
        and not judge
        and find_column(table.header, "judge") is None
    )
    # An export with this column names each picture of a path apart, so nothing is left to work out.
    reused_paths = plan.drafts.reused_paths if find_column(table.header, "sha256") is None else set()
    reused = set()
    if find_column(table.header, "judge") is None:
        judge = judge or UNNAMED_JUDGE
    pick_name = picker(table.header, "document", "image_url", "page_url")
    pick = picker(
        table.header, "query", "query id", "purpose", "unblinded", "engine", "judge", "judge_kind", "counted"
    )
    query_of = cache(partial(plan.query, may_be_id=not has_query_ids(table.header)))
    judge_of, purpose_of = cache(plan.judge), cache(_purpose)
    grade_of = answer_reader(plan.question.scale, options.grades)
    answer_of = cache(lambda grade, unblinded: (grade_of(grade), is_set(unblinded)))  # one tuple for many
    answers: dict[Vote, tuple[int, bool]] = {}
    snippets = Snippets(plan) if plan.question.subject == Question.Key.SNIPPET else None
    blank = 0

    def is_aside(cells: list[str]) -> bool:
        if "" not in cells or (any(pick_name(cells)) and any(pick(cells)[:2])):
            return False
        return is_labelled(cells) or (is_lone(cells, table) and not any(cells[index] for index in graded))

    for chunk in bulk.chunks(above_footer(table, is_aside, plan.notes), 10_000):
        names = [named_by(plan, *pick_name(cells)) for _, cells in chunk]
        plan.drafts.preload(names)
        for (number, cells), name in zip(chunk, names, strict=True):
            text, key, purpose, unblinded, engine_cell, judge_cell, kind, counted = pick(cells)
            grades = [(cells[index], whose) for index, whose in graded.items() if cells[index]]
            if not grades:
                blank += 1
                continue
            try:
                if not name:
                    raise Refusal("The document is empty.")
                draft = plan.drafts.get(name)
                if draft.name in reused_paths:
                    reused.add(draft.name)
                    draft = plan.drafts.judged(source, name)
                if snippets:
                    draft = snippets.of(query_of(text, key), draft, engine_cell or engine)
                elif name.startswith(PAGE_IMAGE) and plan.question.subject != Question.Key.PAGE_IMAGE:
                    raise Refusal(f"“{name}” is a page's image. Import it with --question page-image.")
                elif draft.is_snippet:
                    raise Refusal(
                        f"“{name}” is a snippet. Import its grades with --question snippet, "
                        "or with Snippets chosen on the Files page."
                    )
                for grade, whose in grades:
                    member = judge_of(whose or judge or judge_cell, kind, counted)
                    vote = Vote(query_of(text, key), draft, member, purpose_of(purpose))
                    answer = answer_of(grade, unblinded)
                    if answers.setdefault(vote, answer)[0] != answer[0]:
                        raise Refusal(
                            f"An earlier row has another grade for “{name}”, by this judge for this query."
                        )
            except Refusal as cause:
                raise RowError(table.name, number, cause) from None
    if blank:
        plan.notes.append(f"{table.name}: {count(blank, 'row')} without a grade stay unjudged.")
    if reused:
        plan.notes.append(
            f"{table.name}: {count(len(reused), 'path')}, such as “{min(reused)}”, held several pictures. "
            "Each grade went to the picture that came with it, or else to the first."
        )
    if holds_labels and not table.cut_short:
        answers = without_own_labels(plan, table.name, answers)
        column = table.header.index("disputed")
        plain = any(vote.purpose == Purpose.JUDGING for vote in answers)
        if plain and (disputed := sum(is_set(cells[column]) for _, cells in table.rows())):
            plan.notes.append(
                f"{table.name}: {count(disputed, 'disputed label')} came in as plain grades. "
                "Import the judgements instead to keep the disputes."
            )
    return answers


def _purpose(cell: str) -> str:
    purpose = fold(cell) or Purpose.JUDGING.value
    if purpose not in Purpose.values:
        raise Refusal(f"The purpose “{cell}” is none of {', '.join(Purpose.values)}.")
    return purpose
