"""Any number of distinct photos, cut from a few hundred real ones."""

import io
import itertools
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

SHAPES = (4 / 3, 4 / 3, 3 / 2, 3 / 2, 16 / 9, 1, 3 / 4, 2 / 3)
QUALITY = 90


@dataclass(frozen=True)
class Photos:
    """JPEG files laid end to end in one file."""

    path: Path
    spans: list[tuple[int, int]]


def cached_photos(data: Path, cache: Path, *, count: int, size: int) -> Photos:
    pack, index = (cache / f"photos-{count}-of-{size}.{suffix}" for suffix in ("bin", "lengths"))
    if not (index.exists() and pack.exists()):
        print(f"Making {count:,} photos of {size:,} px", file=sys.stderr)
        sources = _sources(data)
        with pack.open("wb") as file:
            lengths = [file.write(_variant(sources[n % len(sources)], n, size)) for n in range(count)]
        # Last, so that an interrupted pack is made again.
        index.write_text(" ".join(map(str, lengths)))
    ends = itertools.accumulate(map(int, index.read_text().split()), initial=0)
    return Photos(pack, list(itertools.pairwise(ends)))


def _sources(data: Path) -> list[Path]:
    sources = sorted(path for name in ("coco", "flowers") for path in (data / "photos" / name).rglob("*.jpg"))
    if not sources:
        sys.exit(f"There are no photos in {data / 'photos'}: check EVALSITE_TEST_DATA")
    random.Random(0).shuffle(sources)
    return sources


def _variant(source: Path, seed: int, size: int) -> bytes:
    chance = random.Random(seed)
    with Image.open(source) as opened:
        photo = opened.convert("RGB")
    if chance.random() < 0.5:
        photo = ImageOps.mirror(photo)
    shape = chance.choice(SHAPES)
    width = min(photo.width, photo.height * shape) * chance.uniform(0.6, 0.95)
    height = width / shape
    left, top = chance.uniform(0, photo.width - width), chance.uniform(0, photo.height - height)
    scale = size / max(width, height)
    target = round(width * scale), round(height * scale)
    file = io.BytesIO()
    variant = photo.resize(target, Image.Resampling.BICUBIC, (left, top, left + width, top + height))
    variant.save(file, "JPEG", quality=QUALITY)
    return file.getvalue()
