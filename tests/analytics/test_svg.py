"""Values are read back off the drawing, by its own ticks."""

from xml.etree import ElementTree

import numpy as np
import pytest

from analytics.svg.figure import svg_of
from analytics.svg.series import Undrawable


def drawing(traces, **layout):
    return ElementTree.fromstring(
        svg_of({"data": traces, "layout": {"showlegend": False, **layout}}, "A <chart>")
    )


def reader(svg, side, ticks):
    """From pixels to values. A label of the upright axis sits 4 pixels under its tick."""
    places = {text.text: float(text.get(side)) - 4 * (side == "y") for text in svg.iter("text")}
    slope, offset = np.polyfit([places[label] for label in ticks], list(ticks.values()), 1)
    return lambda pixels: round(slope * float(pixels) + offset, 2) + 0


def test_bars_stand_side_by_side_on_their_bases_with_whiskers():
    whiskers = {"array": [0.1, None], "arrayminus": [0.2, None]}
    bars = {"type": "bar", "x": [0, 1]}
    svg = drawing(
        [
            {**bars, "offsetgroup": "a", "y": [0.5, None], "error_y": whiskers},
            {**bars, "offsetgroup": "a", "y": [0.3, None], "base": [0.5, None]},
            {**bars, "offsetgroup": "b", "y": [0.25, 1]},
        ],
        xaxis={"tickvals": [0, 1], "ticktext": ["&lt;b&gt;", "猫"], "showgrid": False, "zeroline": False},
        yaxis={"range": [0, 1.03], "tickformat": ".0%"},
    )
    value = reader(svg, "y", {"0%": 0, "100%": 1})
    boxes = [
        {name: float(box.get(name)) for name in ("x", "y", "width", "height")} for box in svg.iter("rect")
    ]
    spans = [(value(box["y"] + box["height"]), value(box["y"])) for box in boxes]
    assert spans == [(0, 0.5), (0.5, 0.8), (0, 0.25), (0, 1)]
    assert boxes[0]["x"] == boxes[1]["x"] == pytest.approx(boxes[2]["x"] - boxes[0]["width"], abs=0.2)
    ends = svg[-1].get("d").split("M")[1].split("L")
    assert [value(end.split()[1]) for end in ends] == [0.3, 0.6]
    assert {"<b>", "猫"} <= {text.text for text in svg.iter("text")}


def test_lying_bars_stack():
    bars = [{"type": "bar", "orientation": "h", "x": [length], "y": [0]} for length in (30, 70)]
    svg = drawing(bars, barmode="stack", yaxis={"tickvals": [0], "ticktext": ["one"]})
    value = reader(svg, "x", {"0": 0, "100": 100})
    ends = [
        (value(box.get("x")), value(float(box.get("x")) + float(box.get("width"))))
        for box in svg.iter("rect")
    ]
    assert np.allclose(ends, [(0, 30), (30, 100)], atol=0.1)


def test_a_line_breaks_where_a_value_is_missing():
    svg = drawing([{"type": "scatter", "mode": "lines", "x0": 1, "y": [-2, 0, None, 4, 6]}])
    assert [run.count("L") for run in svg[-1].get("d").split("M")[1:]] == [1, 1]


def test_what_it_cannot_draw_is_not_guessed_at():
    with pytest.raises(Undrawable):
        drawing([{"type": "heatmap", "x": [1], "y": [1]}])
