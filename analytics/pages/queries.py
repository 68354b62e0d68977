"""From a figure to its queries, and from a query to its pictures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from analytics.charts import PALETTE_SIZE
from analytics.consensus import crowd_of
from analytics.pages.view import View
from analytics.report import report
from analytics.wording import worded
from judging.access import researcher_of
from judging.crowd import DAWID_SKENE, relabel
from judging.models import Document, Member, Result
from judging.pages.rendering import page_of, study_page, unchanged
from judging.pool import Item, Pool, read_pool
from judging.queries import mark_unblinded
from judging.scales import Scale
from judging.versions import study_stamp

QUERIES_PER_PAGE, RANKS_PER_PAGE = 50, 100


def by_query(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    stamp = study_stamp(member.study)
    if response := unchanged(request, stamp):
        return response
    view = View(request, member.study)
    labels, selection = view.labels, view.selection
    indexes = np.flatnonzero(selection.chosen)
    names = [engine.name for engine in labels.engines]
    if (sorted_by := request.GET.get("engine")) in names:
        column = names.index(sorted_by)
        scores = labels.cells(view.measure.score(labels.lists))[indexes, column]
        indexes = indexes[
            np.argsort(np.where(selection.scored[indexes, column], scores, np.inf), kind="stable")
        ]
    page = page_of(request, indexes.tolist(), QUERIES_PER_PAGE)
    shown = selection.of_queries(list(page))
    group_of = shown.split(["query"])[1]
    rows = {(row.group, row.by["engine"]): row for row in report(shown, ["engine", "query"], [view.measure])}

    def cell(index: int, column: int) -> dict[str, Any]:
        if row := rows.get((int(group_of[index]), names[column])):
            width = 100 * (row.value or 0) / (view.measure.bounds(labels.lists)[1] or 1)
            return {
                "words": worded(row),
                "width": round(width),
                "colour": labels.engines[column].colour % PALETTE_SIZE,
            }
        failed = labels.engines[column].id in labels.parts[index].failed_engines
        why = (
            "Capture failed"
            if failed
            else "No list"
            if selection.missing[index, column]
            else "Not judged yet"
        )
        return {"why": why}

    lines = [(labels.queries[index], [cell(index, column) for column in range(len(names))]) for index in page]
    return study_page(
        request,
        member,
        "analytics/by_query.html",
        "dashboard",
        stamp=stamp,
        page=page,
        lines=lines,
        engines=labels.engines,
        sorted_by=sorted_by if sorted_by in names else "",
        means=[worded(row) for row in report(selection, ["engine"], [view.measure])],
        **view.context(),
    )


@dataclass(frozen=True)
class Tile:
    rank: int
    document: Document | None
    state: str  # for the style sheet
    label: str
    detail: str
    repeats: int | None  # the higher rank that it duplicates


def describe_votes(item: Item, scale: Scale, members: dict[int, Member]) -> list[tuple[str, str]]:
    return [
        (members[judge].marked_name + ("" if members[judge].counted else ", left out"), scale.name_of(answer))
        for judge, answer in sorted(item.answers.items())
        if judge in members
    ]


def _tiles(pool: Pool, engine_id: int, ranks: range, scale: Scale, members: dict[int, Member]) -> list[Tile]:
    ranked = pool.lists[engine_id]
    results = Result.objects.filter(capture=ranked.capture_id, rank__range=(ranks.start, ranks.stop))
    titles = dict(results.values_list("rank", "title"))
    ids = [each for each in ranked.documents[ranks.start - 1 : ranks.stop] if each is not None]
    documents = Document.with_unready.defer("fingerprint").in_bulk(ids)
    first_rank: dict[int, int] = {}
    tiles = []
    for rank, document_id in enumerate(ranked.documents, start=1):
        first = rank if document_id is None else first_rank.setdefault(pool.groups[document_id], rank)
        if rank not in ranks:
            continue
        if document_id is None or rank not in titles:
            tiles.append(Tile(rank, None, "open", "Skipped rank", "", None))
            continue
        item, document = pool.item_of(document_id), documents[document_id]
        if document.kind == Document.Kind.PAGE and not document.title:
            document.title = titles[rank]
        grade = item.label.grade
        if item.blank and not item.votes:
            state, label = "irrelevant", "No snippet"
        elif grade is None:
            unviewable = "No picture" if document.kind == Document.Kind.IMAGE else "Nothing to show"
            state, label = "open", "Not judged" if item.shown else "Arriving" if item.pending else unviewable
        elif item.label.disputed:
            state, label = "disputed", "Disputed"
        else:
            state, label = "relevant" if grade >= scale.relevant_from else "irrelevant", scale.name_of(grade)
        votes = [f"{judge}: {answer}" for judge, answer in describe_votes(item, scale, members)]
        detail = "\n".join(filter(None, [titles[rank], document.name, document.reason, *votes]))
        tiles.append(Tile(rank, document, state, label, detail, first if first < rank else None))
    return tiles


def ranked_lists(request: HttpRequest, slug: str, query_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    query = get_object_or_404(study.queries, id=query_id)
    # Votes on any query can move this one's Dawid-Skene labels.
    stamp = study_stamp(study) if request.GET.get("consensus") == DAWID_SKENE else str(query.version)
    if response := unchanged(request, stamp):
        return response
    view = View(request, study)
    question = view.labels.question
    pool = read_pool(question, query.id)
    if view.labels.consensus == DAWID_SKENE:
        relabel(pool, crowd_of(view.labels))
    if pool.lists:
        mark_unblinded(member, [query.id])
    members = {each.id: each for each in study.members.all()}
    only = np.array([each.id == query.id for each in view.labels.queries], dtype=bool)
    rows = report(replace(view.selection, facets={}, only=only), ["engine", "query"], view.measures)
    depth = max((len(ranked.documents) for ranked in pool.lists.values()), default=0)
    page = page_of(request, range(1, depth + 1), RANKS_PER_PAGE)
    ranks = range(page.start_index(), page.end_index() + 1)
    columns = [
        {
            "engine": engine,
            "figures": [(row.measure, worded(row)) for row in rows if row.by["engine"] == engine.name],
            "listed": engine.id in pool.lists,
            "failed": engine.id in pool.failed_engines,
            "tiles": _tiles(pool, engine.id, ranks, question.scale, members)
            if engine.id in pool.lists and not study.only_measures
            else [],
        }
        for engine in view.labels.engines
    ]
    context = {"stamp": stamp, "query": query, "columns": columns, "page": page, **view.context()}
    return study_page(request, member, "analytics/ranked_lists.html", "dashboard", **context)
