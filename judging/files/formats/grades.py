"""Another tool's grades against a study's scale."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from engines.refusal import Refusal
from judging.files.columns import whole_number
from judging.files.formats.reading import File, FormatTable, records
from judging.files.plan import Plan
from judging.files.tables import Numbered, RowError
from judging.scales import GRADE_LIMIT, Scale


def check_scale(file: File, first_rows: Mapping[int, int], scale: Scale) -> None:
    """`first_rows` has each grade of the file, and where it first stands."""
    outside = [grade for grade in first_rows if grade not in scale.values]
    if not outside or file.options.grades:  # those say what the file's grades stand for
        return
    needed = sorted({*first_rows, *([0, 1] if len(first_rows) < 2 else [])})
    advice = f"Create the study with --scale {','.join(map(str, needed))}, or change its scale."
    if max(map(abs, needed)) > GRADE_LIMIT:
        advice = f"No scale goes past {GRADE_LIMIT}."
    own = ", ".join(map(str, scale.values))
    cause = f"The grade “{outside[0]}” is not on this study's scale ({own}). {advice}"
    raise RowError(file.name, first_rows[outside[0]], cause)


def graded(
    file: File, header: list[str], rows: Callable[[], Numbered], notes: Iterable[str] = ()
) -> FormatTable:
    """Judgements that say which scale they need, if the study has another."""
    column = header.index("grade")

    def rows_for(plan: Plan) -> Callable[[], Numbered]:
        first_rows: dict[int, int] = {}
        for number, cells in rows():
            with suppress(Refusal):  # a grade's name
                first_rows.setdefault(whole_number(cells[column], "grade"), number)
        check_scale(file, first_rows, plan.question.scale)
        return rows

    return records(file.name, "judgements", header, rows, rows_for=rows_for, notes=list(notes))
