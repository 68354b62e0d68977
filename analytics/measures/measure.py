"""What every measure offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from analytics.measures.lists import Lists

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Measure(ABC):
    cutoff: int | None = None

    symbol: ClassVar[str]  # the name without its cutoff
    sentence: ClassVar[str]  # {results} stands for the results that the measure looks at
    takes_cutoff: ClassVar[Literal["always", "optionally", "never"]] = "always"
    parameters: ClassVar[tuple[str, ...]] = ()  # the fields that a name can set, as in RBP(p=0.8)
    is_share: ClassVar[bool] = True  # runs from 0 to 1 on any scale, so it can be shown as a percentage
    needs_labels: ClassVar[bool] = True
    needs_groups: ClassVar[bool] = False  # it is about duplicates, so it waits for the pictures

    @property
    def name(self) -> str:
        settings = ",".join(f"{parameter}={getattr(self, parameter)}" for parameter in self.parameters)
        return (
            self.symbol + (f"({settings})" if settings else "") + (f"@{self.cutoff}" if self.cutoff else "")
        )

    @property
    def description(self) -> str:
        results = f"the top {self.cutoff:,}" if self.cutoff else "the whole list"
        return self.sentence.format(results=results, **vars(self))

    @abstractmethod
    def kernel(self, lists: Lists) -> Scores:
        """Per list, with unlabelled results counted as not relevant. An empty list scores 0."""

    def score(self, lists: Lists) -> Scores:
        return lists.recall(self, self.kernel)

    def high(self, lists: Lists) -> Scores | None:
        """Per list: the score if every unlabelled or disputed result turned out fully relevant."""
        return None

    def estimate(self, lists: Lists) -> Scores | None:
        """Per list: the score with its gaps filled from nearby labels; NaN where there are none."""
        return None

    def bounds(self, lists: Lists) -> tuple[float, float]:
        """The range that one list's score lies in."""
        return 0.0, 1.0


def ratio(part: NDArray, whole: NDArray | int | None) -> Scores:
    """part / whole, and 0 where there is no whole, as trec_eval scores a query with nothing relevant."""
    divisor = np.asarray(whole, dtype=np.float64)
    return np.divide(part, divisor, out=np.zeros(len(part)), where=divisor != 0)
