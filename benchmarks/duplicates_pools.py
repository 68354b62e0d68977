"""The benchmark's pools of files, each with the right answer."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

from benchmarks import duplicates_pictures as sets
from benchmarks.duplicates_copies import EDITS, FILTERS, encoded, random_copy
from engines.duplicates import Comparer, Picture
from engines.pictures import preview

COPIES = 3


@dataclass
class Pool:
    """What one query might return. Pictures of one family are copies of the first, its original."""

    kind: str
    families: list[list[Picture]] = field(default_factory=list)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, data: bytes) -> Picture:
        seen, sha256 = preview(data), hashlib.sha256(data).hexdigest()
        self.thumbnails[sha256], self.files[sha256] = seen.thumbnail, data
        return Picture(sha256, seen.width, seen.height, seen.dhash, seen.fingerprint)

    def comparer(self) -> Comparer:
        return Comparer(self.thumbnails.__getitem__, self.files.__getitem__)


def pools(data: Path, *, held_out: bool, seed: int = 0) -> Iterator[Pool]:
    """The two parts share no real picture, and only the held-out one is brightened by luma or exposure."""
    rng = Random(f"{held_out} {seed}")
    methods = ["gain", "offset", "gamma", "value", *(["luma", "exposure"] if held_out else [])]
    # Multiplying is what most programs mean by brightness.
    methods += ["gain"] * len(methods)

    def part(pattern: str, count: int) -> list[Path]:
        paths = sorted(data.glob(pattern))[held_out::2]
        return rng.sample(paths, min(count, len(paths)))

    def pool(kind: str, originals: Iterable[Image.Image], copies: int = COPIES, **how: Any) -> Pool:
        made = Pool(kind)
        for image in originals:
            options: dict[str, Any] = {"brighteners": methods, "filters": FILTERS} | how
            files = [encoded(image), *(random_copy(image, rng, **options) for _ in range(copies))]
            made.families.append([made.add(file) for file in dict.fromkeys(files)])
        return made

    flowers, scenes = "photos/flowers/*/*.jpg", "photos/coco/open/*.jpg"
    yield pool("Photos", sets.from_files(part(flowers, 90) + part(scenes, 30)))
    yield pool("Real covers", sets.from_files(part("photos/text/covers/*", 6)), 8)
    yield pool("Real logos", sets.from_files(part("photos/text/logos/*", 37)))
    yield pool("Drawn covers in colourways", sets.drawn_covers(rng))
    yield pool("Drawn logos", sets.drawn_logos(rng))
    for art in sets.from_files(part(flowers, 4)):
        yield pool("Covers one word apart", sets.one_word_apart(art, rng))
    for _ in range(3):
        yield pool("One shape in colours", sets.one_shape_in_colours(rng))
    yield pool("Logos apart in transparency", sets.transparency_apart(rng))
    yield pool("Plain colours, not brightened", sets.plain_colours(rng), brighteners=["none"])
    real_skies = sets.from_files(sorted(data.glob("dups/pdq/labelme-subset/q000*")))
    yield pool("Skies", [*sets.skies(rng), *real_skies])
    for image in sets.from_files(part(flowers, 10) + part(scenes, 4)):
        yield pool("Photos and their edits", [image, *(edit(image) for edit in EDITS.values())], 1)
    for art in sets.from_files(part(flowers, 4)):
        yield pool("Hard: one character", sets.one_character_apart(art, rng))
        yield pool("Hard: small print", sets.small_print_apart(art, rng))
        yield pool("Hard: near colours", sets.one_shape_in_near_colours(rng))
    # Brightened, a plain colour is another plain colour.
    yield pool("Hard: plain colours, brightened", sets.plain_colours(rng))
    photos = sets.from_files(part(flowers, 30) + part(scenes, 10))
    yield pool("Hard: nearest-neighbour copies", photos, filters=[Image.Resampling.NEAREST])
