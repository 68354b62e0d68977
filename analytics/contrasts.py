"""One mean against another: the difference, its test, and a sentence on what they support."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.comparing.wording import p_phrase, p_text, signed, span
from analytics.findings import Column, Line
from analytics.measures import Measure, parse
from analytics.report import Row
from analytics.statistics.paired import difference_interval, mean_of
from analytics.statistics.paired_tests import (
    LEVEL,
    Values,
    draws_for,
    holm,
    randomisation_tests,
    t_test,
    without_rounding,
)
from analytics.wording import worded


@dataclass
class Contrast:
    """`a` minus `b`. Without queries on both sides it has no difference."""

    a: Row
    b: Row
    provisional: bool
    difference: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    p_holm: float | None = None

    @property
    def measure(self) -> Measure:
        return parse(self.a.measure)

    @property
    def verdict(self) -> str | None:
        """Of `a`. None while figures are provisional, or without a test."""
        if self.provisional or self.p_holm is None or self.difference is None:
            return None
        return "undecided" if self.p_holm >= LEVEL else "higher" if self.difference > 0 else "lower"

    def cells(self, test: str) -> Line:
        low, high = self.interval or (None, None)
        return {
            "CONTRAST": self,
            "difference": self.difference,
            "ci_low": low,
            "ci_high": high,
            test: self.p,
            "p_holm": self.p_holm,
            "provisional": self.provisional,
            "verdict": self.verdict,
        }

    def difference_text(self) -> str:
        if self.difference is None:
            return "–"
        text = signed(self.difference, self.measure) + " points" * self.measure.is_share
        if self.interval:
            text += f" ({span(self.interval, self.measure)})"
        return text

    def sentence(self, subject: str, a: str, b: str, *, corrected: bool) -> str:
        """`a` and `b` follow their values, as in “for popular queries”."""
        if self.difference is None:
            return f"{subject} cannot be compared {a} and {b} yet: that takes judged queries on both sides."
        values = f"{subject} is {_covered(self.a)} {a} and {_covered(self.b)} {b}."
        if self.provisional:
            return f"{values} These figures are provisional, so no verdict is given."
        gap, test = self.difference_text(), p_phrase(self.p_holm) + " after Holm’s correction" * corrected
        if self.verdict == "undecided":
            return f"{values} Chance could explain the difference of {gap}; {test}."
        told = f"{values} It is {self.verdict} {a} by more than chance explains: {gap}; {test}."
        if self.interval and self.interval[0] <= 0 <= self.interval[1]:
            told += " The interval also allows for rare bad queries that were not drawn, and so includes 0."
        return told


def _covered(row: Row) -> str:
    words = worded(row)
    return f"{words.value} ({words.coverage})" if words.coverage else words.value


def correct(family: Sequence[Contrast]) -> None:
    for contrast, p in zip(family, holm([each.p for each in family]), strict=True):
        contrast.p_holm = p


def paired(
    rows: Sequence[tuple[Row, Row]], a: Values, b: Values, bounds: tuple[float, float]
) -> list[tuple[Contrast, Line]]:
    """One family of contrasts, each with the cells of PAIRED_COLUMNS.

    `a` and `b` hold the scores of queries by pairs of rows, and NaN where a query takes no part.
    """
    table, found = without_rounding(a - b), []
    for column, p in enumerate(randomisation_tests(table, draws_for(len(rows)))):
        shared = ~np.isnan(table[:, column])
        differences = table[shared, column]
        contrast = Contrast(*rows[column], provisional=any(row.provisional for row in rows[column]), p=p)
        if len(differences):
            contrast.difference = mean_of(differences)
            contrast.interval = difference_interval(a[shared, column], b[shared, column], bounds)
        wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
        ties = len(differences) - wins - losses
        found.append(
            (contrast, {"wins": wins, "ties": ties, "losses": losses, "p_ttest": t_test(differences)})
        )
    correct([contrast for contrast, _ in found])
    return found


PAIRED_COLUMNS = [
    Column("wins", "Higher, tied, lower", lambda line: "{wins:,}, {ties:,}, {losses:,}".format_map(line)),
    *map(Column, ("ties", "losses", "p_ttest")),
]


def contrast_columns(test: str, a: str, *, corrected: bool = True) -> list[Column]:
    def verdict(line: Line) -> str:
        if line["verdict"] in ("higher", "lower"):
            return f"{a} {line['verdict']}"
        return line["verdict"] or "provisional" * line["provisional"] or "–"

    return [
        Column("difference", "Difference (95% interval)", lambda line: line["CONTRAST"].difference_text()),
        Column("ci_low"),
        Column("ci_high"),
        Column(test, "p", lambda line: p_text(line[test]), is_number=True),
        *[Column("p_holm", "p (Holm)", lambda line: p_text(line["p_holm"]), is_number=True)] * corrected,
        Column("provisional"),
        Column("verdict", "Verdict", verdict),
    ]
