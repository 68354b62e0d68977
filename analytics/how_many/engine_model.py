"""One engine's chain, fitted to its judged pages and scored on those held out."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.how_many.paging import Paging
from analytics.statistics.markov.chain import UNKNOWN, Chances, fit
from analytics.statistics.markov.forecasts import Page, Total, Totals, most_probable, page_chances
from analytics.statistics.markov.scoring import Scores, cross_validate, runs_of_three
from judging.models import Engine

FEWEST_QUERIES = 10  # with three judged pages in a row


class EngineModel:
    def __init__(
        self, engine: Engine, paging: Paging, lists: NDArray[np.int64], queries: NDArray[np.int64]
    ) -> None:
        """`lists` index `paging`, and `queries` are the indexes of their queries."""
        self.engine, self.paging, self.lists, self.queries = engine, paging, lists, queries
        self.counts = paging.counts(lists)
        self.known = self.counts != UNKNOWN
        self.usable = int(runs_of_three(self.counts).any(axis=1).sum())

    @property
    def has_enough(self) -> bool:
        return self.usable >= FEWEST_QUERIES

    @property
    def deepest_page(self) -> int:
        return int(np.flatnonzero(self.known.any(axis=0))[-1]) + 1

    @cached_property
    def totals(self) -> Totals:
        return Totals(fit(self.counts, self.paging.page_size).second)

    @cached_property
    def scores(self) -> Scores:
        return cross_validate(self.counts, self.paging.page_size)

    @cached_property
    def papers_forecast(self) -> Chances:
        chain = fit(self.counts, self.paging.page_size, smooth=False).second
        return most_probable(page_chances(chain, self.paging.pages))

    @cached_property
    def chances(self) -> Chances:
        """Per page of a query of which nothing is judged."""
        return page_chances(self.totals.chain, self.paging.pages)

    @cached_property
    def total(self) -> Total:
        return self.totals.of(self.paging.pages)

    def total_given(self, known: list[Page]) -> Total:
        return self.totals.of(len(known), known)
