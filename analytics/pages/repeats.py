import numpy as np
from django.http import HttpRequest, HttpResponse

from analytics.measures import parse
from analytics.pages.view import View
from analytics.repeats import list_repeats, lists_in, pooling
from analytics.report import report
from judging.access import researcher_of
from judging.pages.rendering import page_of, study_page
from judging.pool import read_pools
from judging.queries import mark_unblinded

LISTS_PER_PAGE = 25


def repeats(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    view = View(request, member.study, by_consensus=False)
    context = {"section": "repeats", **view.context()}
    if not member.study.only_measures:
        selection, lists = view.selection, view.labels.lists
        names = view.repeat_measures
        rows = report(selection, ["engine"], list(map(parse, names)))
        counts = lists.recall("repeats", lambda some: some.count(some.repeat)) * lists_in(selection)
        page = page_of(
            request, np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist(), LISTS_PER_PAGE
        )
        found = list(list_repeats(selection, page))
        pools = {
            pool.query_id: pool
            for pool in read_pools(view.labels.question, {each.query.id for each in found})
        }
        mark_unblinded(member, list(pools))
        lines = []
        for each in found:
            pool = pools[each.query.id]
            documents = pool.lists[each.engine.id].documents if each.engine.id in pool.lists else []
            firsts = [documents[ranks[0] - 1] if ranks[0] <= len(documents) else None for ranks in each.ranks]
            ids = [document and (pool.item_of(document).shown or document) for document in firsts]
            shown = member.study.documents.defer("fingerprint").in_bulk(filter(None, ids))
            lines.append((each, list(zip(map(shown.get, ids), each.ranks, strict=True))))
        context |= {
            "names": names,
            "by_engine": [
                (engine, [view.cell(row) for row in rows if row.by["engine"] == engine.name])
                for engine in view.labels.engines
            ],
            "pooling": pooling(selection),
            "page": page,
            "lines": lines,
        }
    return study_page(request, member, "analytics/repeats.html", "duplicates", **context)
