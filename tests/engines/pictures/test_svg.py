import base64

import pytest

from engines.pictures import NotAPicture, preview, render, svg
from tests.engines.pictures.samples import (
    QUARTERS,
    WHITE,
    difference,
    encoded,
    opened,
    quarter_colours,
    quarters,
    shown,
)

RED_BOX = '<rect width="100%" height="100%" fill="red"/>'


def drawing(content, attributes='viewBox="0 0 120 80"', prologue=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f"{prologue}<svg {spaces} {attributes}>{content}</svg>".encode()


def embedded(data, media_type):
    return (
        f'<image width="120" height="80" href="data:{media_type};base64,{base64.b64encode(data).decode()}"/>'
    )


@pytest.mark.parametrize(
    ("attributes", "declared"),
    [
        ('viewBox="0,0,24,12"', (24, 12)),
        ('width="2in" height="72pt"', (192, 96)),
        ('width="100%" height="50" viewBox="0 0 2 1"', (100, 50)),
        ("", (300, 150)),
        ('width="2e9" height="1e9"', (1_000_000, 500_000)),
    ],
)
def test_a_drawing_of_any_size_fills_the_thumbnail(attributes, declared):
    result = preview(drawing(RED_BOX, attributes))
    thumbnail = opened(result.thumbnail)
    assert (result.format, (result.width, result.height), thumbnail.size) == ("SVG", declared, (320, 160))
    assert difference(thumbnail, (255, 0, 0)) < 2


def test_zooming_draws_at_the_size_asked_for():
    assert opened(render(drawing(RED_BOX), 1500)).size == (1500, 1000)


def test_entities_references_and_backgrounds_work():
    data = drawing(
        '<defs><rect id="a" width="60" height="80" fill="&ink;"/></defs><use x:href="#a"/>',
        'viewBox="0 0 120 80" style="background: blue"',
        '<?xml version="1.0"?><!-- made by hand --><!DOCTYPE svg [<!ENTITY ink "red">]>',
    )
    assert difference(quarter_colours(shown(data)), [(255, 0, 0), (0, 0, 255)] * 2) < 2


def test_an_embedded_picture_is_drawn():
    data = drawing(embedded(encoded(quarters(), "PNG"), "image/png"))
    assert difference(quarter_colours(shown(data)), QUARTERS) < 4


@pytest.mark.parametrize(
    "content",
    [
        '<image width="120" height="80" href="{path}"/>',
        '<image width="120" height="80" x:href="{path.name}"/>',
        '<image width="120" height="80" href="#/../{path.name}"/>',
        '<filter id="f"><feImage href="{path}"/></filter><rect width="120" height="80" filter="url(#f)"/>',
    ],
)
@pytest.mark.parametrize("nested", [False, True])
def test_local_files_are_not_read(content, nested, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "#").mkdir()
    quarters().save(tmp_path / "private.png")
    data = drawing(content.format(path=tmp_path / "private.png"))
    assert difference(shown(drawing(embedded(data, "image/svg+xml")) if nested else data), WHITE) == 0


def test_external_entities_are_not_read(tmp_path):
    (tmp_path / "private").write_text(RED_BOX)
    prologue = f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(NotAPicture):
        preview(drawing("&a;", prologue=prologue))


def runaway_entities():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return drawing("<text>&e10;</text>", prologue=f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>')


@pytest.mark.parametrize(
    "data",
    [drawing(RED_BOX)[:-9], runaway_entities(), drawing("<g>" * 50_000 + "</g>" * 50_000)],
    ids=["cut short", "entities", "nesting"],
)
def test_what_cannot_be_drawn_is_refused(data):
    with pytest.raises(NotAPicture, match="damaged or too complex"):
        preview(data)


def test_a_slow_drawing_is_given_up(monkeypatch):
    monkeypatch.setattr(svg, "MAX_SECONDS", 0.3)
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="20"/></filter>'
    with pytest.raises(NotAPicture, match="too long"):
        preview(drawing(noise + '<rect width="120" height="80" filter="url(#f)"/>' * 1000))
