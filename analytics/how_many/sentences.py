"""What the Markov estimate supports, and what it rests on."""

from collections.abc import Iterator, Sequence

import numpy as np

from analytics.how_many.engine_model import FEWEST_QUERIES, EngineModel
from analytics.statistics.intervals import Z
from analytics.statistics.proportions import wilson_interval

PAPERS_QUERIES = 100


def what_is_needed(models: Sequence[EngineModel], page_size: int) -> str:
    have = "; ".join(f"{model.engine.name} has {model.usable}" for model in models) or "there is no list yet"
    return (
        f"An engine needs {FEWEST_QUERIES} queries with three complete, fully judged pages of {page_size} "
        f"in a row ({have}). Judge the top {3 * page_size} of more lists, or choose a smaller page size. "
        "One disputed or unviewable result rules its page out."
    )


def estimate(model: EngineModel, things: str) -> str:
    total, depth = model.total, model.paging.pages * model.paging.page_size
    return (
        f"For a new query, expect {total.expected:.0f} relevant {things} in the top {depth} of "
        f"{model.engine.name}, and {total.low} to {total.high} for 95% of queries. {_orders(model)}"
    )


def _orders(model: EngineModel) -> str:
    scores = model.scores
    gains = scores.figures["log_loss_first_order"] - scores.figures["log_loss"]
    gains = gains[np.isfinite(gains)]
    losses = f"log-loss {scores.mean('log_loss'):.3f} against {scores.mean('log_loss_first_order'):.3f}"
    if abs(gains.mean()) <= max(Z * gains.std(ddof=1) / np.sqrt(len(gains)), 0.005):
        return f"On held-out pages there is no clear difference between second order and first ({losses})."
    verdict = "better" if gains.mean() > 0 else "worse"
    return f"On held-out pages second order does {verdict} than first order ({losses})."


def cautions(models: Sequence[EngineModel]) -> Iterator[str]:
    paging = models[0].paging
    depth = paging.pages * paging.page_size
    if shallow := [model for model in models if model.deepest_page < paging.pages]:
        ranks = ", ".join(f"{each.deepest_page * paging.page_size} of {each.engine.name}" for each in shallow)
        yield (
            f"No page is fully judged below rank {ranks}. Further down the forecast assumes that pages "
            "follow one another as they do higher up, and the errors shown do not test that."
        )
    lengths = paging.lengths[np.concatenate([model.lists for model in models])]
    if not paging.listed_only and (short := int(((lengths > 0) & (lengths < depth)).sum())):
        yield (
            f"{short:,} of {len(lengths):,} lists end above rank {depth}. Their totals assume that the "
            "engine has more results; count listed results only if it does not."
        )
    if few := [model for model in models if model.usable < PAPERS_QUERIES]:
        queries = ", ".join(f"{model.usable} for {model.engine.name}" for model in few)
        yield (
            f"The paper trains on {PAPERS_QUERIES} queries. "
            f"Fewer have three judged pages in a row here: {queries}."
        )
    for model in models:
        tried, held = model.scores.count("covered"), model.scores.mean("covered")
        plausible = wilson_interval(round((held or 0) * tried), tried)
        if plausible and plausible[1] < 0.93:
            yield (
                f"The 95% interval held for only {held:.0%} of {tried:,} held-out queries of "
                f"{model.engine.name}. Take its intervals as too narrow."
            )
