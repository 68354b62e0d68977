"""A confusion matrix as a page shows it, and the cell that the address picks."""

from typing import Any

import numpy as np
from django.http import HttpRequest
from numpy.typing import NDArray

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


def chosen_cell(request: HttpRequest, scale: Scale) -> tuple[int, int] | None:
    grades = {str(value): value for value in scale.values}
    row, column = request.GET.get("row", ""), request.GET.get("column", "")
    return (grades[row], grades[column]) if row in grades and column in grades else None
