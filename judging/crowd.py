"""A study's Dawid-Skene fit, and its pools labelled by either consensus."""

from collections.abc import Callable, Iterable, Iterator

from engines.refusal import Refusal
from judging import dawid_skene
from judging.consensus import Label
from judging.dawid_skene import Ballots, Crowd
from judging.models import Question
from judging.poll import Poll
from judging.pool import Pool, read_pools
from judging.recent import Recent

MEDIAN, DAWID_SKENE = "median", "dawid-skene"
CONSENSUS_NAMES = {MEDIAN: "median", DAWID_SKENE: "Dawid-Skene"}
MOST_GRADES = 21  # each judge's matrix has the square of this many cells

_fits: Recent[tuple[dict[int, int], Crowd]] = Recent()


def checked_consensus(name: str, question: Question) -> str:
    if name not in CONSENSUS_NAMES:
        raise Refusal(f"“{name}” is not a consensus. Use {' or '.join(CONSENSUS_NAMES)}.")
    if name == DAWID_SKENE and (grades := len(question.scale.grades)) > MOST_GRADES:
        raise Refusal(f"Dawid-Skene takes up to {MOST_GRADES} grades, and this scale has {grades}.")
    return name


def crowd_at(question: Question, versions: dict[int, int], ballots: Callable[[], Ballots]) -> Crowd:
    """The fit to the finished votes of the queries that are not excluded, redone when a version has moved.

    `versions` are those of all the study's queries, read before the votes.
    """
    key = (question.id, question.study.created_at, question.scale.values)
    known = _fits.get(key)
    if known is None or known[0] != versions:
        known = versions, dawid_skene.fit(ballots(), question.scale.values)
    _fits.keep(key, known)
    return known[1]


def fit_crowd(question: Question) -> Crowd:
    queries = list(question.study.queries.values_list("id", "version", "excluded"))
    pools = read_pools(question, [query_id for query_id, _, excluded in queries if not excluded])
    return crowd_at(
        question,
        {query_id: version for query_id, version, _ in queries},
        lambda: Poll.of(item for pool in pools for item in pool.items.values()).finished().ballots,
    )


def relabel(pool: Pool, crowd: Crowd) -> Pool:
    items = [item for item in pool.items.values() if item.votes]
    grades, disputes = Poll.of(items).labels_by(crowd)
    for item, grade, disputed in zip(items, grades.tolist(), disputes.tolist(), strict=True):
        item.label = Label(grade, disputed, item.label.adjudicated)
    return pool


def pools_by(consensus: str, question: Question, query_ids: Iterable[int]) -> Iterator[Pool]:
    pools = read_pools(question, query_ids)
    if consensus == MEDIAN:
        return pools
    crowd = fit_crowd(question)
    return (relabel(pool, crowd) for pool in pools)
