"""Importing from the browser."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest

from engines.refusal import Refusal
from judging.files.importing import Options, import_files
from judging.files.sources import Source, from_upload
from judging.models import Member
from judging.studies import find_question


def import_uploads(
    request: HttpRequest, member: Member, *, kind: str = "", pasted: Sequence[Source] = ()
) -> None:
    uploads = request.FILES.getlist("files")
    files = [from_upload(upload.name or "The file", upload, upload.size or 0) for upload in uploads]
    if pasted:
        files.append(list(pasted))
    if not files:
        raise Refusal("There is nothing to import yet. Choose a file first.")
    engine, judge = (request.POST.get(name, "").strip() for name in ("engine", "judge"))
    options = Options(kind=kind, engine=engine, judge=judge)
    outcome = import_files(find_question(member.study), files, options, by=member)
    messages.success(request, outcome.summary)
    for note in outcome.notes:
        messages.warning(request, note)
