"""Observed pages as marks, and forecast ones as lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analytics.charts import Figure, colour, plain
from analytics.how_many.engine_model import EngineModel
from analytics.how_many.sheets import page_lines
from analytics.statistics.markov.forecasts import page_chances, summary

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")


def _trace(model: EngineModel, what: str, counts: Sequence[float | None], **looks: Any) -> dict[str, Any]:
    name = f"{plain(model.engine.name)}, {what}"
    return {
        "type": "scatter",
        "name": name,
        "x": list(range(1, len(counts) + 1)),
        "y": list(counts),
        "hovertext": [
            "" if count is None else f"{name}: {count:.1f} on page {page}"
            for page, count in enumerate(counts, start=1)
        ],
        "hoverinfo": "text",
        **looks,
    }


def _observed(model: EngineModel, counts: Sequence[float | None]) -> dict[str, Any]:
    symbol = SYMBOLS[model.engine.colour % len(SYMBOLS)]
    marker = {"color": colour(model.engine), "size": 9, "symbol": symbol}
    return _trace(model, "observed", counts, mode="markers", marker=marker)


def _forecast(model: EngineModel, what: str, counts: Sequence[float]) -> dict[str, Any]:
    return _trace(model, what, counts, mode="lines", line={"color": colour(model.engine), "width": 2})


def _figure(models: Sequence[EngineModel], traces: list[dict[str, Any]]) -> Figure:
    size = models[0].paging.page_size
    across = {"title": {"text": f"Page of {size} results"}, "dtick": 1, "showgrid": False}
    up = {"title": {"text": "Relevant results", "standoff": 14}, "range": [-0.03 * size, 1.04 * size]}
    return {"data": traces, "layout": {"xaxis": across, "yaxis": up}}


def over_queries(models: Sequence[EngineModel], forecast: str) -> Figure:
    """`forecast` is a column of the table of pages."""
    traces = []
    for model in models:
        lines = page_lines(model)
        traces.append(_observed(model, [line["observed"] for line in lines]))
        traces.append(_forecast(model, forecast.replace("_", " "), [line[forecast] for line in lines]))
    return _figure(models, traces)


def one_query(models: Sequence[EngineModel], query_index: int) -> Figure:
    traces = []
    for model in models:
        for index in model.lists[model.queries == query_index]:
            known = model.paging.known(index)
            mean, low, high = summary(page_chances(model.totals.chain, len(known), known))
            edge = {"mode": "lines", "line": {"width": 0}, "showlegend": False}
            shade = {"fill": "tonexty", "fillcolor": f"{colour(model.engine)}26"}
            traces += [
                _trace(model, "95% from", low.tolist(), **edge),
                _trace(model, "95% up to", high.tolist(), **edge, **shade),
                _observed(model, [None if page.open else page.relevant for page in known]),
                _forecast(model, "expected", np.round(mean, 3).tolist()),
            ]
    return _figure(models, traces)
