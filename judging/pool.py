"""A query's pool: its current lists, with duplicates folded into items and judgements into labels."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from judging import bulk
from judging.compiled import compiled
from judging.consensus import Label, label_of
from judging.models import (
    RULINGS,
    Capture,
    Comparison,
    Document,
    Grid,
    Judgement,
    Member,
    PageImage,
    Purpose,
    Question,
    Result,
)
from judging.scales import CANNOT

# A document without a picture is a group of its own. Groups of pictures are never negative.
GROUP = Coalesce("document__group", -F("document"))
SCREEN_DEPTH = 10
UNRANKED = 1 << 30  # below any list's top ranks
UNJUDGED = Label(None)
NOBODY: frozenset[int] = frozenset()  # shared, since few items have any


@dataclass(slots=True)
class Item:
    """A document, standing for its duplicates too."""

    documents: set[int] = field(default_factory=set)  # those listed for this query, and those judged for it
    listed: bool = False
    rank: int = 0  # its best in any current list
    pending: bool = False
    blank: bool = False  # a snippet that the engine did not give
    shown: int | None = None  # the largest listed picture, which is what judges get
    shown_pixels: int = 0
    answers: dict[int, int] = field(default_factory=dict)  # each member's latest
    votes: dict[int, int] = field(default_factory=dict)  # the grades of the members who count
    declined: int = 0  # how many of those members could not judge it
    adjudications: dict[int, int] = field(default_factory=dict)  # by document; gold grades too
    gold_documents: frozenset[int] = NOBODY
    informed: frozenset[int] = NOBODY  # the members who practised on it, and so were told its grade
    rulers: frozenset[int] = NOBODY  # the members who adjudicated it, or made it gold
    unable_to_rule: frozenset[int] = NOBODY  # those who were asked to, and said that they cannot
    unfinished: frozenset[int] = NOBODY  # the members whose answer is in a grid that is not finished
    unblinded: frozenset[int] = NOBODY  # those whose answer is marked so
    early: bool = True  # all its answers are from grids that are still being judged
    label: Label = UNJUDGED

    @property
    def done_with(self) -> Collection[int]:
        """The members who must not be asked about it again."""
        return self.answers.keys() | self.informed if self.informed else self.answers.keys()

    @property
    def is_contested(self) -> bool:
        return len(set(self.votes.values())) > 1

    @property
    def gold(self) -> int | None:
        return self.label.grade if self.gold_documents and self.label.adjudicated else None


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

    def place_at(self, ranked: RankedList, rank: int, document_id: int, group: int) -> Item:
        ranked.documents[rank - 1] = document_id
        item = self.place(document_id, group)
        if not item.listed or rank < item.rank:
            item.listed, item.rank = True, rank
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


def groups_of(document_ids: Iterable[int]) -> dict[int, int]:
    documents = Document.with_unready.filter(id__in=list(document_ids))
    return dict(documents.values_list("id", Coalesce("group", -F("id"))))


_members = compiled(lambda study: Member.objects.filter(study=study).values_list("id", "counted", "kind"))
_ungrouped = compiled(
    lambda ids: Comparison.objects.filter(query__in=ids, stage=Comparison.Stage.QUERY).values_list(
        "query", flat=True
    )
)
_captures = compiled(
    lambda ids: (
        Capture.objects.filter(query__in=ids)
        .order_by("id")
        .values_list("id", "query", "engine", "length", "error", "engine__screens")
    )
)
_results = compiled(
    lambda captures: Result.objects.filter(capture__in=captures).values_list(
        "capture", "rank", "document", GROUP, "document__status", F("document__width") * F("document__height")
    ),
    plain=True,
)
_snippets = compiled(
    lambda captures: Result.objects.filter(capture__in=captures).values_list(
        "capture", "rank", "document", GROUP, "snippet_document", "snippet_document__status"
    ),
    plain=True,
)
_page_images = compiled(
    lambda ids: (
        PageImage.objects.filter(page__askings__query__in=ids, page__askings__gathered=True)
        .order_by("document")
        .values_list("page__askings__query", "document", GROUP, F("document__width") * F("document__height"))
    ),
    plain=True,
)
_judgements = compiled(
    lambda question, ids, foreign_kind: (
        Judgement.objects.filter(question=question, query__in=ids, answer__isnull=False)
        .exclude(document__status=Document.Status.RETIRED)
        .exclude(document__kind=foreign_kind)
        .order_by("judged_at", "id")
        .values_list("query", "document", GROUP, "member", "purpose", "answer", "grid", "unblinded")
    ),
    plain=True,
)
_open_grids = compiled(
    lambda ids: Grid.objects.filter(Q(finished_at=None) | Q(abandoned=True), query__in=ids).values_list(
        "id", flat=True
    )
)


def read_pool(question: Question, query_id: int) -> Pool:
    return next(read_pools(question, [query_id]))


def read_pools(question: Question, query_ids: Iterable[int]) -> Iterator[Pool]:
    members, subject = _members(question.study_id), question.subject
    counted = {member_id for member_id, counts, _ in members if counts}
    silenced = {member_id for member_id, counts, kind in members if not counts and kind != Member.Kind.PERSON}
    for ids in bulk.chunks(query_ids, 10):  # with more alive at once, the garbage collector takes a third
        pools = {query_id: Pool(query_id) for query_id in ids}
        for query_id in _ungrouped(ids) if subject == Question.Key.RELEVANCE else ():
            pools[query_id].ungrouped = True
        if subject == Question.Key.PAGE_IMAGE:
            _read_page_images(pools)
        else:
            _read_lists(pools, subject)
        _read_judgements(pools, question, silenced)
        for pool in pools.values():
            for item in pool.items.values():
                if item.answers or item.adjudications:
                    _settle(item, counted)
            if subject == Question.Key.SNIPPET:
                _label_blanks(pool, question)
            yield pool


def _read_lists(pools: dict[int, Pool], subject: str) -> None:
    screening = subject == Question.Key.SCREEN
    for capture_id, query_id, engine_id, length, error, screens in _captures(list(pools)):
        if screens != screening:
            continue
        if screening:
            length = min(length, SCREEN_DEPTH)
        if error:
            pools[query_id].failed_engines.add(engine_id)
        else:
            pools[query_id].lists[engine_id] = RankedList(capture_id, [None] * length)
    current = {}
    for pool in pools.values():
        pool.failed_engines -= pool.lists.keys()
        current.update({ranked.capture_id: (pool, ranked) for ranked in pool.lists.values()})
    if subject == Question.Key.SNIPPET:
        _read_snippets(current)
        return
    ok, pending = Document.Status.OK.value, Document.Status.PENDING.value
    for capture_id, rank, document_id, group, status, pixels in _results(list(current)):
        pool, ranked = current[capture_id]
        if screening and rank > SCREEN_DEPTH:
            continue
        item = pool.place_at(ranked, rank, document_id, group)
        if status == ok and (pixels or 0, document_id) > (item.shown_pixels, item.shown or 0):
            item.shown, item.shown_pixels = document_id, pixels or 0
        elif status == pending:
            item.pending = True


def _read_page_images(pools: dict[int, Pool]) -> None:
    """No list ranks them. Pages that are still to come are not waited for: they may take hours."""
    for query_id, document_id, group, pixels in _page_images(list(pools)):
        item = pools[query_id].place(document_id, group)
        item.listed, item.rank, item.shown, item.shown_pixels = True, UNRANKED, document_id, pixels


def _read_snippets(current: dict[int, tuple[Pool, RankedList]]) -> None:
    for capture_id, rank, page_id, group, snippet_id, status in _snippets(list(current)):
        pool, ranked = current[capture_id]
        if snippet_id is None:
            pool.place_at(ranked, rank, page_id, group)  # nothing to show, but grades can be imported
        elif status == Document.Status.OK:
            pool.place_at(ranked, rank, snippet_id, -snippet_id).shown = snippet_id
        else:
            pool.place_at(ranked, rank, snippet_id, -snippet_id).blank = True


def _label_blanks(pool: Pool, question: Question) -> None:
    """A missing snippet gains nothing. That alone must not make a query look as if judging had begun."""
    others = [item for item in pool.items.values() if item.listed and not item.blank]
    if not others or any(item.label.grade is not None for item in others):
        lowest = Label(question.scale.lowest.value)
        for item in pool.items.values():
            if item.blank and item.label.grade is None:
                item.label, item.early = lowest, False


def _read_judgements(pools: dict[int, Pool], question: Question, silenced: set[int]) -> None:
    # A page's image is no result, even if a file of its grades was imported under another question.
    foreign_kind = "" if question.subject == Question.Key.PAGE_IMAGE else Document.Kind.ON_PAGE.value
    judgements = _judgements(question.id, list(pools), foreign_kind)
    judging, gold = Purpose.JUDGING.value, Purpose.GOLD.value
    open_grids = set(_open_grids(list(pools)))
    for query_id, document_id, group, member_id, purpose, answer, grid_id, unblinded in judgements:
        pool = pools[query_id]
        known = pool.groups.get(document_id)
        item = pool.place(document_id, group) if known is None else pool.items[known]
        if purpose == judging:
            if member_id not in item.informed:
                item.answers[member_id] = answer
                unfinished = grid_id in open_grids
                item.early = item.early and unfinished
                if unfinished or item.unfinished:
                    item.unfinished = _marked(item.unfinished, member_id, unfinished)
                if unblinded or item.unblinded:
                    item.unblinded = _marked(item.unblinded, member_id, unblinded)
        elif purpose not in RULINGS:
            item.informed |= {member_id}
        elif answer == CANNOT:
            item.unable_to_rule |= {member_id}
        elif member_id not in silenced:
            item.rulers |= {member_id}
            item.early = False
            # Gold outranks an adjudication, whichever came first.
            if purpose == gold or document_id not in item.gold_documents:
                item.adjudications[document_id] = answer
            if purpose == gold:
                item.gold_documents |= {document_id}


def _marked(members: frozenset[int], member_id: int, marked: bool) -> frozenset[int]:
    return members | {member_id} if marked else members - {member_id}


def _settle(item: Item, counted: set[int]) -> None:
    for member_id, answer in item.answers.items():
        if member_id in counted:
            if answer == CANNOT:
                item.declined += 1
            else:
                item.votes[member_id] = answer
    item.label = label_of(list(item.votes.values()), item.adjudications.values())
