"""An axis: its range, its ticks, and where a value falls on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analytics.svg.markup import words

MOST_TICKS = 7


@dataclass
class Axis:
    low: float
    high: float
    ticks: list[tuple[float, str]]
    title: str
    grid: bool
    zero_line: bool
    start: float = 0  # in pixels
    end: float = 1

    @classmethod
    def of(cls, layout: dict[str, Any], values: Sequence[float]) -> "Axis":
        low, high = layout.get("range") or _range(layout, values)
        if "tickvals" in layout:
            labels = layout.get("ticktext", layout["tickvals"])
            ticks = list(zip(layout["tickvals"], map(words, labels), strict=True))
        else:
            whole = "range" not in layout and all(value % 1 == 0 for value in values)
            ticks = _ticks(min(low, high), max(low, high), layout, least=1 if whole else 0)
        if layout.get("autorange") == "reversed":
            low, high = high, low
        return cls(
            low,
            high,
            ticks if layout.get("showticklabels", True) else [],
            words(layout.get("title", {}).get("text", "")),
            layout.get("showgrid", True),
            layout.get("zeroline", True) and min(low, high) <= 0 <= max(low, high),
        )

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def _range(layout: dict[str, Any], values: Sequence[float]) -> tuple[float, float]:
    values = [*values, *layout.get("tickvals", ()), *[0] * (layout.get("rangemode") == "tozero")] or [0]
    low, high = min(values), max(values)
    margin = 0.04 * (high - low) or 1
    return low - margin * (low != 0 or "tickvals" in layout or low == high), high + margin


def _ticks(low: float, high: float, layout: dict[str, Any], *, least: float) -> list[tuple[float, str]]:
    rough = max((high - low) / MOST_TICKS, least)
    unit = 10 ** math.floor(math.log10(rough))
    step = layout.get("dtick") or next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    scale, sign = (100, "%") if layout.get("tickformat", "").endswith("%") else (1, "")
    values = [step * n for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return [(value, f"{value * scale:,.10g}{sign}".replace("-", "−")) for value in values]
