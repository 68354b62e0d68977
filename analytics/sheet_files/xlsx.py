"""A workbook: the table on its first worksheet, and what its reader must know on a second."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from xlsxwriter import Workbook

from analytics.findings import Sheet
from engines.refusal import Refusal

# Excel's limits. It counts text in UTF-16 units.
MOST_ROWS, LONGEST_CELL = 1_048_575, 32_767
CUT = "… [cut: the CSV file has all of it]"


def workbook(sheet: Sheet, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    if len(sheet.lines) > MOST_ROWS:
        raise Refusal(f"XLSX holds up to {MOST_ROWS:,} rows, and this table has more. Take it as CSV.")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        table = book.add_worksheet(re.sub(r"[^\w -]", " ", sheet.name)[:31].strip() or "table")
        table.freeze_panes(1, 0)
        for column, name in enumerate(header):
            _write(table, 0, column, name, bold)
            table.set_column(column, column, min(max(len(name) + 2, 14), 40))
        for number, row in enumerate(rows, start=1):
            for column, value in enumerate(row):
                _write(table, number, column, value)
        if remarks := [text for text in (sheet.note, *sheet.caveats) if text]:
            notes, wrapped = book.add_worksheet("Read this too"), book.add_format({"text_wrap": True})
            notes.set_column(0, 0, 110)
            for number, text in enumerate([sheet.title, *remarks]):
                _write(notes, number, 0, text, wrapped if number else bold)
    return file.getvalue()


def _write(worksheet: Any, row: int, column: int, value: Any, *look: Any) -> None:
    """By type, since XlsxWriter's own `write` would take text for formulas and links."""
    if isinstance(value, bool):
        worksheet.write_boolean(row, column, value)
    elif isinstance(value, Real) and math.isfinite(value):
        worksheet.write_number(row, column, value)
    elif value is not None and (text := _fitted(str(value))):
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would pass this through as its own markup, so it goes in as runs of text.
            worksheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
        else:
            worksheet.write_string(row, column, text, *look)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
