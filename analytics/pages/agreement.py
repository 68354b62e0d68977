import numpy as np
from django.http import HttpRequest, HttpResponse

from analytics.agreement import votes_of
from analytics.pages.queries import describe_votes
from analytics.pages.view import View
from analytics.statistics.agreement import Level, alpha, alpha_interval_95, raw_agreement, shared_items
from judging.access import researcher_of
from judging.pages.rendering import page_of, study_page, unchanged
from judging.pool import read_pools
from judging.queries import mark_unblinded
from judging.versions import study_stamp
from judging.workload import workloads

DISPUTES_PER_PAGE = 48


def agreement(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    view = View(request, study)
    question, votes = view.labels.question, votes_of(view.selection)
    level: Level = "nominal" if len(question.scale.grades) == 2 else "ordinal"

    queries = {
        query.id: query
        for query, wanted in zip(view.labels.queries, view.selection.chosen, strict=True)
        if wanted
    }
    places = [
        (query_id, number)
        for query_id, work in workloads(question).items()
        if query_id in queries
        for number in range(work.disputed)
    ]
    page = page_of(request, places, DISPUTES_PER_PAGE)
    on_page = set(page)
    members = {each.id: each for each in study.members.all()}
    disputes = [
        (queries[pool.query_id], item.shown, describe_votes(item, question.scale, members))
        for pool in read_pools(question, dict.fromkeys(query_id for query_id, _ in page))
        for number, item in enumerate(
            item for item in pool.items.values() if item.listed and item.label.disputed
        )
        if (pool.query_id, number) in on_page
    ]
    mark_unblinded(member, list({query.id for query, _, _ in disputes}))
    _, item, sizes = np.unique(votes.item, return_inverse=True, return_counts=True)
    return study_page(
        request,
        member,
        "analytics/agreement.html",
        "agreement",
        stamp=stamp,
        level=level,
        alpha=alpha(votes, level),
        alpha_interval=alpha_interval_95(votes, level),
        raw=raw_agreement(votes),
        shared=shared_items(votes),
        judges=len(np.unique(votes.judge[sizes[item] > 1])),
        page=page,
        disputes=disputes,
        **view.context(),
    )
