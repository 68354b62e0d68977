"""Each query's scores under the consensus and under each judge's grades, without unfinished grids."""

import numpy as np
from numpy.typing import NDArray

from analytics.consensus import by_finished_grids
from analytics.labels import StudyLabels
from analytics.measures import Measure, coverage
from analytics.measures.measure import ratio
from analytics.measures.precision import MeanWorth
from analytics.packing import NO_LABEL
from analytics.query_records import Records, query_records
from judging.poll import RULED_TOO

# A judge's grades for the items that they share, the consensus for those items, and all the judge's grades.
GRADINGS = ("own", "agreed", "alone")


def consensus_scores(labels: StudyLabels, measure: Measure) -> NDArray[np.void]:
    """Per query. `gaps`: a result is unjudged or disputed. `longest`: the length of its longest list."""
    dtype = np.dtype([("cells", *_cells_type(labels)), ("gaps", "?"), ("waiting", "i8"), ("longest", "i8")])

    def compute(some: StudyLabels) -> NDArray[np.void]:
        finished, rows = by_finished_grids(some), np.zeros(len(some.queries), dtype)
        rows["cells"] = _cells(finished, measure)
        for each in (some, finished):
            results, labelled, disputed = coverage(each.lists, measure.cutoff)
            rows["gaps"][some.list_query[(labelled < results) | (disputed > 0)]] = True
        rows["waiting"] = np.bincount(some.owners("vote_flags")[some.poll.waiting], minlength=len(rows))
        rows["longest"] = some.cells(some.lists.lengths, 0).max(axis=1)
        return rows

    return labels.per_query(("consensus scores", measure), compute)


def judge_scores(labels: StudyLabels, measure: Measure) -> Records:
    """A record for each query and judge who has votes in it."""
    dtype = np.dtype([("judge", "i8"), *((name, *_cells_type(labels)) for name in GRADINGS)])

    def compute(some: StudyLabels) -> Records:
        finished = by_finished_grids(some)
        pairs = np.unique(some.joined("vote_judge").astype(np.int64) << 32 | some.owners("vote_judge"))
        rows, query = np.zeros(len(pairs), dtype), pairs & 0xFFFFFFFF
        rows["judge"] = pairs >> 32
        for judge in np.unique(rows["judge"]).tolist():
            which = rows["judge"] == judge
            theirs = finished.of_queries(query[which].tolist())
            for name, grades in zip(GRADINGS, _gradings(judge, theirs), strict=True):
                rows[name][which] = _cells(theirs.regraded(grades), measure)
        return Records(rows, query)

    return query_records(labels, ("judge scores", measure), dtype, compute)


def _gradings(judge: int, labels: StudyLabels) -> list[NDArray[np.int8]]:
    agreed, poll = labels.joined("item_grade"), labels.poll.finished()
    theirs = poll.vote_judge == judge
    own = np.full(len(agreed), NO_LABEL, dtype=np.int8)
    own[poll.vote_item[theirs]] = poll.vote_grade[theirs]
    # Where a judge stands alone the consensus repeats them, which would water down any disagreement.
    ruled_by_another = poll.item_ruling != NO_LABEL
    ruled_by_another[poll.vote_item[theirs & (poll.vote_flags & RULED_TOO != 0)]] = False
    shared = (np.bincount(poll.vote_item, minlength=len(own)) > 1) | ruled_by_another
    both = shared & (own >= 0) & (agreed >= 0)  # a negative grade counts as unjudged
    return [np.where(both, own, NO_LABEL), np.where(both, agreed, NO_LABEL), own]


def _cells_type(labels: StudyLabels) -> tuple[str, tuple[int, int]]:
    return "f8", (3, len(labels.engines))


def _cells(labels: StudyLabels, measure: Measure) -> NDArray[np.float64]:
    """Per query, three rows by engine: the score or NaN, the number of results, and of graded ones."""
    results, graded, _ = coverage(labels.lists, measure.cutoff)
    scores = measure.score(labels.lists)
    # A mean can be taken over the graded results; other measures need them all.
    partial = isinstance(measure, MeanWorth) & (graded > 0)
    scores = np.where(graded == results, scores, np.where(partial, scores * ratio(results, graded), np.nan))
    return np.stack([labels.cells(each) for each in (scores, results, graded)], axis=1)
