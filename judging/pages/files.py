from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from judging.access import researcher_of
from judging.crowd import MEDIAN
from judging.files import exports
from judging.files.trec import trec_eval_advice
from judging.models import Member, Question
from judging.pages.asking import Asking
from judging.pages.rendering import showing_refusal, study_page
from judging.pages.uploads import import_uploads, preview_url
from judging.queries import mark_unblinded
from judging.saved.waiting import waiting_for
from judging.studies import engines_of


def files(request: HttpRequest, slug: str) -> HttpResponseBase:
    member = researcher_of(request, slug)
    if request.method == "POST":
        with showing_refusal(request):
            return import_uploads(request, member) or redirect(request.get_full_path())
    question = Asking(request, member.study).question
    return study_page(
        request,
        member,
        "judging/files.html",
        "files",
        batches=member.study.batches.filter(ready=True).exclude(files=[]).order_by("-id")[:20],
        engines=engines_of(question),
        other_formats=[each for each in exports.FORMATS if each != "csv"],
        trec_advice=trec_eval_advice(question),
        waiting=[(upload, preview_url(member, upload)) for upload in waiting_for(member, tables=True)],
    )


def export(request: HttpRequest, slug: str, what: str) -> HttpResponseBase:
    member = researcher_of(request, slug)
    if what not in exports.EXPORTS:
        raise Http404
    asked = {name: request.GET[name] for name in ("format", "engine", "consensus") if request.GET.get(name)}
    with showing_refusal(request):
        return download_export(member, Asking(request, member.study).question, what, **asked)
    return redirect("files", slug)


def download_export(
    member: Member, question: Question, what: str, format: str = "", engine: str = "", consensus: str = MEDIAN
) -> StreamingHttpResponse:
    """For the page and the API. Whoever gets ranks or grades is unblinded."""
    file = exports.export_file(question, what, format=format, engine=engine, consensus=consensus)
    if what not in ("queries", "documents"):
        mark_unblinded(member, list(member.study.queries.values_list("id", flat=True)))
    asked = question.key if question.key != Question.Key.RELEVANCE else ""
    method = consensus if what in exports.OF_LABELS and consensus != MEDIAN else ""
    name = "-".join(filter(None, [member.study.slug, slugify(engine), asked, what, method]))
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{file.suffix}") or ""}
    if file.advice:
        headers["Evalsite-Advice"] = " ".join(file.advice.split())
    return StreamingHttpResponse(file.pieces, content_type=file.media_type, headers=headers)
