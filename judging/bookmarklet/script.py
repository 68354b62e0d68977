"""The bookmarklet as one javascript: URL. It loads nothing, since a search page's policy may forbid that."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from django.contrib.staticfiles import finders

from judging.models import Study

IMPORT = re.compile(r'import .* from "\./(.+)";')
UNESCAPED = "!$&'()*+,/:;=?@[]{}|^"


def _lines(name: str, joined: set[str]) -> list[str]:
    """Of a module, after those of its imports."""
    if name in joined:
        return []
    joined.add(name)
    lines = []
    for line in map(
        str.strip, Path(str(finders.find(f"bookmarklet/{name}"))).read_text("utf-8").splitlines()
    ):
        if imported := IMPORT.fullmatch(line):
            lines += _lines(imported[1], joined)
        elif line and not line.startswith("//"):
            lines.append(line.removeprefix("export "))
    return lines


@cache
def _source() -> str:
    return "\n".join(_lines("main.js", set()))


def bookmarklet_url(study: Study, receiver: str) -> str:
    """It holds no token: what it sends is stored only when the researcher confirms it."""
    about = json.dumps({"receiver": receiver, "kind": study.kind, "depth": study.depth})
    return "javascript:" + quote(f'void (() => {{"use strict";\n{_source()}\nmain({about});}})()', UNESCAPED)
