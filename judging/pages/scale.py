import hashlib
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.files import exports
from judging.models import Judgement, Question
from judging.pages.asking import Asking
from judging.pages.rendering import showing_refusal, study_page
from judging.queries import mark_unblinded
from judging.rescaling import (
    CHANGED_MEANWHILE,
    change_scale,
    earlier_scales,
    grade_or_again,
    is_used,
    unchanged_grades,
)
from judging.scales import NAME_LIMIT, NAMED_SCALES, Scale, custom_scale, parse_scale

STARTS = [*NAMED_SCALES, "0,1,2", "0,1,2,3"]
SPARE_ROWS = 2

Row = tuple[str, str, str]


def _stamp(question: Question) -> str:
    """A form that was filled in for one scale must not be applied to another."""
    return hashlib.sha256(repr((question.id, question.scale)).encode()).hexdigest()[:16]


def _typed(request: HttpRequest, present: Scale) -> tuple[list[Row], str]:
    if request.method == "POST":
        values, names, gains = map(request.POST.getlist, ("value", "name", "gain"))
        rows = [row for row in zip_longest(values, names, gains, fillvalue="") if "".join(row).strip()]
        return rows, request.POST.get("relevant_from", "")
    start = parse_scale(request.GET["start"]) if request.GET.get("start") in STARTS else present
    return [(str(grade.value), grade.name, str(grade.gain)) for grade in start.grades], str(
        start.relevant_from
    )


def _described(scale: Scale) -> list[dict[str, Any]]:
    return [{**vars(grade), "counts_as": scale.counts_as(grade.value)} for grade in scale.grades]


def _old_grades(request: HttpRequest, question: Question, new: Scale) -> list[dict[str, Any]]:
    same = unchanged_grades(question.scale, new)
    given = dict(Judgement.objects.filter(question=question).values_list("answer").annotate(Count("id")))
    return [
        {
            **grade,
            "judgements": given.get(grade["value"], 0),
            "becomes": request.POST.get(f"becomes.{grade['value']}", str(same.get(grade["value"], ""))),
        }
        for grade in _described(question.scale)
    ]


def scale(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    question = Asking(request, member.study).question
    rows, relevant_from = _typed(request, question.scale)
    action, used = request.POST.get("action"), is_used(question)
    context: dict[str, Any] = {"rows": rows, "relevant_from": relevant_from, "stamp": _stamp(question)}
    if request.method == "POST" and action != "edit":
        with showing_refusal(request):
            if request.POST.get("stamp") != context["stamp"]:
                raise Refusal(CHANGED_MEANWHILE)
            new = custom_scale(rows, relevant_from)
            if used:
                context |= {"old": _old_grades(request, question, new), "new": _described(new)}
            if action != "review" or not used:
                chosen = {value: request.POST.get(f"becomes.{value}") for value in question.scale.values}
                becomes = {value: grade_or_again(word) for value, word in chosen.items() if word}
                messages.success(request, change_scale(question, new, becomes, by=member))
                return redirect(request.get_full_path())
    if "old" in context:
        return study_page(request, member, "judging/scale_mapping.html", "settings", **context)
    context |= {
        "rows": rows + [("", "", "")] * SPARE_ROWS,
        "present": _described(question.scale),
        "earlier": earlier_scales(member.study),
    }
    return study_page(
        request,
        member,
        "judging/scale.html",
        "settings",
        used=used,
        starts=STARTS,
        longest=NAME_LIMIT,
        **context,
    )


def earlier_judgements(request: HttpRequest, slug: str, question_id: int) -> HttpResponseBase:
    member = researcher_of(request, slug)
    question = get_object_or_404(member.study.questions, id=question_id)
    with showing_refusal(request):
        pieces = exports.export(question, "judgements")
        mark_unblinded(member, list(member.study.queries.values_list("id", flat=True)))
        disposition = content_disposition_header(True, f"{slug}-{question.key}-judgements.csv") or ""
        return StreamingHttpResponse(
            pieces, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
        )
    return redirect("scale", slug)
