"""Tables with a column of grades for each judge."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from engines.refusal import Refusal
from judging.files.columns import FACET, IGNORED, NAMES, find_column, is_known, names_documents
from judging.files.options import Options
from judging.files.tables import Table
from judging.text import fold, tidy

LOOKED_AT = 200  # rows
GRADE_WORD = "|".join(NAMES["grade"])
OF_A_JUDGE = re.compile(rf"(?<![^\W_])(?:{GRADE_WORD}|{'|'.join(NAMES['judge'])})(?![^\W\d_])")
# What was worked out from the judges' grades, or written beside them, is not one more judge.
OF_NO_JUDGE = re.compile(
    r"(?<![^\W_])(?:id|no|nr|row|index|page|total|sum|mean|average|avg|median|mode|min|majority|consensus"
    r"|final|gold|adjudicat\w*|(?:dis)?agree\w*|disputed|votes?|count|duplicate|notes?|comments?)(?![^\W_])"
)
HOW = "To read a column as a judge’s, choose it as a grade (--column grade=NAME)."


def with_judges(table: Table, options: Options, answer_of: Callable[[str], int]) -> Table:
    """Calls the judges' columns `grade`, where that is all they can be, and points out the doubtful ones."""

    def has(*columns: str) -> bool:
        return any(find_column(table.header, column) is not None for column in columns)

    others = [
        index
        for index, name in enumerate(table.header)
        if name not in ("", IGNORED) and not (name.startswith(FACET) or is_known(name))
    ]
    unknown = [index for index in others if not OF_NO_JUDGE.search(table.header[index])]
    if "min" in table.header:  # otherwise Max is a judge
        unknown = [index for index in unknown if table.header[index] != "max"]
    kind = options.kind or table.kind
    if not unknown or kind in ("queries", "results") or table.kind or not names_documents(table.header):
        return table
    top = [cells for _, cells in islice(table.rows(), LOOKED_AT)]
    filled = {index: [cells[index] for cells in top if cells[index]] for index in unknown}
    # A slip of the pen must not hide a judge's whole column: it is refused later, with its row.
    graded = [
        index
        for index, cells in filled.items()
        if cells and 2 * sum(_is_grade(cell, answer_of) for cell in cells) >= len(cells)
    ]
    judges = []
    if graded and not has("grade", "judge") and not options.judge:
        late = [index for index in unknown if not filled[index] and len(top) == LOOKED_AT]
        judges = sorted(graded + late)
        if len(judges) < 2 or (not kind and (has("engine", "rank", "score") or options.engine)):
            judges = [index for index in judges if OF_A_JUDGE.search(table.header[index])]
    notes, taken = list(table.notes), set(judges)
    if len(judges) > 1:
        notes.append(f"{table.name}: {_listed(table, judges)} were each read as one judge’s grades.")
    doubtful = others if judges else [index for index in graded if len(set(filled[index])) > 1]
    if passed := [index for index in doubtful if index not in taken]:
        notes.append(f"{table.name}: nothing was read from {_listed(table, passed)}. {HOW}")
    header = ["grade" if index in taken else name for index, name in enumerate(table.header)]
    return replace(table, header=header, notes=notes)


def _is_grade(cell: str, answer_of: Callable[[str], int]) -> bool:
    try:
        answer_of(cell)
    except Refusal:
        return False
    return True


def _listed(table: Table, indices: list[int]) -> str:
    return ", ".join(f"“{table.title(index)}”" for index in indices[:10]) + ", …" * (len(indices) > 10)


def grade_columns(table: Table) -> dict[int, str]:
    """Each with its judge's name, which is empty where there is only one column."""
    several = [index for index, name in enumerate(table.header) if name == "grade"]
    if len(several) < 2:
        only = find_column(table.header, "grade")
        return {} if only is None else {only: ""}
    judges = {index: _judge_in(tidy(table.title(index))) for index in several}
    if len(set(map(fold, judges.values()))) < len(judges):
        raise Refusal(f"{table.name}: two of its grade columns name the same judge. Rename one.")
    return judges


def _judge_in(title: str) -> str:
    """“Grade (Ann)” and “ann_grade” are Ann's, but “grade 2” is not by a judge called 2."""
    name = re.sub(rf"^(?:{GRADE_WORD})[\W_]+|[\W_]+(?:{GRADE_WORD})\)?$", "", title, flags=re.IGNORECASE)
    name = name if "(" in name else name.rstrip(")")
    return title if name.isdigit() else name
