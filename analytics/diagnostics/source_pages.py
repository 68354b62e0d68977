"""Each result's source page, and how far the archive has come with it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from analytics.diagnostics.results import Numbers, Results
from judging import bulk
from judging.fetching.pending import host_of
from judging.models import Document, Result, Study
from judging.recent import Recent
from judging.webpages.sources import is_gone, source_name

NO_ADDRESS, NOT_REQUESTED = -1, 0  # in place of a page's id
SENT_FOR = ("source pages requested", "pages retried", "page uploaded")  # in the log


class State(IntEnum):
    ARCHIVED = 0
    GONE = 1
    UNREADABLE = 2  # blocked, too slow or of no format that we read
    ARRIVING = 3
    UNREQUESTED = 4
    NO_ADDRESS = 5


@dataclass(frozen=True)
class SourcePages:
    ids: Numbers  # per result
    states: Numbers

    def are(self, *states: State) -> np.ndarray:
        return np.isin(self.states, states)


def state_of(status: str, reason: str) -> State:
    if status == Document.Status.OK:
        return State.ARCHIVED
    if status == Document.Status.PENDING:
        return State.ARRIVING
    return State.GONE if is_gone(reason) else State.UNREADABLE


def archive_stamp(study: Study) -> int | None:
    """The same for as long as every source page keeps its state, and None while any is on its way.

    No query's version tells of that. But a page is only sent for with an entry in the log, and stays as it is
    once it has arrived or failed.
    """
    errands = study.events.filter(action__in=SENT_FOR).count()  # first, so that none can slip in between
    # Not filtered by study, which would make SQLite walk all its documents.
    pending = Document.objects.filter(status=Document.Status.PENDING, kind=Document.Kind.PAGE)
    return None if study.id in pending.values_list("study", flat=True) else errands


class _Archive(NamedTuple):
    stamp: int | None
    ids: dict[str, int]  # by name
    states: dict[int, State]  # by id


_archives: Recent[_Archive] = Recent()


def _archive_of(study: Study) -> _Archive:
    key, stamp = (study.id, study.created_at), archive_stamp(study)
    archive = _archives.get(key)
    if archive is None or stamp is None or archive.stamp != stamp:
        archive = _Archive(stamp, {}, {NO_ADDRESS: State.NO_ADDRESS, NOT_REQUESTED: State.UNREQUESTED})
        pages = study.documents.filter(kind=Document.Kind.PAGE)
        for id_, name, status, reason in pages.values_list("id", "name", "status", "reason"):
            archive.ids[name], archive.states[id_] = id_, state_of(status, reason)
        _archives.keep(key, archive)
    return archive


def source_pages(results: Results) -> SourcePages:
    archive = _archive_of(results.study)
    ids = _page_ids(results, archive.ids)
    distinct, inverse = np.unique(ids, return_inverse=True)
    states = np.array([archive.states[id_] for id_ in distinct.tolist()], np.int64)
    return SourcePages(ids, states[inverse])


# By capture, which never changes: the id of the page at each rank. Good until more pages are requested.
_remembered: Recent[tuple[int, dict[int, Numbers]]] = Recent()


def _page_ids(results: Results, named: dict[str, int]) -> Numbers:
    study, lengths = results.study, results.labels.lists.lengths
    key = (study.id, study.created_at)
    stamp, by_capture = _remembered.get(key, (None, {}))
    by_capture = dict(by_capture) if stamp == len(named) else {}
    lists = np.unique(results.lists)
    wanted = dict(zip(results.captures[lists].tolist(), lengths[lists].tolist(), strict=True))
    if unread := sorted(wanted.keys() - by_capture.keys()):
        by_capture.update({capture: np.full(wanted[capture], NO_ADDRESS, np.int64) for capture in unread})
        for captures in bulk.chunks(unread, 500):
            rows = Result.objects.filter(capture__in=captures).exclude(page_url="")
            for capture, rank, url in rows.values_list("capture", "rank", "page_url"):
                if host_of(url):
                    by_capture[capture][rank - 1] = named.get(source_name(url), NOT_REQUESTED)
        _remembered.keep(key, (len(named), by_capture))
    joined = np.concatenate([np.empty(0, np.int64), *(by_capture[capture] for capture in wanted)])
    starts = np.cumsum(lengths[lists]) - lengths[lists]
    return joined[starts[np.searchsorted(lists, results.lists)] + results.ranks - 1]


def addresses_of(results: Results) -> set[tuple[int, str]]:
    """Pairs of a query's id and a page's address."""
    query_ids = results.query_ids.tolist()
    return {(query_ids[index], url) for index, (url,) in results.rows("page_url") if host_of(url)}


def distinct_pairs(results: Results, page_ids: Numbers) -> tuple[list[tuple[int, int]], Numbers]:
    """The pairs of a query's index and a page's id, and each result's pair."""
    span = int(page_ids.max(initial=0)) + 1
    keys, inverse = np.unique(results.queries * span + page_ids, return_inverse=True)
    return [divmod(key, span) for key in keys.tolist()], inverse
