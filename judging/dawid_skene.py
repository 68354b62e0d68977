"""Labels that weigh each judge by the mistakes they tend to make (Dawid and Skene, 1979).

Every judge has a confusion matrix: how likely they are to give each grade to an item of each true grade.
Expectation-maximisation estimates the matrices and the true grades from each other.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NO_GRADE = -128
ACCURACY_PRIOR = 20.0  # imagined votes that hold a judge's accuracy to the crowd's
ROW_PRIOR = 2.0  # and those that hold each row of their matrix to that accuracy
MOST_ROUNDS = 100
SETTLED = 1e-4  # the mean change of an item's probabilities in one round
CLEAR_ODDS = 2.0  # a grade that is not this much likelier than the next is disputed
FEWEST_CHECKS = 10  # items that show which of two judges to believe
# Sums of multiples of a power of two are exact, so no order of rows or of ids can tip a close call.
STEP = 2.0**-24

Indexes = NDArray[np.int64]
Table = NDArray[np.float64]


class Ballots(NamedTuple):
    """Items are numbered from 0, judges have any ids, and a judge has at most one vote for an item."""

    item: NDArray[np.integer]  # per vote
    judge: NDArray[np.integer]
    grade: NDArray[np.integer]
    ruling: NDArray[np.integer]  # per item: the grade that it is known to have, else NO_GRADE

    def of_items(self, kept: NDArray[np.bool_]) -> "Ballots":
        votes = kept[self.item]
        item = (np.cumsum(kept) - 1)[self.item[votes]]
        return Ballots(item, self.judge[votes], self.grade[votes], self.ruling[kept])


@dataclass(frozen=True, eq=False)
class Crowd:
    grades: Indexes  # the scale, ascending
    judges: Indexes  # their ids, ascending
    prevalence: Table  # per true grade
    confusion: Table  # by true grade, judge and given grade. A last, average judge stands in for strangers
    checked: Indexes  # the pairs of judges whose disagreements it can settle, as `_duels` numbers them

    def label(self, ballots: Ballots) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """Per item: its ruling, else the likeliest of the grades that it was given; and whether disputed."""
        size, item = len(ballots.ruling), ballots.item
        given = np.searchsorted(self.grades, ballots.grade)
        known = np.isin(ballots.judge, self.judges)
        judge = np.where(known, np.searchsorted(self.judges, ballots.judge), len(self.judges))
        voted = np.zeros((len(self.grades), size), dtype=bool)
        voted[given, item] = True
        scores = _log_chances(self.prevalence, self.confusion, item, judge * len(self.grades) + given, size)
        scores[~voted] = -np.inf
        second, first = np.sort(scores, axis=0)[-2:]
        disputed = (voted.sum(axis=0) > 1) & (first < second + np.log(CLEAR_ODDS))
        duels, pairs = _duels(ballots, judge, len(self.judges))
        disputed[duels[~np.isin(pairs, self.checked)]] = True
        grade = np.where(voted.any(axis=0), self.grades[scores.argmax(axis=0)], NO_GRADE)
        ruled = ballots.ruling != NO_GRADE
        return np.where(ruled, ballots.ruling, grade).astype(np.int8), disputed & ~ruled


def fit(ballots: Ballots, scale: tuple[int, ...]) -> Crowd:
    # A lone vote says nothing of its judge's skill, and would pass the luck of their queries off as bias.
    opinions = np.bincount(ballots.item, minlength=len(ballots.ruling)) + (ballots.ruling != NO_GRADE)
    ballots = ballots.of_items(opinions > 1)
    size, item, whole = len(ballots.ruling), ballots.item, np.array(scale, dtype=np.int64)
    # A grade that nobody gives would become a true grade of its own, and draw the hard items to it.
    used = np.isin(whole, ballots.grade) | np.isin(whole, ballots.ruling)
    used |= used.sum() < 2
    grades = whole[used]
    judges, judge = np.unique(ballots.judge, return_inverse=True)
    given = np.searchsorted(grades, ballots.grade)
    cell = judge * len(grades) + given
    ruled = np.flatnonzero(ballots.ruling != NO_GRADE)
    certain = grades[:, None] == ballots.ruling[ruled]

    def anchored(weights: Table) -> Table:
        weights[:, ruled] = certain
        return _stepped(weights / weights.sum(axis=0))

    votes = np.bincount(given * size + item, minlength=len(grades) * size)
    chances = anchored(votes.reshape(len(grades), size).astype(np.float64))
    for _ in range(MOST_ROUNDS):
        scores = _log_chances(*_habits(chances, item, cell, len(judges)), item, cell, size)
        before, chances = chances, anchored(np.exp(scores - scores.max(axis=0)))
        if np.abs(chances - before).sum() <= SETTLED * size:
            break
    habits = _widened(*_habits(chances, item, cell, len(judges)), used)
    return Crowd(whole, judges.astype(np.int64), *habits, _checked(ballots, judge, given, len(judges)))


def _widened(prevalence: Table, confusion: Table, used: NDArray[np.bool_]) -> tuple[Table, Table]:
    """To the whole scale, since an item outside the fit may have any grade. Such a vote favours none."""
    wide = np.full(len(used), prevalence.min())
    matrices = np.full((len(used), confusion.shape[1], len(used)), 1 / len(used))
    wide[used] = prevalence
    matrices[np.ix_(used, np.arange(confusion.shape[1]), used)] = confusion
    return wide, matrices


def _stepped(values: Table) -> Table:
    return np.rint(values / STEP) * STEP


def _habits(chances: Table, item: NDArray[np.integer], cell: Indexes, judges: int) -> tuple[Table, Table]:
    """The prevalence and the confusion matrices, given each item's chance of each true grade."""
    grades = len(chances)
    counts = np.array([np.bincount(cell, row[item], (judges + 1) * grades) for row in chances])
    counts = counts.reshape(grades, judges + 1, grades)
    right, cast = np.einsum("gjg->j", counts), counts.sum(axis=(0, 2))
    overall = (right.sum() + 2) / (cast.sum() + 3)  # before any vote, right two times in three
    accuracy = ((right + ACCURACY_PRIOR * overall) / (cast + ACCURACY_PRIOR))[:, None]
    # Spreading the expected mistakes evenly keeps each true grade from drifting into a neighbour's meaning.
    expected = np.where(np.eye(grades, dtype=bool)[:, None, :], accuracy, (1 - accuracy) / (grades - 1))
    return _shares(chances.sum(axis=1) + 1), _shares(counts + ROW_PRIOR * expected)


