"""Spreadsheets: XLSX, XLS, XLSB and ODS. Each visible sheet is a table."""

import io
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from engines.refusal import Refusal
from judging.files.columns import known_columns
from judging.files.formats.reading import File
from judging.files.sources import MAX_TABLE_BYTES, ZIP_SIGNATURE
from judging.files.tables import Table
from judging.files.zips import MB

SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
READER = Path(__file__).with_name("workbook_process.py")
# What reading may take: a small file is given little, so that one that swells is refused quickly.
LEAST_MEMORY, MEMORY_PER_BYTE, MOST_MEMORY = 400 * MB, 100, 4000 * MB
LEAST_SECONDS, SECONDS_PER_MB = 30, 10
UNREADABLE = 3  # the reader's exit code


def read(file: File) -> list[Table] | None:
    if not file.data.startswith(SIGNATURES):
        return None
    tables, notes = [], []
    sheets = [part.partition(b"\n") for part in _cells(file).split(b"\f")[1:]]
    for facts, _, rows in sheets:
        title, visible = json.loads(facts)
        name = f"{file.name}, sheet “{title}”" if len(sheets) > 1 else file.name
        table = Table.of_rows(name, partial(_rows, rows))
        if not table.header:
            continue
        if visible:
            tables.append(table)
        else:
            notes.append(f"{name} is hidden, and was left out.")
    if not tables:
        raise Refusal(f"{file.name} is empty, or all its sheets are hidden.")
    main = max(tables, key=lambda table: known_columns(table.header))  # the others may be passed over
    return [replace(table, notes=notes) if table is main else table for table in tables]


def _rows(lines: bytes) -> Iterator[list[str]]:
    return (json.loads(line.decode()) for line in io.BytesIO(lines))


def _cells(file: File) -> bytes:
    """In a process of its own, since the library makes room for every cell up to the farthest one,
    and aborts if it cannot."""
    size = len(file.data)
    memory = min(LEAST_MEMORY + MEMORY_PER_BYTE * size, MOST_MEMORY)
    command = [sys.executable, "-P", str(READER), str(memory), str(min(memory // 4, MAX_TABLE_BYTES))]
    seconds = LEAST_SECONDS + SECONDS_PER_MB * size / MB
    try:
        done = subprocess.run(command, input=file.data, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise Refusal(f"{file.name} takes too long to read. Save the sheet as CSV.") from None
    if done.returncode == UNREADABLE:
        raise Refusal(f"{file.name} is not a spreadsheet, or is damaged or locked with a password.")
    if done.returncode:
        raise Refusal(
            f"{file.name} unpacks to far more than its size, or has a cell far from its table. "
            "Delete such cells, or save the sheet as CSV."
        )
    return done.stdout
