"""Uploading saved pages, and checking them before they become captures."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from engines.refusal import Refusal
from engines.saved import MAX_BYTES
from judging.access import researcher_of
from judging.models import Member, Study, Upload
from judging.pages.rendering import showing_refusal, study_page
from judging.pages.uploads import report, uploaded_files
from judging.saved import waiting
from judging.saved.storing import foresee, previews
from judging.text import tidy


def saved_pages(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if request.method == "POST":
        with showing_refusal(request):
            _act(request, member)
            return redirect("saved-pages", slug)
    study = member.study
    uploads = list(waiting.waiting_for(member))
    readable = [upload for upload in uploads if not upload.refusal]
    shown = previews(member, [waiting.arrival_of(upload) for upload in readable])
    notes, conflict = [], ""
    try:
        notes = foresee(study, [preview for preview in shown if not preview.refusal])
    except Refusal as refusal:
        conflict = str(refusal)
    return study_page(
        request,
        member,
        "judging/saved/saved_pages.html",
        "results",
        section="saved",
        uploads=uploads,
        unreadable=[upload for upload in uploads if upload.refusal],
        readable=list(zip(readable, shown, strict=True)),
        unsettled=[preview.arrival.name for preview in shown if preview.refusal],
        notes=notes,
        conflict=conflict,
        may_screen=study.kind == Study.Kind.IMAGES,
        queries=study.queries.values_list("text", flat=True)[:2000] if readable else [],
        engines=study.engines.all(),
        most_files=waiting.MAX_WAITING,
        most_megabytes=MAX_BYTES // 10**6,
    )


def _act(request: HttpRequest, member: Member) -> None:
    form = request.POST
    if "upload" not in form:
        sources = [source for file in uploaded_files(request) for source in file]
        if not sources:
            raise Refusal("There is nothing to check yet. Choose a file first.")
        waiting.receive(member, sources)
        return
    # Only the files that the form showed: another tab may have added more.
    uploads = [upload for upload in waiting.waiting_for(member) if str(upload.id) in form.getlist("upload")]
    if len(uploads) < len(form.getlist("upload")):
        raise Refusal(waiting.GONE)
    readable = [upload for upload in uploads if not upload.refusal]
    for upload in readable:
        _edit(upload, form)
    if dropped := form.get("drop"):
        waiting.drop(member, [upload for upload in uploads if dropped in ("all", str(upload.id))])
    elif form.get("do") == "import":
        report(request, waiting.commit(member, readable))


def _edit(upload: Upload, form: QueryDict) -> None:
    upload.engine, upload.query = (
        tidy(form.get(f"{name}-{upload.id}", "").replace("\0", "")) for name in ("engine", "query")
    )
    upload.screens = f"screens-{upload.id}" in form
    edits = {"engine": upload.engine, "query": upload.query, "screens": upload.screens}
    Upload.objects.filter(id=upload.id).update(**edits)
