"""Whether the order of the engines depends on who judged them.

A judge and the consensus are always scored on the very same results, so only their grades differ.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from analytics.comparing.scores import direction
from analytics.judge_scores import consensus_scores, judge_scores
from analytics.labels import StudyLabels
from analytics.measures import Measure
from analytics.measures.judged import Judged
from analytics.measures.measure import ratio
from analytics.selection import Selection
from analytics.statistics.paired import FEWEST_QUERIES, Difference, cautious_p, kendall_tau, paired_difference
from analytics.statistics.paired_tests import LEVEL, least_p
from engines.refusal import Refusal
from judging.models import Engine, Member

# Where one engine has less than this much of another's coverage, what was graded is no fair sample.
EVEN_COVERAGE = 2 / 3

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Pair:
    a: Engine
    b: Engine
    difference: Difference  # a minus b
    fair: bool  # about as much of each was graded


@dataclass(frozen=True)
class Standing:
    """The engines under one set of grades."""

    queries: int
    scores: list[float]  # per engine
    judged: list[float]  # per engine: the share of its results within the cutoff that went in
    pairs: list[Pair]  # in the order of `itertools.combinations`
    leader: Engine | None  # clearly ahead of every other


class Finding(StrEnum):
    REVERSED = "reversed"  # another order than the consensus's, beyond chance
    SHIFTED = "shifted"  # another order, and clearly another gap, but no clear lead of their own
    NOISE = "noise"  # another order, which chance could explain
    SAME = "same"
    UNEVEN = "uneven"  # they graded far more of one engine than of another
    TOO_FEW = "too few"  # queries, for any difference to pass the test
    ALONE = "alone"  # nobody else graded what they did, so the consensus is their own word
    NOTHING = "nothing"  # no query can be scored from their grades


@dataclass(frozen=True)
class JudgeStanding:
    judge: Member
    finding: Finding
    own: Standing | None = None
    consensus: Standing | None = None  # on the same results
    tau: float | None = None  # between those two orders, with three or more engines
    turned: int | None = None  # which of the pairs they most surely order differently
    p: float | None = None  # that chance turned it; corrected for the number of judges and pairs
    p_shift: float | None = None  # likewise, that chance alone parts their gap from the consensus's

    @property
    def compared(self) -> bool:
        return self.finding in (Finding.REVERSED, Finding.SHIFTED, Finding.NOISE, Finding.SAME)


@dataclass(frozen=True)
class Winners:
    measure: Measure
    engines: list[Engine]
    consensus: Standing | None  # on everything that has a label; it has no leader while provisional
    provisional: bool
    judges: list[JudgeStanding]  # in the order of `Finding`, then by their number of queries
    fewest_queries: int  # that a judge needs to be compared
    waiting: int  # votes in unfinished grids, which are left out

    @property
    def better(self) -> int:
        return direction(self.measure)

    @property
    def depends_on_judge(self) -> bool | None:
        """None where the grades cannot tell."""
        findings = {each.finding for each in self.judges if each.compared}
        return True if Finding.REVERSED in findings else False if findings == {Finding.SAME} else None


def winners_by_judge(selection: Selection, measure: Measure) -> Winners:
    """Over the chosen queries for which every engine has a list. The consensus is that of the selection."""
    labels = selection.labels
    engines, study = labels.engines, labels.question.study
    if study.only_measures:
        raise Refusal("Only counts were published for this study, so its judges cannot be told apart.")
    if len(engines) < 2:
        raise Refusal("A winner needs a second engine.")
    if not measure.needs_labels or isinstance(measure, Judged):
        raise Refusal(f"{measure.name} is the same whatever the grades are. Choose another measure.")
    usable = selection.chosen & ~labels.excluded & selection.has_list.all(axis=1)
    by_query = consensus_scores(labels, measure)

    def scorer(queries: NDArray[np.int64]) -> _Scorer:
        # Of all that these queries hold, only the longest list bears on a measure's range.
        longest = queries[np.argsort(by_query["longest"][queries])[-1:]]
        return partial(_Scored, labels, measure, measure.bounds(labels.of_queries(longest.tolist()).lists))

    scored = scorer(np.flatnonzero(usable))(by_query["cells"][usable])
    provisional = (not scored.whole or bool(by_query["gaps"][usable].any())) and not study.finished
    overall = scored.standing()
    if overall and provisional:
        overall = replace(overall, leader=None)

    members = {member.id: member for member in study.members.all()}
    rows, query = judge_scores(labels, measure)
    judge_of = np.where(usable[query], rows["judge"], -1)
    judges = []
    for judge in np.unique(judge_of[judge_of >= 0]).tolist():
        theirs = np.flatnonzero(judge_of == judge)
        judges.append(_compare(members[judge], rows.take(theirs), scorer(query[theirs])))
    tests = sum(each.compared for each in judges) * (len(engines) * (len(engines) - 1) // 2)
    # With fewer, not even differences that all point one way would pass the corrected test.
    fewest = next(size for size in count(FEWEST_QUERIES) if least_p(size) * tests < LEVEL)
    judges = [_corrected(each, tests, fewest) for each in judges]
    judges.sort(key=lambda each: (list(Finding).index(each.finding), -(each.own.queries if each.own else 0)))
    return Winners(
        measure, engines, overall, provisional, judges, fewest, int(by_query["waiting"][usable].sum())
    )


class _Scored:
    """Scores as queries by engines, for the queries that the labels can score for every engine."""

    def __init__(
        self, labels: StudyLabels, measure: Measure, bounds: tuple[float, float], cells: Table
    ) -> None:
        kept = ~np.isnan(cells[:, 0]).any(axis=1)
        self.engines, self.whole, self.table = labels.engines, bool(kept.all()), cells[kept, 0]
        self.results, self.graded = cells[kept, 1:].sum(axis=0)
        self.better, self.bounds = direction(measure), bounds
        self.columns = list(combinations(range(len(self.engines)), 2))

    def gap(self, pair: int) -> Table:
        a, b = self.columns[pair]
        return self.table[:, a] - self.table[:, b]

    def standing(self) -> Standing | None:
        if not self.results.any():
            return None
        judged = np.where(self.results > 0, ratio(self.graded, self.results), 1.0).tolist()
        pairs, wins = [], [0] * len(self.engines)
        for a, b in self.columns:
            difference = paired_difference(self.table[:, a], self.table[:, b], self.bounds)
            fair = min(judged[a], judged[b]) >= EVEN_COVERAGE * max(judged[a], judged[b])
            pairs.append(Pair(self.engines[a], self.engines[b], difference, fair))
            wins[a if difference.sign == self.better else b] += difference.clear and fair
        leader = self.engines[wins.index(max(wins))] if max(wins) == len(self.engines) - 1 else None
        return Standing(len(self.table), self.table.mean(axis=0).tolist(), judged, pairs, leader)


_Scorer = Callable[[Table], _Scored]


def _compare(judge: Member, rows: NDArray[np.void], scored: _Scorer) -> JudgeStanding:
    """`rows` are the judge's, from `judge_scores`."""
    mine = scored(rows["own"])
    if (standing := mine.standing()) is None:
        alone = scored(rows["alone"]).standing()
        return JudgeStanding(judge, Finding.ALONE if alone else Finding.NOTHING, alone)
    others = scored(rows["agreed"])
    consensus = others.standing()
    assert consensus is not None  # it has labels for the same results
    signs = [[pair.difference.sign for pair in each.pairs] for each in (standing, consensus)]
    tau = kendall_tau(*signs) if len(mine.engines) > 2 else None
    found = JudgeStanding(judge, Finding.SAME, standing, consensus, tau)
    if standing.queries < FEWEST_QUERIES:
        return replace(found, finding=Finding.TOO_FEW)
    if not all(pair.fair for pair in standing.pairs):
        return replace(found, finding=Finding.UNEVEN)
    shifts = {
        pair: cautious_p(mine.gap(pair) - others.gap(pair))
        for pair in np.flatnonzero(np.not_equal(signs[0], signs[1])).tolist()
    }
    if not shifts:
        return found
    # A reversal is real if the judge's own gap is, and it also differs from the consensus's gap.
    p, pair = min((max(standing.pairs[pair].difference.p, shift), pair) for pair, shift in shifts.items())
    return replace(found, finding=Finding.NOISE, turned=pair, p=p, p_shift=min(shifts.values()))


def _corrected(found: JudgeStanding, tests: int, fewest_queries: int) -> JudgeStanding:
    """Bonferroni's correction: among 200 judges, some would pass an uncorrected test by luck."""
    if found.compared and found.own and found.own.queries < fewest_queries:
        return replace(found, finding=Finding.TOO_FEW, p=None, p_shift=None)
    if found.p is None or found.p_shift is None:
        return found
    p, p_shift = min(found.p * tests, 1.0), min(found.p_shift * tests, 1.0)
    finding = Finding.REVERSED if p < LEVEL else Finding.SHIFTED if p_shift < LEVEL else Finding.NOISE
    return replace(found, p=p, p_shift=p_shift, finding=finding)
