"""A program that reads a workbook from standard input, within a limit on memory and one on output.

Each sheet comes out as a form feed, its name and whether it is visible, and then a line of JSON for each row.
"""

import datetime
import io
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import python_calamine as calamine

UNREADABLE, TOO_LARGE = 3, 4


def shown(value: Any) -> str:
    """As a person sees it in a cell that is wide enough."""
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return value.value if isinstance(value, calamine.CellError) else str(value)


def rows_of(sheet: calamine.CalamineSheet) -> Iterator[list[str]]:
    """From the first row on, to keep their numbers. A cell merged downwards is in each of its rows."""
    if sheet.start is None:
        return
    top, left = sheet.start
    merged = defaultdict(list)
    with suppress(calamine.MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if 0 <= column - left < sheet.width:
                merged[first].append((column - left, last))
    reaching: dict[int, tuple[int, str]] = {}
    rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        cells = list(map(shown, row))
        if number >= top and any(cells):
            reaching.update({column: (last, cells[column]) for column, last in merged.get(number, ())})
            for column, (last, text) in reaching.items():
                if number <= last:
                    cells[column] = text
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def lines_of(data: bytes) -> Iterator[str]:
    workbook = calamine.load_workbook(io.BytesIO(data))
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for sheet in workbook.sheets_metadata:
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet:
            yield "\f" + encode([sheet.name, sheet.visible == calamine.SheetVisibleEnum.Visible])
            try:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            except calamine.MergedCellsNotSupported:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            yield from map(encode, rows_of(cells))


def main(memory: int, room: int) -> int:
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        for line in lines_of(sys.stdin.buffer.read()):
            room -= sys.stdout.buffer.write(f"{line}\n".encode())
            if room < 0:
                return TOO_LARGE
    except calamine.CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
