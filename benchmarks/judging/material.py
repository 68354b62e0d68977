"""The queries, photos and simulated grades, which are the same for every contender."""

import itertools
import random
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fetch_photos import Photos
from engines.pictures import preview

GRID_SIZE = 100
PHOTO_COUNT = 3000
PHOTO_SIZE = 640


@dataclass(frozen=True)
class Plan:
    """A study in which every judge grades every query, as one grid."""

    queries: int
    judges: int
    photos: int

    def photos_of(self, query: int) -> list[int]:
        """Neighbours are cut from different originals, so no grid shrinks by holding duplicates."""
        return [(query * GRID_SIZE + position) % self.photos for position in range(GRID_SIZE)]


def query_text(query: int) -> str:
    return f"query {query + 1}"


def simulated_grades(grid: str) -> list[int]:
    """The share of relevant pictures varies, so that one grid's save cannot pass for another's."""
    chance = random.Random(grid)
    relevant = chance.randint(10, 60)
    return chance.sample([1, 0], GRID_SIZE, counts=[relevant, GRID_SIZE - relevant])


def thumbnails(photos: Photos, folder: Path) -> Photos:
    """The very files that Evalsite shows in its grid."""
    originals, pack = photos.path.read_bytes(), folder / "thumbnails.bin"
    with pack.open("wb") as file:
        lengths = [file.write(preview(originals[start:end]).thumbnail) for start, end in photos.spans]
    return Photos(pack, list(itertools.pairwise(itertools.accumulate(lengths, initial=0))))
