"""Importing from the browser."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from engines.refusal import Refusal
from judging.files.importing import Options, Outcome, import_files
from judging.files.sources import Source, from_upload
from judging.models import Member
from judging.pages.asking import Asking
from judging.saved import waiting
from judging.saved.arrivals import is_saved
from judging.text import count


def uploaded_files(request: HttpRequest) -> list[list[Source]]:
    uploads = request.FILES.getlist("files")
    return [from_upload(upload.name or "The file", upload, upload.size or 0) for upload in uploads]


def import_uploads(
    request: HttpRequest, member: Member, *, kind: str = "", pasted: Sequence[Source] = ()
) -> HttpResponse | None:
    """Tables are imported at once. Saved pages wait to be checked, and the answer then leads to them."""
    files = uploaded_files(request)
    if pasted:
        files.append(list(pasted))
    if not files:
        raise Refusal("There is nothing to import yet. Choose a file first.")
    engine, judge = (request.POST.get(name, "").strip() for name in ("engine", "judge"))
    saved = [source for file in files if not kind and any(map(is_saved, file)) for source in file]
    waiting.check_room(member, len(saved))
    if tables := [file for file in files if kind or not any(map(is_saved, file))]:
        options = Options(kind=kind, engine=engine, judge=judge)
        report(request, import_files(Asking(request, member.study).question, tables, options, by=member))
    if not saved:
        return None
    waiting.receive(member, saved, engine=engine)
    messages.info(request, f"Not imported yet: {count(len(saved), 'file')} to check under “Saved pages”.")
    return redirect("saved-pages", member.study.slug)


def report(request: HttpRequest, outcome: Outcome) -> None:
    messages.success(request, outcome.summary)
    for note in outcome.notes:
        messages.warning(request, note)
