"""Each judge against gold and against the others."""

from collections.abc import Callable
from math import inf
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from analytics.agreement.flags import rushed
from analytics.agreement.pairs import defined
from analytics.agreement.quality import REFERENCES, Quality, judge_qualities, matching
from analytics.agreement.tallies import marks_in
from analytics.pages.confusion import chosen_cell, confusion_sheet, confusion_table
from analytics.pages.downloads import sheet_download
from analytics.pages.judged_images import judged_images
from analytics.wording import study_notes, waiting_note
from judging.access import researcher_of
from judging.members import counted_machines
from judging.models import Member, Study
from judging.pages.asking import Asking
from judging.pages.rendering import page_of, study_page, unchanged
from judging.text import fold
from judging.versions import study_stamp

ROWS_PER_PAGE = 50


def _lowest_first(value: float | None) -> float:
    return inf if value is None else value


ORDERS: dict[str, Callable[[Quality], Any]] = {
    "flags": lambda each: -len(each.flags),
    "name": lambda each: fold(each.judge.name),
    "answers": lambda each: -each.answers,
    "gold": lambda each: _lowest_first(each.gold.value),
    "practice": lambda each: _lowest_first(each.practice.value),
    "others": lambda each: _lowest_first(each.others_agreement),
    "cannot": lambda each: -(each.cannot.value or 0),
    "time": lambda each: _lowest_first(each.seconds_per_item),
}


def _stamp(study: Study) -> str:
    """The end of a practice round changes no query."""
    return f"{study_stamp(study)}.{study.members.exclude(qualified=None).count()}"


def qualities(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = _stamp(study)
    if response := unchanged(request, stamp):
        return response
    question = Asking(request, study).question
    order = wanted if (wanted := request.GET.get("order", "")) in ORDERS else "flags"
    judges = sorted(judge_qualities(question), key=ORDERS[order])
    return study_page(
        request,
        member,
        "analytics/agreement/qualities.html",
        "judges",
        section="quality",
        stamp=stamp,
        page=page_of(request, judges, ROWS_PER_PAGE),
        order=order,
        flagged=sum(bool(each.flags) for each in judges),
        waiting_note=waiting_note(sum(each.waiting for each in judges)),
        has_gold=any(each.gold.whole for each in judges),
        scale=question.scale,
        simulated=counted_machines(study),
    )


def _grids(request: HttpRequest, quality: Quality) -> dict[str, Any]:
    newest_first = quality.grids[np.argsort(-quality.grids["grid"])]
    page = page_of(request, newest_first, ROWS_PER_PAGE)
    timings = np.asarray(page.object_list)
    grids = quality.judge.grids.select_related("query").in_bulk(timings["grid"].tolist())
    rows = []
    for timing, hurried in zip(timings, rushed(timings, quality.question.study), strict=True):
        tallies = quality.tallies[quality.tallies["grid"] == timing["grid"]]
        row = {
            "grid": grids[timing["grid"]],
            "answers": int(timing["answers"]),
            "seconds": defined(timing["seconds"]),
            "per_item": defined(timing["seconds"] / timing["answers"]),
            "rushed": hurried,
        }
        rows.append(row | {name: matching(tallies, name) for name in REFERENCES})
    return {"page": page, "grids": rows}


def _images(
    request: HttpRequest, viewer: Member, quality: Quality, reference: str, cell: tuple[int, int]
) -> dict[str, Any]:
    question, tallies = quality.question, quality.tallies
    in_cell = tallies[(tallies["answer"] == cell[0]) & (tallies[reference] == cell[1])]
    return judged_images(
        request,
        viewer,
        question,
        np.repeat(in_cell["query"], in_cell["count"]),
        lambda pool: (
            pool.items[mark.group]
            for mark in marks_in(pool)
            if mark.judge == quality.judge.id and (mark.answer, getattr(mark, reference)) == cell
        ),
    )


def one_judge(request: HttpRequest, slug: str, member_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    judge = get_object_or_404(study.members, id=member_id)
    stamp = _stamp(study)
    if response := unchanged(request, stamp):
        return response
    question = Asking(request, study).question
    scale = question.scale
    context: dict[str, Any] = {}
    if quality := next((each for each in judge_qualities(question) if each.judge == judge), None):
        context["waiting_note"] = waiting_note(quality.waiting)
        context["tables"] = {
            name: confusion_table(table.matrix(0), scale) for name, table in quality.against.items()
        }
        if (ending := request.GET.get("download")) and (name := request.GET.get("table", "")) in REFERENCES:
            notes = [*study_notes(study), context["waiting_note"]]
            sheet = confusion_sheet(context["tables"][name], judge.marked_name, name, notes)
            return sheet_download(sheet, ending, f"{study.slug}-{question.key}-confusion-{judge.id}-{name}")
        reference, cell = request.GET.get("against", ""), chosen_cell(request, scale)
        if cell and reference in REFERENCES:
            context |= {"against": reference, "cell": cell, "cell_names": list(map(scale.name_of, cell))}
            context |= _images(request, member, quality, reference, cell)
        else:
            context |= _grids(request, quality)
    return study_page(
        request,
        member,
        "analytics/agreement/judge.html",
        "judges",
        section="quality",
        stamp=stamp,
        judge=judge,
        quality=quality,
        scale=scale,
        simulated=counted_machines(study),
        **context,
    )
