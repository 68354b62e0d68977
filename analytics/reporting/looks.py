"""Tables and charts as a printed page can hold them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.utils.safestring import SafeString, mark_safe

from analytics.findings import Chart, Column, Sheet
from analytics.sheet_files.printed import CROWDED_FROM, WIDE_FROM, printed
from analytics.svg.figure import svg_of
from analytics.svg.series import Undrawable

MOST_ROWS = 60


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    columns: list[Column]
    rows: list[tuple[list[tuple[Column, str]], str]]  # the cells, and a remark to go under them

    @classmethod
    def of(cls, sheet: Sheet) -> "Table":
        lines = [sheet.lines[index] for index in range(min(len(sheet.lines), MOST_ROWS))]
        columns, rows = printed(sheet, lines)
        return cls(sheet, columns, [(list(zip(columns, row, strict=True)), remark) for row, remark in rows])

    @property
    def total(self) -> int:
        return len(self.sheet.lines)

    @property
    def is_wide(self) -> bool:
        return len(self.columns) >= WIDE_FROM

    @property
    def is_crowded(self) -> bool:
        return len(self.columns) >= CROWDED_FROM


def _static(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


@cache
def _light_tokens() -> dict[str, str]:
    light = _static("css/tokens.css").partition("@media")[0]
    return dict(re.findall(r"(--[\w-]+): ([^;]+);", light))


def _token(match: re.Match[str]) -> str:
    return _light_tokens().get(match[1], match[0])


def style() -> SafeString:
    return mark_safe(re.sub(r"var\((--[\w-]+)\)", _token, _static("css/report.css")))


def drawn(chart: Chart) -> SafeString | None:
    try:
        svg = svg_of(chart.figure(), chart.title)
    except Undrawable:
        return None
    return mark_safe(re.sub(r'(?:(?<=fill=")|(?<=stroke="))var\((--[\w-]+)\)', _token, svg))
