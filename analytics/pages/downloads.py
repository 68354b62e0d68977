"""Files as replies."""

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from analytics.findings import Sheet
from analytics.sheet_files import FORMATS, sheet_file


def attachment(content: bytes | str, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})


def sheet_download(sheet: Sheet, ending: str, stem: str) -> HttpResponse:
    if ending not in FORMATS:
        raise Http404
    form = FORMATS[ending]
    return attachment(sheet_file(sheet, form.name), form.media_type, f"{stem}.{ending}")
