"""A query's pool: its current lists, with duplicates folded into items and judgements into labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import F
from django.db.models.functions import Coalesce

from judging import bulk
from judging.consensus import Label, label_of
from judging.models import Capture, Comparison, Document, Grid, Judgement, Purpose, Question, Result
from judging.scales import CANNOT

# A document without a picture is a group of its own. Groups of pictures are never negative.
GROUP = Coalesce("document__group", -F("document"))
UNJUDGED = Label(None)


@dataclass(slots=True)
class Item:
    """A document, standing for its duplicates too."""

    documents: set[int] = field(default_factory=set)  # those listed for this query, and those judged for it
    listed: bool = False
    pending: bool = False
    shown: int | None = None  # the largest listed picture, which is what judges get
    shown_pixels: int = 0
    answers: dict[int, int] = field(default_factory=dict)  # each member's latest
    votes: dict[int, int] = field(default_factory=dict)  # the grades of the members who count
    declined: int = 0  # how many of those members could not judge it
    adjudications: dict[int, int] = field(default_factory=dict)  # by document
    early: bool = True  # all its answers are from grids that are still being judged
    label: Label = UNJUDGED


@dataclass(slots=True)
class RankedList:
    capture_id: int
    documents: list[int | None]  # None at a rank that the capture skipped


@dataclass(slots=True)
class Pool:
    query_id: int
    lists: dict[int, RankedList] = field(default_factory=dict)  # by engine: its latest successful capture
    failed_engines: set[int] = field(default_factory=set)  # tried, and never succeeded
    items: dict[int, Item] = field(default_factory=dict)  # by group
    groups: dict[int, int] = field(default_factory=dict)  # by document
    ungrouped: bool = False  # its pictures have yet to be compared

    def item_of(self, document_id: int) -> Item:
        return self.items[self.groups[document_id]]

    def place(self, document_id: int, group: int) -> Item:
        group = self.groups.setdefault(document_id, group)
        item = self.items.get(group)
        if item is None:
            item = self.items[group] = Item()
        item.documents.add(document_id)
        return item

    def listings(self) -> Counter[int]:
        """The most times that one list names each document; once for a document that is only judged."""
        most = Counter(self.groups.keys())
        for ranked in self.lists.values():
            if len(set(ranked.documents)) < len(ranked.documents):
                most |= Counter(document for document in ranked.documents if document is not None)
        return most


def document_names(pool: Pool) -> dict[int, str]:
    return {
        document_id: name
        for ids in bulk.chunks(sorted(pool.groups), 10_000)
        for document_id, name in Document.with_unready.filter(id__in=ids)
        .order_by("id")
        .values_list("id", "name")
    }


def read_pool(question: Question, query_id: int) -> Pool:
    return next(read_pools(question, [query_id]))


def read_pools(question: Question, query_ids: Iterable[int]) -> Iterator[Pool]:
    counted = set(question.study.members.filter(counted=True).values_list("id", flat=True))
    for ids in bulk.chunks(query_ids, 100):
        pools = {query_id: Pool(query_id) for query_id in ids}
        comparisons = Comparison.objects.filter(query__in=ids, stage=Comparison.Stage.QUERY)
        for query_id in comparisons.values_list("query", flat=True):
            pools[query_id].ungrouped = True
        _read_lists(pools)
        _read_judgements(pools, question)
        for pool in pools.values():
            for item in pool.items.values():
                if item.answers or item.adjudications:
                    _settle(item, counted)
            yield pool


def _read_lists(pools: dict[int, Pool]) -> None:
    captures = Capture.objects.filter(query__in=list(pools)).order_by("id")
    for capture_id, query_id, engine_id, length, error in captures.values_list(
        "id", "query", "engine", "length", "error"
    ):
        if error:
            pools[query_id].failed_engines.add(engine_id)
        else:
            pools[query_id].lists[engine_id] = RankedList(capture_id, [None] * length)
    current = {}
    for pool in pools.values():
        pool.failed_engines -= pool.lists.keys()
        current.update({ranked.capture_id: (pool, ranked) for ranked in pool.lists.values()})
    results = Result.objects.filter(capture__in=list(current)).values_list(
        "capture", "rank", "document", GROUP, "document__status", F("document__width") * F("document__height")
    )
    ok, pending = Document.Status.OK.value, Document.Status.PENDING.value
    for capture_id, rank, document_id, group, status, pixels in results:
        pool, ranked = current[capture_id]
        ranked.documents[rank - 1] = document_id
        item = pool.place(document_id, group)
        item.listed = True
        if status == ok and (pixels, document_id) > (item.shown_pixels, item.shown or 0):
            item.shown, item.shown_pixels = document_id, pixels
        elif status == pending:
            item.pending = True


def _read_judgements(pools: dict[int, Pool], question: Question) -> None:
    judgements = (
        Judgement.objects.filter(question=question, query__in=list(pools), answer__isnull=False)
        .exclude(document__status=Document.Status.RETIRED)
        .order_by("judged_at", "id")
        .values_list("query", "document", GROUP, "member", "purpose", "answer", "grid")
    )
    judging, adjudication = Purpose.JUDGING.value, Purpose.ADJUDICATION.value
    unfinished = Grid.objects.filter(query__in=list(pools), finished_at=None).values_list("id", flat=True)
    open_grids = set(unfinished)
    for query_id, document_id, group, member_id, purpose, answer, grid_id in judgements:
        item = pools[query_id].place(document_id, group)
        item.early = item.early and grid_id in open_grids
        if purpose == judging:
            item.answers[member_id] = answer
        elif purpose == adjudication and answer != CANNOT:
            item.adjudications[document_id] = answer


def _settle(item: Item, counted: set[int]) -> None:
    for member_id, answer in item.answers.items():
        if member_id in counted:
            if answer == CANNOT:
                item.declined += 1
            else:
                item.votes[member_id] = answer
    item.label = label_of(list(item.votes.values()), item.adjudications.values())
