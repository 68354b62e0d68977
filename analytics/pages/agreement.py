"""Agreement overall, by facet and by pair of judges, and the images on which judges are split."""

from urllib.parse import urlencode

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.agreement.overview import overview_of
from analytics.agreement.pairs import JudgePairs, PairCounts
from analytics.agreement.summary import TITLES, Doubts, queries_of, usual_level, votes_of
from analytics.pages.confusion import chosen_cell, confusion_sheet, confusion_table
from analytics.pages.downloads import sheet_download
from analytics.pages.heat_map import heat_map
from analytics.pages.judged_images import judged_images
from analytics.pages.view import FACET, NONE, View
from analytics.wording import study_notes
from judging.access import researcher_of
from judging.pages.rendering import study_page, unchanged
from judging.versions import study_stamp
from judging.workload import workloads


def agreement(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    view = View(request, study, by_consensus=False)
    selection, question = view.selection, view.labels.question
    alpha = f"alpha_{usual_level(question.scale)}"

    by = view.agreement_facets(request.GET.get("by"))
    overall, groups, doubts, pairs = overview_of(selection, by)
    splits = [
        (name, value or NONE, urlencode({**view.filters, FACET + name: value or NONE}), summary)
        for name, value, summary in groups
    ]

    chosen = {query.id for query, wanted in zip(view.labels.queries, selection.chosen, strict=True) if wanted}
    disputed = {id_: work.disputed for id_, work in workloads(question).items() if id_ in chosen}
    disputes = judged_images(
        request,
        member,
        question,
        np.repeat(list(disputed), np.array(list(disputed.values()), dtype=np.int64)),
        lambda pool: (item for item in pool.items.values() if item.listed and item.label.disputed),
    )
    return study_page(
        request,
        member,
        "analytics/agreement/overall.html",
        "agreement",
        section="overall",
        stamp=stamp,
        overall=overall,
        notes=doubts.notes,
        ordered=alpha != "alpha_nominal",
        alpha_title=TITLES[alpha],
        alpha=overall.figures[alpha],
        alpha_interval=overall.intervals[alpha],
        splits=splits,
        other_facets=[name for name in view.open_facets if name not in by],
        map=heat_map(request, JudgePairs(question, pairs)) if pairs else None,
        **disputes,
        **view.context(),
    )


def pair(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    members = {str(each.id): each for each in study.members.all()}
    a, b = (members.get(request.GET.get(side, "")) for side in "ab")
    if a is None or b is None or a == b:
        return redirect("agreement", slug)
    view = View(request, study, by_consensus=False)
    labels, question = view.labels, view.labels.question
    votes = votes_of(view.selection)
    votes = votes.take(np.isin(votes.judge, [a.id, b.id]))
    found = JudgePairs(question, PairCounts.of(votes, question.scale)).between(a, b)
    table = confusion_table(found.confusion, question.scale)
    notes = Doubts.of(view.selection, [a.id, b.id]).notes
    if ending := request.GET.get("download"):
        sheet = confusion_sheet(table, a.marked_name, b.marked_name, [*study_notes(study), *notes])
        sheet = sheet.narrowed(view.conditions, common=view.selection.common)
        return sheet_download(sheet, ending, view.file_name("confusion", str(a.id), str(b.id)))

    images = {}
    if cell := chosen_cell(request, question.scale):
        sides = [
            votes.item[(votes.judge == judge.id) & (votes.grade == grade)]
            for judge, grade in zip((a, b), cell, strict=True)
        ]
        queries = queries_of(labels, np.intersect1d(sides[0], sides[1], assume_unique=True))
        images = judged_images(
            request,
            member,
            question,
            np.array([query.id for query in labels.queries])[queries],
            lambda pool: (
                item
                for item in pool.items.values()
                if (item.votes.get(a.id), item.votes.get(b.id)) == cell
                and item.unfinished.isdisjoint((a.id, b.id))
            ),
        )
    return study_page(
        request,
        member,
        "analytics/agreement/pair.html",
        "agreement",
        section="overall",
        stamp=stamp,
        pair=found,
        notes=notes,
        ordered=usual_level(question.scale) != "nominal",
        table=table,
        cell=cell,
        cell_names=[question.scale.name_of(grade) for grade in cell or ()],
        **images,
        **view.context(),
    )
