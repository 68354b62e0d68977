"""Uploading from the browser."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import resolve, reverse

from engines.refusal import Refusal
from judging.archives.reading import is_archive
from judging.files import waiting_tables
from judging.files.choices import Choices, TableChoices
from judging.files.importing import Options, Outcome, import_files
from judging.files.reading import is_saved_page
from judging.files.sources import Source, from_upload
from judging.models import Member, Upload
from judging.pages.asking import Asking
from judging.saved import waiting
from judging.text import count, tidy


def _name(file: UploadedFile) -> str:
    return file.name or "The file"


def _sources(file: UploadedFile) -> list[Source]:
    if is_archive(file):
        raise Refusal(f"{_name(file)} is an archive of a whole study. Import it from the list of studies.")
    return from_upload(_name(file), file, file.size or 0)


def uploaded_files(request: HttpRequest) -> list[list[Source]]:
    return [_sources(file) for file in request.FILES.getlist("files")]


def import_uploads(
    request: HttpRequest, member: Member, *, kind: str = "", pasted: Sequence[Source] = ()
) -> HttpResponse | None:
    """Pasted text is imported at once. Files wait to be checked, and the answer then leads to them."""
    files, question = request.FILES.getlist("files"), Asking(request, member.study).question
    if not files and not pasted:
        raise Refusal("There is nothing to import yet. Choose a file first.")
    engine, judge = (tidy(request.POST.get(name, "").replace("\0", "")) for name in ("engine", "judge"))
    options = Options(kind=kind, engine=engine, judge=judge)
    if pasted:
        report(request, import_files(question, [pasted], options, by=member))
    saved: list[Source] = []
    tables = []
    for file in files:
        sources = _sources(file)
        if any(is_saved_page(source, options) for source in sources):
            saved += sources
        else:
            tables.append(file)
    waiting.check_room(member, len(saved))
    address = ""
    if tables:
        origin = resolve(request.path_info).view_name
        usual = TableChoices(kind=kind, engine=engine, judge=judge)
        choices = Choices(files=list(map(_name, tables)), origin=origin, question=question.key, usual=usual)
        address = preview_url(member, waiting_tables.receive(member, tables, choices))
    if saved:
        waiting.receive(member, saved, engine=engine)
        messages.info(request, f"Not imported yet: {count(len(saved), 'file')} to check under “Saved pages”.")
        address = address or reverse("saved-pages", args=[member.study.slug])
    return redirect(address) if address else None


def preview_url(member: Member, upload: Upload) -> str:
    return f"{reverse('preview', args=[member.study.slug])}?upload={upload.id}"


def report(request: HttpRequest, outcome: Outcome) -> None:
    messages.success(request, outcome.summary)
    for note in outcome.notes:
        messages.warning(request, note)
