import html
import re
from typing import Any

LETTER = 6.4  # the width of an average one, in pixels


def _written(value: Any) -> str:
    return f"{value:.1f}" if isinstance(value, float) else html.escape(str(value))


def tag(name: str, inner: str = "", **attributes: Any) -> str:
    written = "".join(
        f' {key.replace("_", "-")}="{_written(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def words(label: Any) -> str:
    """A figure's labels are Plotly's HTML."""
    return html.unescape(re.sub(r"<[^>]*>", "", str(label).replace("<br>", ", ")))


def text(content: str, x: float, y: float, anchor: str = "middle", **more: Any) -> str:
    return tag("text", html.escape(content), x=float(x), y=float(y), text_anchor=anchor, **more)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str) -> str:
    return tag("path", d=f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}", stroke=stroke)
