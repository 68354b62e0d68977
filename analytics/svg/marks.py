"""The bars, lines and points of one trace."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any
from zlib import crc32

from analytics.svg.markup import tag
from analytics.svg.series import Point, Span

INK = "var(--ink)"
DASHES = {"dash": "8 5", "dot": "2 4", "dashdot": "8 4 2 4", "longdash": "14 6"}
SHAPES = {
    "circle": "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "square": "m-4-4h8v8h-8z",
    "diamond": "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
    "triangle-up": "m0-5.5l5 9h-10z",
    "cross": "m-1.5-5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
}
HATCHES = {
    "/": "M0 6L6 0M-1 1L1-1M5 7L7 5",
    "\\": "M0 0L6 6M-1 5L1 7M5-1L7 1",
    "x": "M0 6L6 0M0 0L6 6",
    "+": "M0 3h6M3 0v6",
    "-": "M0 3h6",
    "|": "M3 0v6",
    ".": "M2.5 2.5h1v1h-1z",
}
Trace = dict[str, Any]


def _path(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def bars(trace: Trace, boxes: Sequence[Span]) -> Iterator[str]:
    marker = trace.get("marker", {})
    fill, pattern = marker.get("color", INK), marker.get("pattern", {})
    if shape := pattern.get("shape"):
        over = pattern.get("fillmode") == "overlay"
        tile = tag("rect", width=6, height=6, fill=fill if over else "var(--surface)")
        tile += tag("path", d=HATCHES.get(shape, HATCHES["/"]), stroke=INK if over else fill)
        name = f"hatch-{crc32(tile.encode())}"
        yield tag("pattern", tile, id=name, width=6, height=6, patternUnits="userSpaceOnUse")
        fill = f"url(#{name})"
    for (x1, y1), (x2, y2) in boxes:
        yield tag("rect", x=min(x1, x2), y=min(y1, y2), width=abs(x2 - x1), height=abs(y2 - y1), fill=fill)


def whiskers(spans: Sequence[Span]) -> Iterator[str]:
    for span in spans:
        upright = span[0][0] == span[1][0]
        caps = (f"M{x - 3:.1f} {y:.1f}h6" if upright else f"M{x:.1f} {y - 3:.1f}v6" for x, y in span)
        yield tag("path", d=_path(span) + "".join(caps), stroke=INK)


def band(trace: Trace, points: Sequence[Point | None], below: Sequence[Point | None]) -> str:
    outline = [*filter(None, points), *filter(None, reversed(below))]
    return tag("path", d=_path(outline), fill=trace.get("fillcolor", "var(--line)")) if outline else ""


def scatter(trace: Trace, points: Sequence[Point | None]) -> Iterator[str]:
    mode, look, marker = trace.get("mode", "lines+markers"), trace.get("line", {}), trace.get("marker", {})
    colour = look.get("color", INK)
    if "lines" in mode and look.get("width", 2):
        runs = (list(filter(None, run)) for known, run in groupby(points, bool) if known)
        dashes = DASHES.get(look.get("dash", ""))
        path = "".join(map(_path, runs))
        yield tag("path", d=path, fill="none", stroke=colour, stroke_width=2, stroke_dasharray=dashes)
    if "markers" in mode:
        for index, point in enumerate(points):
            if point:
                symbol, own = (
                    given if isinstance(given, str) else given[index]
                    for given in (marker.get("symbol", "circle"), marker.get("color", colour))
                )
                shape = _path([point]) + SHAPES.get(symbol.removesuffix("-open"), SHAPES["circle"])
                yield tag("path", d=shape, stroke=own, fill="var(--surface)" if "-open" in symbol else own)
