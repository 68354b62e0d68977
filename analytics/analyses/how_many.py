"""How many relevant results a list holds down to a depth, by a Markov chain over its pages."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.findings import Chart, Findings
from analytics.how_many import charts, sentences, sheets
from analytics.how_many.engine_model import EngineModel
from analytics.how_many.paging import Paging
from analytics.selection import NONE, Selection
from analytics.wording import caveats
from engines.refusal import Refusal
from judging.models import Study


class Options(Scope):
    pages: int = Field(10, ge=3, le=25, description="How many pages deep to train and to forecast.")
    page_size: int = Field(20, ge=2, le=25, description="Results to a page.")
    listed_only: bool = Field(False, description="End each query's forecast where its list ends.")
    query: int | None = Field(None, description="Also plot the query with this `number`.")


def find(study: Study, options: Options) -> Findings:
    if study.only_measures:
        raise Refusal("This study is rebuilt from published counts, which do not say what each page held.")
    selection = options.selection(study)
    every = _models(study, selection, options)
    models = [model for model in every if model.has_enough]
    lacking = sentences.what_is_needed([each for each in every if not each.has_enough], options.page_size)
    if not models:
        raise Refusal(f"There is not enough data. {lacking}")
    things = "images" if study.kind == Study.Kind.IMAGES else "results"
    return Findings(
        sentences=[sentences.estimate(model, things) for model in models],
        sheets=[
            sheets.totals(models),
            sheets.errors(models, selection),
            sheets.orders(models, selection),
            sheets.pages(models),
            sheets.queries(models, selection, _address(selection, options)),
        ],
        charts=[
            *_chosen_query(models, selection, options.query),
            Chart("expected", "Observed and expected", partial(charts.over_queries, models, "expected")),
            Chart(
                "paper", "Observed and most probable", partial(charts.over_queries, models, "most_probable")
            ),
        ],
        caveats=[
            *([f"Not every engine has enough data. {lacking}"] if len(models) < len(every) else []),
            *sentences.cautions(models),
            *caveats(selection, []),
        ],
    )


def _models(study: Study, selection: Selection, options: Options) -> list[EngineModel]:
    labels = selection.labels
    paging = Paging.of(
        labels.lists,
        pages=options.pages,
        page_size=options.page_size,
        finished=study.finished,
        listed_only=options.listed_only,
    )
    chosen = (selection.chosen & ~labels.excluded)[labels.list_query]
    own = [np.flatnonzero(chosen & (labels.list_engine == at)) for at in range(len(labels.engines))]
    return [
        EngineModel(engine, paging, lists, labels.list_query[lists])
        for engine, lists in zip(labels.engines, own, strict=True)
    ]


def _chosen_query(models: list[EngineModel], selection: Selection, number: int | None) -> list[Chart]:
    return [
        Chart("query", f"Observed and forecast: {query.text}", partial(charts.one_query, models, index))
        for index, query in enumerate(selection.labels.queries if number else [])
        if query.id == number and any(index in model.queries for model in models)
    ]


def _address(selection: Selection, options: Options) -> dict[str, Any]:
    facets = {f"f.{name}": value or NONE for name, value in selection.facets.items()}
    return options.model_dump(exclude_defaults=True, exclude={"where"}) | facets
