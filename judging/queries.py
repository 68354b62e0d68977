"""Editing queries."""

from typing import Any

from django.db import transaction

from engines.refusal import Refusal
from judging.design.popularity import classify
from judging.log import log
from judging.models import Member, Query, RankingView, Study
from judging.versions import touch

USUAL_FACETS = ("topic", "popularity")


def facet_names(all_facets: list[dict[str, str]]) -> list[str]:
    """The facets in use, the usual ones first."""
    used = {name for facets in all_facets for name in facets}
    return [name for name in USUAL_FACETS if name in used] + sorted(used.difference(USUAL_FACETS))


def study_facets(study: Study) -> dict[str, list[str]]:
    """Each facet's values, in the order that the queries first use them."""
    all_facets = list(study.queries.values_list("facets", flat=True))
    return {
        name: list(dict.fromkeys(facets[name] for facets in all_facets if name in facets))
        for name in facet_names(all_facets)
    }


@transaction.atomic
def change_query(query: Query, *, by: Member | None, **fields: Any) -> None:
    """`facets` are those that the researcher gives. Without a popularity, that follows from the hit count."""
    if "facets" in fields:
        fields["popularity_derived"] = False
    others = query.study.queries.exclude(id=query.id)
    key = fields.get("key", query.key)
    if key and others.filter(key=key).exists():
        raise Refusal(f"Another query already has the id “{key}”.")
    namesakes = others.filter(text=fields.get("text", query.text))
    if (namesakes.filter(key="") if key else namesakes).exists():
        raise Refusal("Another query has the same text. Give both an id to keep them apart.")
    before = Query.objects.values(*fields).get(id=query.id)
    Query.objects.filter(id=query.id).update(**fields)
    touch([query.id])
    classify(query.study, [query.id])
    log(query.study_id, by, "query changed", query=query.id, before=before, after=fields)


def mark_unblinded(member: Member, query_ids: list[int]) -> None:
    views = [RankingView(member=member, query_id=query_id) for query_id in query_ids]
    RankingView.objects.bulk_create(views, ignore_conflicts=True)
