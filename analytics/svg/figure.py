"""A whole chart: legend, axes and marks."""

from collections.abc import Iterator, Sequence

from analytics.charts import Figure
from analytics.svg import marks
from analytics.svg.axes import Axis
from analytics.svg.markup import LETTER, line, tag, text, words
from analytics.svg.series import Point, Series, Span, series_of

WIDTH, PLOT_HEIGHT, ROW = 680, 190, 18
LONGEST_NAME = 60


def svg_of(figure: Figure, title: str) -> str:
    """Colours stay as `var(--name)`. Raises Undrawable for other marks than bars, lines and points."""
    series, layout = series_of(figure), figure["layout"]
    reach = [point for each in series for point in each.reach]
    x, y = (
        Axis.of(layout.get(name, {}), [point[side] for point in reach])
        for side, name in enumerate(("xaxis", "yaxis"))
    )
    legend, top = _legend(series if layout.get("showlegend", True) else [])
    named_rows = "tickvals" in layout.get("yaxis", {})
    y.end, y.start = top, top + (max(70, 24 * len(y.ticks)) if named_rows else PLOT_HEIGHT)
    x.start, x.end = min(_widest(y), WIDTH / 2) + 14 + ROW * bool(y.title), WIDTH - 16
    slanted = _widest(x) * len(x.ticks) > x.end - x.start
    if slanted:
        x.start = max(x.start, 0.8 * _widest(x))
    bottom = y.start + ROW + (0.6 * _widest(x) if slanted else 4) + ROW * bool(x.title)
    parts = [*legend, *_axes(x, y, slanted, bottom), *_marks(series, x, y)]
    return tag("svg", "".join(parts), viewBox=f"0 0 {WIDTH} {bottom + 6:.0f}", role="img", aria_label=title)


def _widest(axis: Axis) -> float:
    return LETTER * max((len(label) for _, label in axis.ticks), default=0)


def _legend(series: Sequence[Series]) -> tuple[list[str], float]:
    """Its marks, and where it ends."""
    parts: list[str] = []
    left, middle = 0.0, ROW / 2
    for each in series:
        trace = each.trace
        if not trace.get("showlegend", True) or not (name := words(trace.get("name", ""))[:LONGEST_NAME]):
            continue
        width = 46 + LETTER * len(name)
        if left and left + width > WIDTH:
            left, middle = 0.0, middle + ROW
        if trace.get("type") == "bar":
            parts += marks.bars(trace, [((left + 12, middle - 6), (left + 24, middle + 6))])
        else:
            ends = [(left, middle), (left + 24, middle)]
            parts += marks.scatter(trace | {"mode": trace.get("mode", "lines").replace("markers", "")}, ends)
            parts += marks.scatter(trace, [(left + 12, middle)] if each.points else [])
        parts.append(text(name, left + 29, middle + 4, "start"))
        left += width
    return parts, middle + ROW


def _axes(x: Axis, y: Axis, slanted: bool, bottom: float) -> Iterator[str]:
    for value, label in y.ticks:
        yield line(x.start, y(value), x.end, y(value), "var(--line)") * y.grid
        yield text(label, x.start - 7, y(value) + 4, "end")
    for value, label in x.ticks:
        yield line(x(value), y.start, x(value), y.end, "var(--line)") * x.grid
        at = (x(value), y.start + ROW - 2)
        turn = f"rotate(-35 {at[0]:.1f} {at[1]:.1f})" if slanted else None
        yield text(label, *at, "end" if slanted else "middle", transform=turn)
    yield line(x.start, y(0), x.end, y(0), "var(--control-line)") * y.zero_line
    yield line(x(0), y.start, x(0), y.end, "var(--control-line)") * x.zero_line
    if x.title:
        yield text(x.title, (x.start + x.end) / 2, bottom)
    if y.title:
        yield text(y.title, -(y.start + y.end) / 2, 12, transform="rotate(-90)")


def _marks(series: Sequence[Series], x: Axis, y: Axis) -> Iterator[str]:
    def placed(point: Point) -> Point:
        return x(point[0]), y(point[1])

    def spans(given: Sequence[Span]) -> list[Span]:
        return [(placed(start), placed(end)) for start, end in given]

    before: list[Point | None] = []
    for each in series:
        if each.trace.get("type") == "bar":
            yield from marks.bars(each.trace, spans(each.boxes))
            continue
        points = [point and placed(point) for point in each.points]
        if each.trace.get("fill") == "tonexty":
            yield marks.band(each.trace, points, before)
        yield from marks.scatter(each.trace, points)
        before = points
    for each in series:
        yield from marks.whiskers(spans(each.whiskers))
