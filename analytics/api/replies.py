"""Tables as JSON, or as files."""

from typing import Any, Literal

from django.http import HttpResponse
from ninja import Schema
from pydantic import BaseModel, Field
from pydantic_core import to_json

from analytics.findings import Sheet
from analytics.pages.downloads import sheet_download
from analytics.sheet_files import FORMATS
from judging.api.shapes import download

ENDINGS = {form.name: ending for ending, form in FORMATS.items()}
OR_A_FILE = download(*(form.media_type for form in FORMATS.values()))


class Formatted(BaseModel):
    format: Literal["json", "csv", "xlsx", "latex"] = Field("json", description="A file holds one table.")


class Table(Schema):
    title: str
    note: str = Field(description="How to read it.")
    rows: list[dict[str, Any]] = Field(description="As the command prints them with `--format json`.")


def table_of(sheet: Sheet) -> dict[str, Any]:
    return {"title": sheet.title, "note": sheet.note, "rows": sheet.data()}


def json_reply(data: dict[str, Any]) -> HttpResponse:
    """Not through the reply's schema, which would check and copy every one of 50,000 rows."""
    text = to_json(data, inf_nan_mode="null", fallback=lambda number: number.item())  # NumPy's
    return HttpResponse(text, "application/json")


def file_reply(sheet: Sheet, form: str, *name: str) -> HttpResponse:
    return sheet_download(sheet, ENDINGS[form], "-".join(dict.fromkeys(name)))
