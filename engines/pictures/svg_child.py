"""Run as a script by `svg.py`: reads an SVG, and writes a line with its declared size and then a PNG.

It imports nothing of Evalsite's, in order to start quickly.
"""

import os
import re
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import resvg_py

MAX_MEMORY = 768 * 2**20
MAX_CPU_SECONDS = 5
MAX_DECLARED_SIDE = 1_000_000
PIXELS_PER_UNIT = {
    "": 1,
    "px": 1,
    "pt": 96 / 72,
    "pc": 16,
    "mm": 96 / 25.4,
    "cm": 96 / 2.54,
    "in": 96,
    "em": 16,
}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def main(size: int) -> None:
    _limit_resources()
    # The parser refuses external entities and runaway expansion, and resvg sees only what it let through.
    root = ElementTree.fromstring(sys.stdin.buffer.read())
    _drop_outside_links(root)
    # resvg knows the property, but not its shorthand.
    root.set("style", re.sub(r"\bbackground\s*:", "background-color:", root.get("style", "")))
    width, height = _declared_size(root)
    _scale(root, width, height, size / max(width, height))
    has_text = root.find(".//{*}text") is not None
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(root, encoding="unicode"),
        resources_dir=os.devnull,  # so that no relative path leads anywhere
        dpi=96,
        skip_system_fonts=not has_text,
        serif_family=_installed_font("Times New Roman,serif") if has_text else None,
        sans_serif_family=_installed_font("Arial,sans-serif") if has_text else None,
    )
    shrink = min(1, MAX_DECLARED_SIDE / max(width, height))
    sys.stdout.buffer.write(b"%d %d\n%b" % (_pixels(width * shrink), _pixels(height * shrink), png))


def _limit_resources() -> None:
    # Where the system has no such limits, the parent's deadline still holds.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


def _drop_outside_links(root: ElementTree.Element) -> None:
    """resvg would read any other link as the path of a local file."""
    for element in root.iter():
        for name, target in list(element.items()):
            if name.endswith("href") and not target.lstrip().startswith(("#", "data:")):
                del element.attrib[name]


def _installed_font(families: str) -> str | None:
    """resvg leaves text out if its own choice of font is not installed."""
    try:
        return subprocess.check_output(["fc-match", "--format=%{family[0]}", families], text=True) or None
    except (OSError, subprocess.CalledProcessError):
        return None


def _declared_size(root: ElementTree.Element) -> tuple[float, float]:
    width, height = _length(root.get("width", "")), _length(root.get("height", ""))
    if box := _view_box_size(root):
        width = width or (height * box[0] / box[1] if height else box[0])
        height = height or width * box[1] / box[0]
    return width or 300, height or 150  # a browser's defaults


def _length(text: str) -> float | None:
    found = re.fullmatch(rf"({NUMBER})([a-z]*)", text.strip().lower())
    return max(0, float(found[1]) * PIXELS_PER_UNIT.get(found[2], 0)) if found else None


def _view_box_size(root: ElementTree.Element) -> list[float] | None:
    size = [float(number) for number in re.findall(NUMBER, root.get("viewBox", ""))][2:]
    return size if len(size) == 2 and min(size) > 0 else None


def _scale(root: ElementTree.Element, width: float, height: float, scale: float) -> None:
    if not _view_box_size(root):
        root.set("viewBox", f"0 0 {width} {height}")
    root.set("width", str(_pixels(width * scale)))
    root.set("height", str(_pixels(height * scale)))


def _pixels(length: float) -> int:
    return max(1, round(length))


if __name__ == "__main__":
    main(int(sys.argv[1]))
