"""Files as replies."""

from collections.abc import Sequence

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from analytics.findings import Line, Sheet
from analytics.sheet_files import FORMATS, sheet_file
from analytics.wording import share_judged
from judging.members import counted_machines
from judging.models import Study


def attachment(content: bytes | str, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})


def sheet_download(sheet: Sheet, ending: str, stem: str) -> HttpResponse:
    if ending not in FORMATS:
        raise Http404
    form = FORMATS[ending]
    return attachment(sheet_file(sheet, form.name), form.media_type, f"{stem}.{ending}")


def chart_note(study: Study, lines: Sequence[Line]) -> str:
    """What a chart must say once it has left the page. `lines` are the figures behind it."""
    notes = []
    if provisional := [line for line in lines if line.get("provisional")]:
        shares = [
            share
            for line in provisional
            for name, share in line.items()
            if name.startswith("judged") and isinstance(share, float) and share < 1
        ]
        notes.append(f"Provisional: as little as {share_judged(min(shares))}." if shares else "Provisional.")
    return " ".join([*notes, machines_note(study)]).strip()


def machines_note(study: Study) -> str:
    kinds = sorted({judge.kind for judge in counted_machines(study)})
    return f"These figures include the judgements of {' and '.join(kinds)} judges." if kinds else ""
