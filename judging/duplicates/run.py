"""Doing the comparing that is due."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
from django.db import transaction

from engines.duplicates import Picture, Verdict, candidates, candidates_across
from judging.duplicates.groups import Components, lock_groups, regroup, work_out_groups
from judging.duplicates.pairs import PICTURE_FIELDS, PairBook, archived, key_of, picture_of, store
from judging.duplicates.placeholders import replace_placeholders
from judging.duplicates.queue import Stage, Turn, schedule, take
from judging.duplicates.retiring import follow_retirements
from judging.log import log
from judging.models import Comparison, Document, Result
from judging.pictures import archive
from judging.versions import touch

GROUPING = (Stage.QUERY, Stage.STUDY)
SLICE = 5000
GIVE_UP_AFTER = 5  # takes

logger = logging.getLogger(__name__)


def _link(book: PairBook, pictures: Sequence[Picture], proposed: Sequence[tuple[int, int]]) -> None:
    """Compare enough of the proposed pairs to know which pictures are connected by being the same."""
    components = Components()
    for first, second in proposed:
        one, other = pictures[first], pictures[second]
        connected = components.root(one.sha256) == components.root(other.sha256)
        if not connected and book.verdict(one, other) == Verdict.SAME:
            components.join(one.sha256, other.sha256)


def _settle(turn: Turn, book: PairBook, pictures: set[str], then: Callable[[], None] = lambda: None) -> None:
    work_out_groups(book, pictures)  # so that the slow comparing is done before any lock is held
    book.save()
    with transaction.atomic():
        lock_groups(turn.study_id)
        touch(regroup(book, pictures).union(turn.query_ids))
        turn.finish()
        then()


def _group_queries(turn: Turn) -> None:
    listed = Result.objects.filter(capture__query__in=turn.query_ids)
    follow_retirements(turn.study_id, listed)
    results = listed.filter(document__status=Document.Status.OK, document__kind=Document.Kind.IMAGE)
    replace_placeholders(turn.study_id, results)
    turn.keep_alive()
    pools: dict[int, dict[str, Picture]] = {}
    for query_id, *facts in results.values_list(
        "capture__query", *(f"document__{name}" for name in PICTURE_FIELDS)
    ):
        pools.setdefault(query_id, {})[facts[0]] = picture_of(*facts)
    everything = {sha256 for pool in pools.values() for sha256 in pool}
    book = PairBook(turn.study_id, turn.keep_alive)
    book.load(everything)
    for pool in pools.values():
        pictures = [pool[sha256] for sha256 in sorted(pool)]
        _link(book, pictures, candidates(pictures))

    def schedule_the_rest() -> None:
        schedule(pools, Stage.SIMILAR)
        Comparison.objects.create(study_id=turn.study_id, stage=Stage.STUDY)

    _settle(
        turn, book, {sha256 for key in (*book.links(), *book.decisions) for sha256 in key}, schedule_the_rest
    )


def _group_across_queries(turn: Turn) -> None:
    """In slices of neighbouring hashes, so that memory does not grow with the study."""
    documents, book, seeds = archived(turn.study_id), PairBook(turn.study_id, turn.keep_alive), set()
    hashes = np.fromiter(documents.values_list("dhash", "id").iterator(SLICE), dtype=(np.int64, 2))
    ids = hashes[np.argsort(hashes[:, 0], kind="stable"), 1]
    for start in range(0, len(ids), SLICE):
        rows = Document.with_unready.filter(id__in=ids[start : start + SLICE].tolist())
        found = {
            facts[0]: (group, picture_of(*facts))
            for group, *facts in rows.values_list("group", *PICTURE_FIELDS)
        }
        groups, pictures = zip(*found.values(), strict=True)
        proposed = [
            (one, other) for one, other in candidates_across(pictures) if groups[one] != groups[other]
        ]
        involved = {pictures[index].sha256 for pair in proposed for index in pair}
        book.load(involved)
        _link(book, pictures, proposed)
        seeds |= involved
        turn.keep_alive()
    _settle(turn, book, seeds & {sha256 for key in book.links() for sha256 in key})


def _find_similar(turn: Turn) -> None:
    from engines.duplicates.similar import find_similar

    documents = archived(turn.study_id).filter(results__capture__query__in=turn.query_ids)
    largest = sorted(dict(documents.order_by("width", "sha256").values_list("group", "sha256")).values())
    files = archive()
    found = find_similar([files.thumbnail(sha256) for sha256 in largest])
    with transaction.atomic():
        store(
            turn.study_id, "edit", {key_of(largest[one], largest[other]): edit for one, other, edit in found}
        )
        turn.finish()


@transaction.atomic
def _give_up(turn: Turn) -> None:
    """Copies are then judged one by one, which costs time but spoils no label."""
    logger.error(
        "Comparing the pictures of queries %s failed %d times, and was given up.", turn.query_ids, turn.takes
    )
    touch(turn.query_ids)
    turn.finish()
    log(turn.study_id, None, "comparing given up", queries=turn.query_ids)


WORK = {Stage.QUERY: _group_queries, Stage.STUDY: _group_across_queries, Stage.SIMILAR: _find_similar}


def compare_next(stages: Sequence[Stage], study_id: int | None = None) -> bool:
    """One turn of the first stage that has work. False if none has."""
    for stage in stages:
        if turn := take(stage, study_id):
            (WORK[stage] if turn.takes < GIVE_UP_AFTER else _give_up)(turn)
            return True
    return False
