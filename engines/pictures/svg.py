"""Draws an SVG in a child process. A few lines of SVG can ask for any amount of time or memory."""

import io
import subprocess
import sys
import threading
from pathlib import Path

from PIL import Image

from engines.pictures.errors import NotAPicture

CHILD = Path(__file__).with_name("svg_child.py")
MAX_SECONDS = 15

_children = threading.Semaphore(2)


def draw(data: bytes, size: int) -> tuple[Image.Image, tuple[int, int]]:
    """The drawing as RGBA with `size` pixels on its long side, and the size that the file declares."""
    try:
        with _children:
            child = subprocess.run(
                [sys.executable, "-P", CHILD, str(size)], input=data, capture_output=True, timeout=MAX_SECONDS
            )
    except subprocess.TimeoutExpired:
        raise NotAPicture("The SVG file takes too long to draw") from None
    if child.returncode:
        raise NotAPicture("The SVG file is damaged or too complex to draw")
    declared, _, png = child.stdout.partition(b"\n")
    width, height = map(int, declared.split())
    return Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA"), (width, height)
