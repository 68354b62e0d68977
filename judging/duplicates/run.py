"""Doing the comparing that is due."""

from collections.abc import Callable, Sequence

from django.db import transaction

from engines.duplicates import Picture, Verdict, candidates, candidates_across
from judging.duplicates.groups import Components, lock_groups, regroup, work_out_groups
from judging.duplicates.pairs import PICTURE_FIELDS, PairBook, archived, key_of, picture_of, store
from judging.duplicates.placeholders import replace_placeholders
from judging.duplicates.queue import Stage, Turn, schedule, take
from judging.models import Comparison, Document, Result
from judging.pictures import archive
from judging.versions import touch

GROUPING = (Stage.QUERY, Stage.STUDY)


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
    results = Result.objects.filter(capture__query__in=turn.query_ids, document__status=Document.Status.OK)
    replace_placeholders(turn, results)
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
    rows = archived(turn.study_id).values_list(*PICTURE_FIELDS).iterator(5000)
    pictures = list({facts[0]: picture_of(*facts) for facts in rows}.values())
    turn.keep_alive()
    proposed = candidates_across(pictures)
    involved = {pictures[index].sha256 for pair in proposed for index in pair}
    book = PairBook(turn.study_id, turn.keep_alive)
    book.load(involved)
    known = set(book.links())
    _link(book, pictures, proposed)
    _settle(turn, book, {sha256 for key in set(book.links()) - known for sha256 in key})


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


WORK = {Stage.QUERY: _group_queries, Stage.STUDY: _group_across_queries, Stage.SIMILAR: _find_similar}


def compare_next(stages: Sequence[Stage], study_id: int | None = None) -> bool:
    """One turn of the first stage that has work. False if none has."""
    for stage in stages:
        if turn := take(stage, study_id):
            WORK[stage](turn)
            return True
    return False