def _shares(counts: Table) -> Table:
    return counts / counts.sum(axis=-1, keepdims=True)


def _log_chances(
    prevalence: Table, confusion: Table, item: NDArray[np.integer], cell: Indexes, size: int
) -> Table:
    """By true grade and item: the log of the chance of that grade together with the item's votes."""
    evidence = _stepped(np.log(confusion)).reshape(len(prevalence), -1)
    sums = np.array([np.bincount(item, row[cell], size) for row in evidence])
    return sums + _stepped(np.log(prevalence))[:, None]


def _duels(ballots: Ballots, judge: Indexes, judges: int) -> tuple[Indexes, Indexes]:
    """The items with two votes that differ and no ruling, and a number for each one's pair of judges."""
    two = (np.bincount(ballots.item, minlength=len(ballots.ruling)) == 2) & (ballots.ruling == NO_GRADE)
    votes = np.flatnonzero(two[ballots.item])
    one, other = votes[np.lexsort((judge[votes], ballots.item[votes]))].reshape(-1, 2).T
    differ = ballots.grade[one] != ballots.grade[other]
    return ballots.item[one][differ].astype(np.int64), (judge[one] * (judges + 1) + judge[other])[differ]


def _checked(ballots: Ballots, judge: Indexes, given: Indexes, judges: int) -> Indexes:
    """Two judges' own votes cannot tell which of them is right, however many there are.

    That takes contested items with a ruling or a third vote, where the two are not on the same side.
    """
    pairs = np.unique(_duels(ballots, judge, judges)[1])
    if not len(pairs):
        return pairs
    from scipy.sparse import csr_array

    item, ruled = ballots.item.astype(np.int64), ballots.ruling != NO_GRADE
    one_opinion = ballots.ruling.copy()
    one_opinion[item[~ruled[item]]] = ballots.grade[~ruled[item]]
    contested = np.bincount(item, ballots.grade != one_opinion[item], len(ruled)) > 0
    telling = (contested & (ruled | (np.bincount(item, minlength=len(ruled)) > 2)))[item]
    a, b = np.divmod(pairs, judges + 1)

    def together(place: Indexes) -> Indexes:
        """Per pair: how many places have a telling vote of each."""
        votes = (np.ones(telling.sum(), np.int32), (place[telling], judge[telling]))
        marks = csr_array(votes, shape=(place.max() + 1, judges))
        return np.asarray((marks.T @ marks)[a, b]).ravel()

    own = np.bincount(judge[telling], minlength=judges)
    checks = own[a] + own[b] - together(item) - together(item * (given.max() + 1) + given)
    return pairs[checks >= FEWEST_CHECKS]
