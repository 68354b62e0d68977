"""Pairs of engines, compared on the queries that both have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analytics.comparing.scores import Scores, direction
from analytics.measures import Measure
from analytics.selection import Selection
from analytics.statistics import paired_tests
from analytics.statistics.paired import difference_interval, mean_of
from analytics.statistics.paired_tests import LEVEL, Values
from judging.models import Engine


@dataclass
class Comparison:
    """Differences are a minus b. Wins and losses are a's, whichever way the measure runs."""

    scores: Scores
    a: int  # indexes of engines
    b: int
    p_randomisation: float | None = None
    p_holm: float | None = None
    tests: int = 0  # how many pairs Holm's correction is for

    def __post_init__(self) -> None:
        scores, selection, both = self.scores, self.scores.selection, [self.a, self.b]
        self.measure = scores.measure
        self.engines = [scores.labels.engines[engine] for engine in both]
        self.shared = scores.shared(self.a, self.b)
        one, other = (scores.values[self.shared, engine] for engine in both)
        self.differences: Values = paired_tests.without_rounding(one - other)
        self.queries = len(self.differences)
        self.wins = int((self.differences * direction(self.measure) > 0).sum())
        self.ties = int((self.differences == 0).sum())
        self.losses = self.queries - self.wins - self.ties
        self.values = [mean_of(each) if self.queries else None for each in (one, other)]
        self.judged = [scores.judged(engine, self.shared) if self.queries else None for engine in both]
        self.difference = mean_of(self.differences) if self.queries else None
        self.interval = difference_interval(one, other, scores.bounds)
        self.p_ttest = paired_tests.t_test(self.differences)
        self.queries_missing = int((selection.missing[:, self.a] | selection.missing[:, self.b]).sum())
        self.queries_unjudged = int((selection.unjudged[:, self.a] & selection.unjudged[:, self.b]).sum())
        self.disputed, self.arriving = (
            int(counts[:, both][self.shared].sum()) for counts in (scores.disputed, scores.arriving)
        )
        self.provisional = bool(
            scores.provisional[:, both][self.shared].any() or (self.queries_unjudged and scores.still_judging)
        )

    @cached_property
    def sides(self) -> tuple[Engine, Engine]:
        """The engine with the better mean, and the other."""
        a, b = self.engines
        return (b, a) if (self.difference or 0) * direction(self.measure) < 0 else (a, b)

    @property
    def winner(self) -> Engine | None:
        clear = self.p_holm is not None and self.p_holm < LEVEL
        return self.sides[0] if clear and not self.provisional else None

    @cached_property
    def queries_needed(self) -> int | None:
        """In all. None where there is a winner, or no settled difference to plan from."""
        if self.winner or self.provisional or not self.queries:
            return None
        needed = paired_tests.queries_needed(self.differences, LEVEL / self.tests)
        return needed and max(needed, self.queries + 1)


def compare(
    selection: Selection, measures: Sequence[Measure], pairs: Sequence[tuple[int, int]]
) -> list[Comparison]:
    """By pair, then measure."""
    all_scores = [Scores(selection, measure) for measure in measures]
    comparisons = [Comparison(scores, a, b) for a, b in pairs for scores in all_scores]
    # A query keeps its row, and so its random signs, whichever others take part.
    table = np.full((len(selection.labels.queries), len(comparisons)), np.nan, order="F")
    for column, each in enumerate(comparisons):
        table[each.shared, column] = each.differences
    p_values = paired_tests.randomisation_tests(table, paired_tests.draws_for(len(pairs)))
    for first in range(len(measures)):
        family, own = comparisons[first :: len(measures)], p_values[first :: len(measures)]
        tests = len(own) - own.count(None)
        for each, p, corrected in zip(family, own, paired_tests.holm(own), strict=True):
            each.p_randomisation, each.p_holm, each.tests = p, corrected, tests
    return comparisons
