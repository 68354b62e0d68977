"""A sample study made from the user's own photos: a folder with one subfolder per class."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from random import Random

from PIL import Image
from pillow_heif import register_heif_opener

from engines.refusal import Refusal
from evalsite.demo.sample import Sample, SampleQuery
from evalsite.demo.simulated_engines import DEPTH, ENGINES, SimulatedEngines, shrunk_jpeg

_EXTENSIONS = {".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".heic"}
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
_PRECISION = dict(zip(ENGINES, (0.84, 0.72, 0.6), strict=True))

# The whole sample is held in memory, so many classes get shorter lists and large photos are shrunk.
_RESULTS_PER_ENGINE = 1500
_SHORTEST_LIST = 10
_LARGEST_FILE = 500_000
_SHRUNK_SIDE = 1280

_GUIDELINES = """\
A picture is relevant if it shows what the query names, even in part or among other things.

Judge a repeated picture like any other. The engines are invented: they return pictures from the query's \
own folder, mixed with some from the other folders."""


@dataclass(frozen=True)
class _Photo:
    path: Path

    def __call__(self) -> bytes | None:
        try:
            content = self.path.read_bytes()
            with Image.open(io.BytesIO(content)) as image:
                side = max(image.size)
                if len(content) > _LARGEST_FILE and side > _SHRUNK_SIDE:
                    return shrunk_jpeg(content, share=_SHRUNK_SIDE / side, quality=85)
                image.load()  # A cut-off file opens, and fails only here.
        except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
            return None
        return content


def photo_sample(folder: Path) -> Sample:
    """One query per class, whose own pictures are relevant and whose wrong results are the others'."""
    register_heif_opener()
    classes = _classes(folder)
    if len(classes) < 2:
        found = f"only “{next(iter(classes))}”" if classes else "none"
        raise Refusal(
            f"{folder} needs at least two subfolders with pictures, one for each class, but it has {found}."
        )
    depth = max(_SHORTEST_LIST, min(DEPTH, _RESULTS_PER_ENGINE // len(classes)))
    engines = SimulatedEngines(depth)
    queries = []
    for text, photos in classes.items():
        rng = Random(text)
        others = [other for other in classes if other != text]
        # The first photos of a class are those its own query uses, so few more files are read.
        leading = [classes[other][: 2 * depth] for other in rng.sample(others, min(len(others), depth))]
        wrong = [photo for row in zip_longest(*leading) for photo in row if photo]
        difficulty = rng.uniform(-0.1, 0.1)
        precision = {
            name: usual - difficulty + rng.uniform(-0.05, 0.05) for name, usual in _PRECISION.items()
        }
        relevant, lists = engines.search(text, right=photos, wrong=wrong, precision=precision)
        queries.append(SampleQuery(text, f"Any picture that shows “{text}”.", "", "", relevant, lists))
    return Sample(f"Sample study: {_words(folder.resolve())}", _GUIDELINES, queries, engines.pictures)


def _classes(folder: Path) -> dict[str, list[_Photo]]:
    """Each class's photos in a fixed random order, starting with one that can be read."""
    if not folder.is_dir():
        raise Refusal(f"There is no folder at {folder}.")
    try:
        class_folders = _class_folders(folder)
    except OSError as error:
        raise Refusal(f"{error.filename} cannot be read: {error.strerror}.") from error
    paths: dict[str, list[Path]] = {}
    for class_folder in class_folders:
        paths.setdefault(_words(class_folder), []).extend(_picture_paths(class_folder))
    classes = {}
    for text, found in sorted(paths.items()):
        found.sort()
        Random(text).shuffle(found)
        photos = [_Photo(path) for path in found]
        first_readable = next((i for i, photo in enumerate(photos) if photo()), None)
        if first_readable is not None:
            classes[text] = photos[first_readable:]
    return classes


def _class_folders(folder: Path) -> list[Path]:
    subfolders = _subfolders(folder)
    # Data sets often come inside one wrapping folder, or split into train and test with the classes in each.
    if len(subfolders) == 1:
        subfolders = _subfolders(subfolders[0]) or subfolders
    if all(subfolder.name.lower() in _SPLITS for subfolder in subfolders):
        return [inner for split in subfolders for inner in _subfolders(split)] or subfolders
    return subfolders


def _subfolders(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not _is_hidden(path.name) and path.is_dir()]


def _picture_paths(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
        paths = (Path(parent, name) for name in names if not _is_hidden(name))
        yield from (path for path in paths if path.suffix.lower() in _EXTENSIONS)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _words(folder: Path) -> str:
    # A name that is not valid UTF-8 could be neither stored nor shown.
    name = os.fsencode(folder.name).decode(errors="replace")
    return " ".join(name.replace("_", " ").split()) or name
