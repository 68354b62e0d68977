"""Kappa for each two judges. A crowd is shown a block at a time, the busiest judges first."""

from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest

from analytics.agreement.pairs import JudgePairs, Pair

BLOCK = 15
FEW_ITEMS = 20  # a kappa of fewer is mostly noise
SHADES = [0, 0.2, 0.4, 0.6, 0.8]  # where each begins


def _cell(pair: Pair) -> dict[str, Any]:
    kappa, items = pair.weighted_kappa, pair.items
    if kappa is None or items < FEW_ITEMS:
        return {"pair": pair, "items": items, "shade": "few"}
    return {"pair": pair, "items": items, "shade": f"shade-{np.searchsorted(SHADES, kappa, side='right')}"}


def heat_map(request: HttpRequest, pairs: JudgePairs) -> dict[str, Any]:
    judges = pairs.judges
    if len(judges) > BLOCK:
        judges = [judges[index] for index in np.argsort(-pairs.shared, kind="stable")]
    blocks = Paginator(judges, BLOCK)
    rows, columns = (blocks.get_page(request.GET.get(side)) for side in ("rows", "columns"))
    return {
        "rows": rows,
        "columns": columns,
        "lines": [(a, [None if a == b else _cell(pairs.between(a, b)) for b in columns]) for a in rows],
        "few_items": FEW_ITEMS,
        "least": pairs.least_agreeing(10, sharing=FEW_ITEMS) if len(judges) > BLOCK else [],
    }
