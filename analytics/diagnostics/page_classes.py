"""What the labels of a page's images say of the page."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from analytics.consensus import crowd_of
from analytics.diagnostics.results import queries_covering
from analytics.labels import StudyLabels, load_labels
from judging import bulk
from judging.crowd import DAWID_SKENE, relabel
from judging.diagnostics.page_images import contents_of, page_image_question
from judging.models import AskedPage, Page, PageImage, Question
from judging.pool import Item, read_pools
from judging.recent import Recent
from judging.versions import study_stamp

OPEN, UNKNOWN = "open", "unknown"
UNSEEN = 1_000_000  # images that a page may have past the archive's limit


class PageCount(NamedTuple):
    """The images of one page, for one query."""

    relevant: int = 0
    irrelevant: int = 0
    open: int = 0  # unjudged or disputed
    lost: int = 0  # not archived, so that nobody can judge them

    def _classed(self, rule: Callable[[int, int], str]) -> str:
        """The class only if every grade that the other images could get leads to it."""
        total = sum(self)
        if rule(self.relevant, total) == rule(self.relevant + self.open + self.lost, total):
            return rule(self.relevant, total)
        return OPEN if self.open else UNKNOWN

    @property
    def holds(self) -> str:
        return self._classed(_holds)

    @property
    def share(self) -> str:
        return self._classed(_share)


def _holds(relevant: int, total: int) -> str:
    return "yes" if relevant else "no"


def _share(relevant: int, total: int) -> str:
    if not relevant:
        return "none"
    return "all" if relevant == total else "most" if 2 * relevant >= total else "some"


def _place(item: Item | None, relevant_from: int) -> int:
    """In a `PageCount`."""
    if item is None or item.label.grade is None or item.label.disputed:
        return 2
    return 0 if item.label.grade >= relevant_from else 1


PageCounts = dict[int, PageCount]  # by page
_remembered: Recent[dict[int, tuple[object, PageCounts]]] = Recent()


def page_counts(labels: StudyLabels, consensus: str) -> dict[int, PageCounts]:
    """By query id, for the pages whose images are in its pool. Only changed queries are read again."""
    study = labels.question.study
    question = page_image_question(study)
    if question is None:
        return {}
    key = (question.id, study.created_at, question.scale, consensus)
    known = _remembered.get(key, {})
    versions = dict(queries_covering(labels).values_list("id", "version"))
    # Votes on any query can move a Dawid-Skene label.
    everything = study_stamp(study) if consensus == DAWID_SKENE else ""
    stale = [id_ for id_, version in versions.items() if known.get(id_, [None])[0] != (version, everything)]
    fresh = _count(question, stale, consensus)
    known = known | {id_: ((versions[id_], everything), fresh.get(id_, {})) for id_ in stale}
    _remembered.keep(key, known)
    return {id_: known[id_][1] for id_ in versions}


def _count(question: Question, query_ids: list[int], consensus: str) -> dict[int, PageCounts]:
    counts: dict[int, PageCounts] = defaultdict(dict)
    crowd = crowd_of(load_labels(question)) if consensus == DAWID_SKENE and query_ids else None
    for ids in bulk.chunks(query_ids, 50):
        asked = AskedPage.objects.filter(query__in=ids, gathered=True)
        pairs = list(asked.values_list("query", "page"))
        documents, lost = defaultdict(list), {}
        for page, document in PageImage.objects.filter(page__in=asked.values("page")).values_list(
            "page", "document"
        ):
            documents[page].append(document)
        for page, images in Page.objects.filter(pk__in=asked.values("page")).values_list("pk", "images"):
            contents = contents_of(images)
            lost[page] = contents.lost + UNSEEN * contents.cut
        pools = {pool.query_id: pool for pool in read_pools(question, {query for query, _ in pairs})}
        if crowd is not None:
            for pool in pools.values():
                relabel(pool, crowd)
        for query, page in pairs:
            pool, numbers = pools[query], [0, 0, 0]
            for document in documents[page]:
                item = pool.item_of(document) if document in pool.groups else None
                numbers[_place(item, question.scale.relevant_from)] += 1
            counts[query][page] = PageCount._make([*numbers, lost[page]])
    return counts
