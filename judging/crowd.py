"""A study's Dawid-Skene fit, and its pools labelled by either consensus."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from engines.refusal import Refusal
from judging import dawid_skene
from judging.consensus import Label
from judging.dawid_skene import NO_GRADE, Ballots, Crowd
from judging.models import Question
from judging.pool import Item, Pool, read_pools

MEDIAN, DAWID_SKENE = "median", "dawid-skene"
CONSENSUS_NAMES = {MEDIAN: "median", DAWID_SKENE: "Dawid-Skene"}
MOST_GRADES = 21  # each judge's matrix has the square of this many cells
REMEMBERED_FITS = 4

_fits: dict[tuple[Any, ...], tuple[dict[int, int], Crowd]] = {}
_fitting = threading.Lock()


def checked_consensus(name: str, question: Question) -> str:
    if name not in CONSENSUS_NAMES:
        raise Refusal(f"“{name}” is not a consensus. Use {' or '.join(CONSENSUS_NAMES)}.")
    if name == DAWID_SKENE and (grades := len(question.scale.grades)) > MOST_GRADES:
        raise Refusal(f"Dawid-Skene takes up to {MOST_GRADES} grades, and this scale has {grades}.")
    return name


def crowd_at(question: Question, versions: dict[int, int], ballots: Callable[[], Ballots]) -> Crowd:
    """The fit to the votes of the queries that are not excluded, redone only when a version has moved.

    `versions` are those of all the study's queries, read before the votes.
    """
    key = (question.id, question.study.created_at, question.scale.values)
    known = _fits.get(key)
    if known is None or known[0] != versions:
        known = versions, dawid_skene.fit(ballots(), question.scale.values)
    with _fitting:
        _fits.pop(key, None)
        _fits[key] = known
        if len(_fits) > REMEMBERED_FITS:
            del _fits[next(iter(_fits))]
    return known[1]


def fit_crowd(question: Question) -> Crowd:
    queries = list(question.study.queries.values_list("id", "version", "excluded"))
    pools = read_pools(question, [query_id for query_id, _, excluded in queries if not excluded])
    return crowd_at(
        question,
        {query_id: version for query_id, version, _ in queries},
        lambda: _ballots(item for pool in pools for item in pool.items.values()),
    )


def _ballots(items: Iterable[Item]) -> Ballots:
    votes: list[int] = []
    rulings = []
    for number, item in enumerate(items):
        rulings.append(item.label.grade if item.label.adjudicated else NO_GRADE)
        for judge, grade in item.votes.items():
            votes += (number, judge, grade)
    numbers, judges, grades = np.array(votes, dtype=np.int64).reshape(-1, 3).T
    return Ballots(numbers, judges, grades, np.array(rulings, dtype=np.int64))


def relabel(pool: Pool, crowd: Crowd) -> Pool:
    """Rulings stand, and so does the dispute between rulings that a merge has brought together."""
    items = [item for item in pool.items.values() if item.votes and not item.adjudications]
    grades, disputes = crowd.label(_ballots(items))
    for item, grade, disputed in zip(items, grades.tolist(), disputes.tolist(), strict=True):
        item.label = Label(grade, disputed)
    return pool


def pools_by(consensus: str, question: Question, query_ids: Iterable[int]) -> Iterator[Pool]:
    pools = read_pools(question, query_ids)
    if consensus == MEDIAN:
        return pools
    crowd = fit_crowd(question)
    return (relabel(pool, crowd) for pool in pools)
