"""From what is known about pairs to each document's group."""

from collections.abc import Iterable

from engines.duplicates import Picture, find_groups
from judging import bulk
from judging.duplicates.pairs import PICTURE_FIELDS, Key, PairBook, archived, picture_of
from judging.models import Document, Pair, Study
from judging.pictures import own_group
from judging.versions import queries_holding


class Components:
    """Which pictures are connected by the links so far."""

    def __init__(self, links: Iterable[Key] = ()) -> None:
        self._parent: dict[str, str] = {}
        for link in links:
            self.join(*link)

    def root(self, picture: str) -> str:
        while (above := self._parent.get(picture, picture)) != picture:
            self._parent[picture] = self._parent.get(above, above)  # halves the next walk
            picture = above
        return picture

    def join(self, one: str, other: str) -> None:
        self._parent[self.root(one)] = self.root(other)


def lock_groups(study_id: int) -> None:
    """Groups reach across queries, so one writer at a time changes a study's."""
    Study.objects.select_for_update(no_key=True).only("id").get(id=study_id)


def _reachable(book: PairBook, seeds: set[str]) -> set[str]:
    """The seeds that take part in a link or a decision, and all that is linked to them."""
    book.decisions.clear()
    loaded: set[str] = set()
    reached = seeds
    while frontier := reached - loaded:
        book.load(frontier)
        loaded |= frontier
        components = Components(book.links())
        roots = set(map(components.root, seeds))
        involved = {picture for key in (*book.links(), *book.decisions) for picture in key}
        reached = {picture for picture in involved if components.root(picture) in roots}
    return reached


def work_out_groups(book: PairBook, seeds: set[str]) -> list[tuple[int, int]]:
    """The documents, linked to these pictures, whose group should change; each with its new group."""
    pictures: dict[str, Picture] = {}
    documents = []
    for some in bulk.chunks(_reachable(book, seeds), 10_000):
        for document_id, group, *facts in (
            archived(book.study_id).filter(sha256__in=some).values_list("id", "group", *PICTURE_FIELDS)
        ):
            pictures[facts[0]] = picture_of(*facts)
            documents.append((document_id, group, facts[0]))
    components = Components(key for key in book.links() if key[0] in pictures and key[1] in pictures)
    members: dict[str, list[Picture]] = {}
    for sha256, picture in pictures.items():
        members.setdefault(components.root(sha256), []).append(picture)
    decided: dict[tuple[str, str], list[Key]] = {}
    for key, decision in book.decisions.items():
        if key[0] in pictures and (root := components.root(key[0])) == components.root(key[1]):
            decided.setdefault((root, decision), []).append(key)
    group_of = {}
    for root, component in members.items():
        together, apart = (
            decided.get((root, each.value), []) for each in (Pair.Decision.TOGETHER, Pair.Decision.APART)
        )
        for group_members in find_groups(component, book.verdict, together=together, apart=apart):
            group_of.update({picture.sha256: own_group(group_members[0].sha256) for picture in group_members})
    return [
        (document_id, group_of[sha256])
        for document_id, group, sha256 in documents
        if group != group_of[sha256]
    ]


def regroup(book: PairBook, seeds: set[str]) -> set[int]:
    """Call under `lock_groups`, then touch the queries that this returns. No judgement changes."""
    changes = work_out_groups(book, seeds)
    book.save()
    bulk.update(Document, ["group"], sorted(changes), where="status = 'ok'")
    return queries_holding([document_id for document_id, _ in changes])
