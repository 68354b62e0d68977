"""Which picture a caption file means by a name."""

import posixpath
import re
from collections import defaultdict

from engines.refusal import Refusal
from judging.collections.files import Files
from judging.files.zips import normal_path

FOLDERS = 4  # how much of a path's end is compared
ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def _endings(path: str) -> list[str]:
    """The longest first."""
    parts = path.split("/")[-FOLDERS:]
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Finder:
    def __init__(self, files: Files) -> None:
        self.paths = files.sizes
        # By the folder that a search starts from, too: the captions in train/ are not about val/.
        self.by_ending: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.folders_with_pictures = set()
        for path in files.pictures():
            parts = path.split("/")[:-1]
            folders = ["/".join(parts[:depth]) for depth in range(min(len(parts), FOLDERS) + 1)]
            self.folders_with_pictures.update(folders)
            endings = _endings(path.casefold())
            for ending in {*endings, posixpath.splitext(endings[-1])[0]}:
                for folder in folders:
                    self.by_ending[folder, ending].append(path)

    def find(self, name: str, caption_file: str) -> str | None:
        """The path as written, or else the one picture whose path ends that way, in any case."""
        name, folder = normal_path(name), posixpath.dirname(caption_file)
        for written in _endings(name) if ABSOLUTE.match(name) else [name]:
            for path in (posixpath.normpath(posixpath.join(folder, written)), written):
                if path in self.paths:
                    return path
        within = folder if folder in self.folders_with_pictures else ""
        paths = self.by_ending.get((within, name.casefold()), [])
        if len(paths) > 1:
            raise Refusal(f"“{name}” could be {paths[0]} or {paths[1]}. Give its whole path.")
        return paths[0] if paths else None
