"""The reason tags that stand for each place in the current lists."""

from collections import defaultdict

from django.db.models import Count, Max, Sum

from judging import bulk
from judging.models import Document, Purpose, Question, Remark
from judging.pool import GROUP, Pool, read_pools
from judging.recent import Recent

Reasons = dict[tuple[int, int], set[str]]  # by capture and rank

_remembered: Recent[dict[int, tuple[object, Reasons]]] = Recent()


def reasons_by_rank(question: Question) -> dict[int, Reasons]:
    """By query id. Of each counted judge, the latest remark on a result or a duplicate stands."""
    study = question.study
    # On earlier scales too: a new scale changes no reason. Practice is no judging.
    remarks = Remark.objects.filter(
        grid__question__in=[each for each in study.questions.all() if each.subject == question.subject],
        grid__member__counted=True,
    ).exclude(grid__purpose=Purpose.PRACTICE)
    # A remark alone raises no query's version.
    changes = remarks.values_list("grid__query", "grid__query__version").order_by()
    stamps = {row[0]: row for row in changes.annotate(Count("id"), Sum("revision"), Max("made_at"))}
    key = (question.id, study.created_at)
    known = _remembered.get(key, {})
    known = {query: known[query] for query in stamps if query in known and known[query][0] == stamps[query]}
    for ids in bulk.chunks(stamps.keys() - known.keys(), 100):
        latest: dict[int, dict[tuple[int, int], list[str]]] = defaultdict(dict)
        rows = remarks.filter(grid__query__in=ids).exclude(document__status=Document.Status.RETIRED)
        for query, group, member, tags in rows.order_by("made_at", "id").values_list(
            "grid__query", GROUP, "grid__member", "reasons"
        ):
            latest[query][group, member] = tags
        for pool in read_pools(question, ids):
            known[pool.query_id] = (stamps[pool.query_id], _placed(pool, latest[pool.query_id]))
    _remembered.keep(key, known)
    return {query: reasons for query, (_, reasons) in known.items()}


def _placed(pool: Pool, latest: dict[tuple[int, int], list[str]]) -> Reasons:
    by_group = defaultdict(set)
    for (group, _), tags in latest.items():
        by_group[group].update(tags)
    return {
        (ranked.capture_id, rank): by_group[pool.groups[document]]
        for ranked in pool.lists.values()
        for rank, document in enumerate(ranked.documents, start=1)
        if document is not None and pool.groups[document] in by_group
    }
