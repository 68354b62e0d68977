from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from judging.access import researcher_of
from judging.crowd import MEDIAN
from judging.files import exports
from judging.models import Question
from judging.pages.asking import Asking
from judging.pages.rendering import showing_refusal, study_page
from judging.pages.uploads import import_uploads
from judging.queries import mark_unblinded
from judging.studies import engines_of


def files(request: HttpRequest, slug: str) -> HttpResponseBase:
    member = researcher_of(request, slug)
    if request.method == "POST":
        with showing_refusal(request):
            return import_uploads(request, member) or redirect(request.get_full_path())
    engines = engines_of(Asking(request, member.study).question)
    batches = member.study.batches.filter(ready=True).exclude(files=[]).order_by("-id")[:20]
    return study_page(request, member, "judging/files.html", "files", batches=batches, engines=engines)


def export(request: HttpRequest, slug: str, what: str) -> HttpResponseBase:
    member = researcher_of(request, slug)
    if what not in exports.EXPORTS:
        raise Http404
    engine, consensus = request.GET.get("engine", ""), request.GET.get("consensus") or MEDIAN
    with showing_refusal(request):
        question = Asking(request, member.study).question
        asked = question.key if question.key != Question.Key.RELEVANCE else ""
        pieces = exports.export(question, what, engine=engine, consensus=consensus)
        if what not in ("queries", "documents"):
            mark_unblinded(member, list(member.study.queries.values_list("id", flat=True)))
        trec = what in ("qrels", "run")
        method = consensus if what in exports.OF_LABELS and consensus != MEDIAN else ""
        name = "-".join(filter(None, [slug, slugify(engine), asked, what, method])) + (
            ".txt" if trec else ".csv"
        )
        return StreamingHttpResponse(
            pieces,
            content_type=f"text/{'plain' if trec else 'csv'}; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name) or ""},
        )
    return redirect("files", slug)
