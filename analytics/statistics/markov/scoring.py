"""Cross-validation: each list is forecast by chains that were fitted without it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from analytics.statistics.markov.chain import UNKNOWN, Chain, Chances, Counts, fit, with_history
from analytics.statistics.markov.forecasts import (
    Totals,
    expected_ahead,
    most_probable,
    page_chances,
    summary,
)

Mask = NDArray[np.bool_]

FOLDS = 5
GIVEN = 2  # pages that a forecast "from judged pages" is told
FIGURES = (
    *("mae", "mae_first_order", "mae_page_mean"),
    *("mae_given", "mae_given_first_order", "mae_given_page_mean"),
    *("log_loss", "log_loss_first_order", "covered"),
)


@dataclass
class Scores:
    """Per list, NaN where it has no page to score a figure on."""

    figures: dict[str, Chances] = field(default_factory=dict)

    def mean(self, name: str, lists: Mask | slice = slice(None)) -> float | None:
        values = self.figures[name][lists]
        return float(np.nanmean(values)) if self.count(name, lists) else None

    def count(self, name: str, lists: Mask | slice = slice(None)) -> int:
        return int(np.isfinite(self.figures[name][lists]).sum())


def mean_of_known(values: Chances, known: Mask, axis: int) -> Chances:
    number = known.sum(axis=axis)
    return np.where(number > 0, np.where(known, values, 0).sum(axis=axis) / np.maximum(number, 1), np.nan)


def mean_absolute_errors(counts: Counts, forecast: Chances) -> Chances:
    return mean_of_known(np.abs(counts - forecast), counts != UNKNOWN, axis=1)


def runs_of_three(counts: Counts) -> Mask:
    """Per list and page from the third: it is known, and so are the two above it."""
    known = counts != UNKNOWN
    return known[:, 2:] & known[:, 1:-1] & known[:, :-2]


def log_losses(chain: Chain, counts: Counts) -> Chances:
    """Per list: the mean surprise, in nats, at a page given the two above it."""
    before, last, own = (part[:, 2:] for part in with_history(counts, chain.page_size))
    return mean_of_known(-np.log(chain.chances[before, last, own]), runs_of_three(counts), axis=1)


def page_means(counts: Counts) -> Chances:
    """A page that no list has gets the mean of the nearest ones."""
    means = mean_of_known(counts.astype(np.float64), counts != UNKNOWN, axis=0)
    have = np.flatnonzero(np.isfinite(means))
    return np.interp(np.arange(len(means)), have, means[have])


def covered(chain: Chain, counts: Counts) -> Chances:
    """Per list: whether the interval from pages 1 and 2 holds the total of those judged in a row."""
    totals, hits = Totals(chain), np.full(len(counts), np.nan)
    unbroken = np.cumprod(counts != UNKNOWN, axis=1).sum(axis=1)
    for pages in np.unique(unbroken[unbroken > GIVEN]).tolist():
        own = counts[unbroken == pages]
        _, low, high = (part[own[:, 0], own[:, 1]] for part in summary(totals.rest(pages - GIVEN)))
        truth = own[:, GIVEN:pages].sum(axis=1)
        hits[unbroken == pages] = (low <= truth) & (truth <= high)
    return hits


def score(training: Counts, held_out: Counts, page_size: int) -> dict[str, Chances]:
    pages, means = training.shape[1], page_means(training)
    plain, ours = fit(training, page_size, smooth=False), fit(training, page_size)
    started = (held_out[:, :GIVEN] != UNKNOWN).all(axis=1, keepdims=True)
    later = np.where(started, held_out[:, GIVEN:], UNKNOWN)
    figures = {
        "mae_page_mean": mean_absolute_errors(held_out, means),
        "mae_given_page_mean": mean_absolute_errors(later, means[GIVEN:]),
        "covered": covered(ours.second, held_out),
    }
    for suffix, papers, chain in [("", plain.second, ours.second), ("_first_order", plain.first, ours.first)]:
        ahead = expected_ahead(chain, pages - GIVEN)[held_out[:, 0], held_out[:, 1]]
        figures[f"mae{suffix}"] = mean_absolute_errors(held_out, most_probable(page_chances(papers, pages)))
        figures[f"mae_given{suffix}"] = mean_absolute_errors(later, ahead)
        figures[f"log_loss{suffix}"] = log_losses(chain, held_out)
    return figures


def cross_validate(counts: Counts, page_size: int) -> Scores:
    """Needs two lists with a known page, and three pages. The folds are the same on every run."""
    scores = Scores({name: np.full(len(counts), np.nan) for name in FIGURES})
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero((counts != UNKNOWN).any(axis=1)))
    # Each fold gets its share of the lists that a second order can learn from.
    dealt = shuffled[np.argsort(runs_of_three(counts[shuffled]).any(axis=1), kind="stable")]
    for fold in range(min(FOLDS, len(dealt))):
        held_out = dealt[fold::FOLDS]
        training = counts[np.setdiff1d(dealt, held_out, assume_unique=True)]
        for name, values in score(training, counts[held_out], page_size).items():
            scores.figures[name][held_out] = values
    return scores
