"""How often the Markov interval holds new lists, and what second order gains, on a known chain.

python -m benchmarks.how_many
"""

import numpy as np

from analytics.statistics.markov.chain import fit
from analytics.statistics.markov.forecasts import Page, Totals
from analytics.statistics.markov.scoring import log_losses
from tests.simulated_pages import simulate

REPEATS, NEW_LISTS = 20, 500


def trial(queries: int, memory: float, seed: int) -> list[float]:
    fitted, new = fit(simulate(queries, seed, memory), 20), simulate(NEW_LISTS, 1000 + seed, memory)
    totals, figures = Totals(fitted.second), []
    for given in (0, 2):
        forecasts = [totals.of(10, [Page(count, 0) for count in row[:given]]) for row in new.tolist()]
        _, low, high = np.array(forecasts).T
        figures += [np.mean((low <= new.sum(axis=1)) & (new.sum(axis=1) <= high)), np.mean(high - low)]
    return [*figures, log_losses(fitted.second, new).mean(), log_losses(fitted.first, new).mean()]


if __name__ == "__main__":
    print("truth   queries  held  width  held given two  width  log-loss  first order")
    for truth, memory in [("second", 0.7), ("first", 0.0)]:
        for queries in (10, 30, 100, 2000):
            means = np.mean([trial(queries, memory, seed) for seed in range(REPEATS)], axis=0)
            print(
                "{:7} {:7} {:5.1%} {:6.0f} {:15.1%} {:6.0f} {:9.3f} {:12.3f}".format(truth, queries, *means)
            )
