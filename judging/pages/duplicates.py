from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judging.access import researcher_of
from judging.duplicates import decisions, review
from judging.duplicates.pairs import archived
from judging.models import Document, Member
from judging.pages.rendering import page_of, showing_refusal, study_page


def _decide(request: HttpRequest, member: Member) -> HttpResponse:
    actions = {
        "merge": (decisions.merge, "They are one picture now, and share a label within a query."),
        "split": (decisions.split, "Split. Each judgement stays with the picture that its judge saw."),
        "apart": (decisions.keep_apart, "They stay different pictures."),
        "placeholder": (
            decisions.mark_placeholder,
            "Taken out. The engine’s thumbnail stands in where there is one.",
        ),
        "real": (decisions.mark_real, "It counts as a real picture again."),
    }
    if request.POST.get("action") not in actions:
        raise BadRequest("unknown action")
    decide, done = actions[request.POST["action"]]
    with showing_refusal(request):
        decide([sha256 for sha256 in request.POST.getlist("picture") if sha256.isalnum()], by=member)
        messages.success(request, done)
    return redirect(request.get_full_path())


def _page(request: HttpRequest, member: Member, section: str, **context: Any) -> HttpResponse:
    busy = member.study.comparisons.exists()
    template = f"judging/duplicates/{section}.html"
    return study_page(request, member, template, "duplicates", section=section, busy=busy, **context)


def similar(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if request.method == "POST":
        return _decide(request, member)
    page = page_of(request, review.open_pairs(member.study), 24)
    wanted = {sha256 for pair in page for sha256 in (pair.first, pair.second)}
    pictures = review.shown(archived(member.study_id).filter(sha256__in=wanted))
    # Several pairs may stand for the same two groups, and one decision settles them all.
    by_groups = {
        frozenset([pictures[pair.first][0], pictures[pair.second][0]]): pair
        for pair in reversed(page)
        if pair.first in pictures and pair.second in pictures
    }
    pairs = [
        (pair, [pictures[pair.first][1], pictures[pair.second][1]]) for pair in reversed(by_groups.values())
    ]
    return _page(request, member, "similar", page=page, pairs=pairs)


def groups(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if request.method == "POST":
        return _decide(request, member)
    page = page_of(request, review.joined_groups(member.study), 30)
    return _page(request, member, "groups", page=page, groups=review.members_of(member.study, page))


def pool(request: HttpRequest, slug: str) -> HttpResponse:
    """One query's pictures, in an order that says nothing of rank."""
    member = researcher_of(request, slug)
    if request.method == "POST":
        return _decide(request, member)
    queries = member.study.queries.only("text", "study")
    chosen = request.GET.get("query", "")
    query = (
        get_object_or_404(queries, id=chosen) if chosen.isdecimal() and len(chosen) < 19 else queries.first()
    )
    listed = archived(member.study_id).filter(results__capture__query=query.id if query else 0)
    page = page_of(
        request, list(dict.fromkeys(listed.order_by("dhash").values_list("group", flat=True))), 300
    )
    members = review.members_of(member.study, page)
    return _page(request, member, "pool", page=page, groups=members, query=query, queries=queries)


def placeholders(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if request.method == "POST":
        return _decide(request, member)
    ruled = member.study.rulings.filter(placeholder=True).order_by("id").values_list("sha256", flat=True)
    page = page_of(request, ruled, 60)
    found = review.shown(member.study.documents.filter(status=Document.Status.RETIRED, sha256__in=list(page)))
    return _page(
        request, member, "placeholders", page=page, pictures=[picture for _, picture in found.values()]
    )
