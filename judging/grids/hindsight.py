"""Which snippets a judge can no longer grade blind. A page counts as seen from the moment it is dealt."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from judging.compiled import compiled
from judging.models import Document, Grid, Member, Purpose, Question, Result
from judging.pool import Item
from judging.workload import judgements_wanted, overlap_of

Key = Question.Key
PageGrids = list[tuple[int, list[int], datetime]]

# By how the key starts, so that grids on an earlier scale count too.
_page_grids = compiled(
    lambda member: Grid.objects.filter(
        Q(question__key__startswith=Key.RELEVANCE) | Q(question__key__startswith=Key.SCREEN), member=member
    ).values_list("query", "documents", "created_at")
)


def queries_opened(member: Member) -> set[int]:
    """Those of which they have been dealt a page."""
    return {query_id for query_id, _, _ in _page_grids(member.id)}


def _given_away(page_grids: PageGrids, snippets: Collection[int]) -> set[int]:
    """The snippets whose page, or a duplicate of it, is in one of the grids, under whatever query."""
    if not page_grids:
        return set()
    results = Result.objects.filter(snippet_document__in=snippets)
    rows = set(results.values_list("snippet_document", "document", "document__study", "document__group"))
    dealt = {document for _, documents, _ in page_grids for document in documents}
    duplicates = Document.with_unready.filter(
        study__in={study for _, _, study, _ in rows}, group__in={group for *_, group in rows} - {None}
    )
    known = {group for document, group in duplicates.values_list("id", "group") if document in dealt}
    return {snippet for snippet, page, _, group in rows if page in dealt or group in known}


def with_hindsight(grid: Grid) -> set[int]:
    """The documents of a grid that its judge would grade unblinded from now on."""
    if grid.question.subject != Key.SNIPPET:
        return set()
    page_grids = _page_grids(grid.member_id)
    if any(query_id == grid.query_id and dealt > grid.created_at for query_id, _, dealt in page_grids):
        return set(grid.documents)
    return _given_away(page_grids, grid.documents)


def not_better_left(member: Member, query_id: int, snippets: Sequence[Item]) -> list[Item]:
    """Without those whose page this judge knows, if enough others who are at work can grade them blind."""
    by_document = {item.shown: item for item in snippets if item.shown}
    known = _given_away(_page_grids(member.id), by_document.keys())
    if not known:
        return list(snippets)
    at_work = Member.objects.filter(
        study=member.study_id,
        counted=True,
        removed=False,
        completed_at=None,
        grids__purpose=Purpose.JUDGING,
        grids__leased_until__gt=timezone.now(),
    )
    blind = Counter(
        snippet
        for other in set(at_work.exclude(id=member.id).values_list("id", flat=True))
        for snippet in known - _given_away(_page_grids(other), known)
        if other not in by_document[snippet].done_with
    )
    return [
        item
        for snippet, item in by_document.items()
        if blind[snippet] < judgements_wanted(item, overlap_of(member.study, query_id, -snippet))
    ]
