"""A table as a file. CSV, JSON and XLSX hold the values; LaTeX holds what people read."""

import json
from typing import Any, NamedTuple

from analytics.findings import Sheet
from engines.refusal import Refusal


class Format(NamedTuple):
    name: str
    media_type: str


# By the ending of the file's name.
FORMATS = {
    "csv": Format("csv", "text/csv; charset=utf-8"),
    "xlsx": Format("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "tex": Format("latex", "application/x-tex; charset=utf-8"),
}


def sheet_file(sheet: Sheet, form: str) -> bytes:
    if form == "json":
        return f"{json.dumps(sheet.data(), indent=1)}\n".encode()
    if form == "latex":
        from analytics.sheet_files.latex import latex_table

        return latex_table(sheet).encode()
    header = [column.name for column in sheet.columns]
    rows = ([_flat(line[name]) for name in header] for line in sheet.lines)
    if form == "csv":
        from judging.files.tables import csv_lines

        return "".join(csv_lines(header, rows)).encode()
    if form == "xlsx":
        from analytics.sheet_files.xlsx import workbook

        return workbook(sheet, header, rows)
    raise Refusal(f"A table cannot be written as “{form}”. Choose csv, json, xlsx or latex.")


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | tuple | dict) else value
