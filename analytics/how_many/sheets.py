"""The tables of the Markov estimate."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlencode

import numpy as np

from analytics.findings import Column, LazyLines, Line, Sheet
from analytics.how_many.engine_model import EngineModel
from analytics.selection import LENGTH, Selection
from analytics.statistics.markov.forecasts import expected
from analytics.statistics.markov.scoring import FOLDS, mean_of_known

ENGINE = Column("engine", "Engine")
INTERVAL = [
    Column("low", "95% interval", lambda line: f"{line['low']} to {line['high']}", is_number=True),
    Column("high"),
]


def _number(name: str, label: str, form: str = ",") -> Column:
    return Column(
        name, label, lambda line: "–" if line[name] is None else format(line[name], form), is_number=True
    )


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def totals(models: Sequence[EngineModel]) -> Sheet:
    lines = [
        {
            "engine": model.engine.name,
            "depth": model.paging.pages * model.paging.page_size,
            "queries": model.scores.count("mae"),
            "pages": int(model.known.sum()),
            **model.total._asdict(),
            "most_probable": int(model.papers_forecast.sum()),
            **{f"m{name}": model.scores.mean(name) for name in ("mae", "mae_first_order", "mae_page_mean")},
        }
        for model in models
    ]
    columns = [
        *(ENGINE, _number("depth", "To rank"), _number("expected", "Expected total", ".1f"), *INTERVAL),
        _number("most_probable", "Paper's total"),
        *_errors("mmae"),
        *(_number("queries", "Queries trained on"), _number("pages", "Pages trained on")),
    ]
    note = (
        "For a query of which nothing is judged. The interval is for one query's total, not for the mean. "
        "The paper's total adds up each page's most probable count."
    )
    return Sheet("totals", "Relevant results for a new query", columns, lines, note)


def _errors(name: str) -> list[Column]:
    labels = {"": "MMAE", "_first_order": "MMAE, first order", "_page_mean": "MMAE, mean per page"}
    return [_number(name + suffix, label, ".2f") for suffix, label in labels.items()]


def _by_length(
    models: Sequence[EngineModel], selection: Selection, counted: str, figures: dict[str, str]
) -> Iterator[Line]:
    groups, group_of = selection.split([LENGTH])
    for model in models:
        own = group_of[model.queries]
        parts = [("all", own >= 0), *((group[LENGTH], own == at) for at, group in enumerate(groups))]
        for length, lists in parts:
            if (queries := model.scores.count(counted, lists)) or length == "all":
                means = {name: model.scores.mean(figure, lists) for name, figure in figures.items()}
                yield {"engine": model.engine.name, "length": length, "queries": queries, **means}


def errors(models: Sequence[EngineModel], selection: Selection) -> Sheet:
    figures = {f"m{name}": name for name in ("mae", "mae_first_order", "mae_page_mean")}
    columns = [ENGINE, Column("length", "Words"), _number("queries", "Queries"), *_errors("mmae")]
    note = (
        f"By {FOLDS}-fold cross-validation. A query's MAE is how far the most probable count is from the "
        "observed one, on average over its judged pages. MMAE is the mean over queries; lower is better."
    )
    lines = list(_by_length(models, selection, "mae", figures))
    return Sheet("errors", "Error of the paper's forecast, by query length", columns, lines, note)


def orders(models: Sequence[EngineModel], selection: Selection) -> Sheet:
    figures = {f"m{name}": name for name in ("mae_given", "mae_given_first_order", "mae_given_page_mean")}
    figures |= {name: name for name in ("log_loss", "log_loss_first_order", "covered")}
    columns = [
        *(ENGINE, Column("length", "Words"), _number("queries", "Queries")),
        _number("log_loss", "Log-loss", ".3f"),
        _number("log_loss_first_order", "Log-loss, first order", ".3f"),
        *_errors("mmae_given"),
        _number("covered", "Interval held", ".0%"),
    ]
    note = (
        f"By {FOLDS}-fold cross-validation. Log-loss is in nats for a page given the two above it; lower is "
        "better. MMAE is of the expected counts from page 3 on, given pages 1 and 2. The last column is how "
        "often the 95% interval from those two held the total of the judged pages that follow them."
    )
    lines = list(_by_length(models, selection, "log_loss", figures))
    return Sheet("orders", "Error when two pages are known", columns, lines, note)


def page_lines(model: EngineModel) -> list[Line]:
    observed = mean_of_known(model.counts.astype(np.float64), model.known, axis=0)
    return [
        {
            "engine": model.engine.name,
            "page": page + 1,
            "queries": int(model.known[:, page].sum()),
            "observed": _finite(observed[page]),
            "expected": float(expected(model.chances[page])),
            "most_probable": int(model.papers_forecast[page]),
        }
        for page in range(model.paging.pages)
    ]


def pages(models: Sequence[EngineModel]) -> Sheet:
    columns = [
        *(ENGINE, _number("page", "Page"), _number("queries", "Queries judged")),
        *(_number("observed", "Observed mean", ".2f"), _number("expected", "Expected", ".2f")),
        _number("most_probable", "Most probable"),
    ]
    return Sheet("pages", "Page by page", columns, [line for model in models for line in page_lines(model)])


def queries(models: Sequence[EngineModel], selection: Selection, address: dict[str, Any]) -> Sheet:
    """`address` holds the page's parameters, which a link to one query's chart keeps."""
    lengths = selection.values_of(LENGTH)
    owner = np.repeat(np.arange(len(models)), [len(model.lists) for model in models])
    place = np.concatenate([np.arange(len(model.lists)) for model in models])
    order = np.argsort(np.concatenate([model.queries for model in models]), kind="stable")

    def line(number: int) -> Line:
        model, at = models[owner[order[number]]], place[order[number]]
        paging, index = model.paging, model.lists[at]
        query = selection.labels.queries[model.queries[at]]
        return {
            "query": query.text,
            "id": query.key,
            "number": query.id,
            "engine": model.engine.name,
            "length": lengths[model.queries[at]],
            "depth": paging.depth(index),
            "listed": int(paging.lengths[index]),
            "judged": int(paging.settled[index].sum()),
            "found": int(paging.relevant[index].sum()),
            **model.total_given(paging.known(index))._asdict(),
            "mae": _finite(model.scores.figures["mae"][at]),
        }

    def link(line: Line) -> str:
        return f"?{urlencode({**address, 'query': line['number']}, doseq=True)}#chart-query"

    columns = [
        *(Column("query", "Query", link=link), Column("id"), Column("number"), ENGINE, Column("length")),
        *(_number("depth", "To rank"), _number("listed", "Listed"), _number("judged", "Judged")),
        *(_number("found", "Relevant so far"), _number("expected", "Expected total", ".1f"), *INTERVAL),
        _number("mae", "MAE", ".2f"),
    ]
    note = "Each total starts from the list's own labels. MAE is that of the paper's forecast, held out."
    return Sheet("queries", "Query by query", columns, LazyLines(len(order), line), note)
