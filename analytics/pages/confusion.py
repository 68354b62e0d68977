"""A confusion matrix as a page shows it and as a sheet, and the cell that the address picks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.http import HttpRequest
from numpy.typing import NDArray

from analytics.findings import Column, Sheet
from judging.scales import Scale

# On a longer scale, the grades that neither side gave are left out.
LONGEST_FULL_SCALE = 8


def confusion_table(matrix: NDArray[np.int64], scale: Scale) -> dict[str, Any]:
    used = ((matrix + matrix.T).sum(axis=0) > 0) | (len(scale.grades) <= LONGEST_FULL_SCALE)
    grades = [grade for grade, kept in zip(scale.grades, used, strict=True) if kept]
    counts = matrix[np.ix_(used, used)]
    return {
        "grades": grades,
        "rows": [
            (grade, list(zip(grades, row, strict=True)), sum(row))
            for grade, row in zip(grades, counts.tolist(), strict=True)
        ],
        "totals": counts.sum(axis=0).tolist(),
        "items": int(counts.sum()),
    }


def confusion_sheet(table: dict[str, Any], down: str, across: str, caveats: Sequence[str]) -> Sheet:
    """Of a `confusion_table`. A column of counts is named after its grade."""
    columns = [
        Column("grade", down, lambda line: line["name"]),
        Column("name"),
        *(Column(str(grade.value), grade.name, is_number=True) for grade in table["grades"]),
        Column("all", "All", is_number=True),
    ]
    lines = [
        {"grade": grade.value, "name": grade.name, "all": total}
        | {str(other.value): number for other, number in counts}
        for grade, counts, total in table["rows"]
    ]
    note = f"Counts of items. Rows: {down}. Columns: {across}."
    return Sheet("confusion", f"{down} against {across}", columns, lines, note, [*filter(None, caveats)])


def chosen_cell(request: HttpRequest, scale: Scale) -> tuple[int, int] | None:
    grades = {str(value): value for value in scale.values}
    row, column = request.GET.get("row", ""), request.GET.get("column", "")
    return (grades[row], grades[column]) if row in grades and column in grades else None
