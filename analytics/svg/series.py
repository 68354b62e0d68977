"""A figure's traces, with every mark's place worked out in the units of the axes."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from analytics.charts import Figure

Point = tuple[float, float]
Span = tuple[Point, Point]


class Undrawable(Exception):
    pass


@dataclass
class Series:
    trace: dict[str, Any]
    points: list[Point | None]  # None where a value is missing
    boxes: list[Span] = field(default_factory=list)  # opposite corners
    whiskers: list[Span] = field(default_factory=list)

    @property
    def reach(self) -> list[Point]:
        return [*filter(None, self.points), *(end for span in self.boxes + self.whiskers for end in span)]


def _points(trace: dict[str, Any]) -> list[Point | None]:
    ys = trace["y"]
    xs = trace.get("x") or [trace.get("x0", 0) + trace.get("dx", 1) * index for index in range(len(ys))]
    if trace.get("type", "scatter") not in ("bar", "scatter") or any(isinstance(v, str) for v in (*xs, *ys)):
        raise Undrawable
    return [None if x is None or y is None else (x, y) for x, y in zip(xs, ys, strict=True)]


def _place_bars(bars: list[Series], layout: dict[str, Any]) -> None:
    mode = layout.get("barmode", "group")
    slots = [
        each.trace.get("offsetgroup", number) if mode == "group" else 0 for number, each in enumerate(bars)
    ]
    order, room = list(dict.fromkeys(slots)), 1 - layout.get("bargap", 0.2)
    stacked: dict[float, float] = defaultdict(float)
    for series, slot in zip(bars, slots, strict=True):
        trace, share = series.trace, room / len(order)
        turn = -1 if trace.get("orientation") == "h" else 1
        half = trace.get("width", share * (1 - layout.get("bargroupgap", 0))) / 2
        for index, point in enumerate(series.points):
            if point is None:
                continue
            place, length = point[::turn]
            base = trace["base"][index] if "base" in trace else stacked[place]
            stacked[place] += length * (mode == "stack")
            middle = place - room / 2 + share * (order.index(slot) + 0.5)
            start, end, top = (middle - half, base), (middle + half, base + length), (middle, base + length)
            if turn < 0:
                start, end, top = start[::-1], end[::-1], top[::-1]
            series.boxes.append((start, end))
            series.points[index] = top


def _whiskers(series: Series) -> list[Span]:
    spans = []
    for key, (across, up) in (("error_x", (1, 0)), ("error_y", (0, 1))):
        if error := series.trace.get(key):
            reaches = zip(series.points, error.get("arrayminus", error["array"]), error["array"], strict=True)
            for point, less, more in reaches:
                if point and less is not None and more is not None:
                    x, y = point
                    spans.append(((x - less * across, y - less * up), (x + more * across, y + more * up)))
    return spans


def series_of(figure: Figure) -> list[Series]:
    found = [Series(trace, _points(trace)) for trace in figure["data"]]
    _place_bars([each for each in found if each.trace.get("type") == "bar"], figure["layout"])
    for each in found:
        each.whiskers = _whiskers(each)
    return found
