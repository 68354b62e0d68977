"""Made-up search engines that rank pictures whose relevance is already known."""

import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from random import Random

from PIL import Image, ImageOps

ENGINES = ("Arvo", "Brisa", "Corin")
DEPTH = 30

# How many of every 30 results repeat a higher one, on average.
_REPEATS = dict(zip(ENGINES, (1, 3.5, 2), strict=True))
_ALTERED_SHARE_OF_REPEATS = 0.3
# How far an engine strays from the order of prominence; the less, the more the engines overlap.
_STRAYING = 0.75

# Makes a picture's file when an engine first returns it; None if it cannot be made.
Source = Callable[[], bytes | None]


def shrunk_jpeg(content: bytes, *, share: float, quality: int) -> bytes:
    """The picture at `share` of its width and height, upright and on white."""
    with Image.open(io.BytesIO(content)) as image:
        side = max(1, round(max(image.size) * share))
        image.thumbnail((side, side))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    flattened = Image.new("RGB", upright.size, "white")
    flattened.paste(upright, mask=upright)
    file = io.BytesIO()
    flattened.save(file, "JPEG", quality=quality)
    return file.getvalue()


class SimulatedEngines:
    """Answers queries, the same way on every run, and collects in `pictures` the files it has returned."""

    def __init__(self, depth: int = DEPTH) -> None:
        self.pictures: dict[str, bytes] = {}
        self._depth = depth
        self._names: dict[Source, str | None] = {}
        self._contents: set[bytes] = set()

    def search(
        self, text: str, *, right: Sequence[Source], wrong: Sequence[Source], precision: Mapping[str, float]
    ) -> tuple[frozenset[str], dict[str, list[str]]]:
        """The relevant file names, and each engine's ranked list at about its `precision`.

        `right` and `wrong` start with their most prominent pictures, which most engines will return.
        """
        lists = {}
        relevant: set[str] = set()
        for engine, share in precision.items():
            ranking = self._rank(Random(f"{engine} {text}"), right, wrong, share, _REPEATS[engine])
            lists[engine] = list(ranking)
            relevant.update(name for name, is_right in ranking.items() if is_right)
        return frozenset(relevant), lists

    def _rank(
        self, rng: Random, right: Sequence[Source], wrong: Sequence[Source], precision: float, repeats: float
    ) -> dict[str, bool]:
        by_luck = sorted(range(self._depth), key=lambda rank: rank / self._depth + rng.gauss(0, 0.6))
        right_ranks = set(by_luck[: round(precision * self._depth)])
        unused = {True: list(right), False: list(wrong)}
        needed = {True: len(right_ranks), False: self._depth - len(right_ranks)}
        ranking: dict[str, bool] = {}
        originals: dict[bool, list[str]] = {True: [], False: []}
        for rank in range(self._depth):
            wanted = rank in right_ranks
            if originals[wanted] and rng.random() < repeats / DEPTH:
                ranking[self._copy(rng.choice(originals[wanted]), rng)] = wanted
                continue
            for is_right in (wanted, not wanted):
                if name := self._take(unused[is_right], rng, reach=1 + _STRAYING * needed[is_right]):
                    ranking[name] = is_right
                    originals[is_right].append(name)
                    break
        return ranking

    def _take(self, unused: list[Source], rng: Random, *, reach: float) -> str | None:
        while unused:
            source = unused.pop(int(rng.expovariate(1 / reach)) % len(unused))
            if source not in self._names:
                self._names[source] = self._store_original(source())
            if name := self._names[source]:
                return name
        return None

    def _store_original(self, content: bytes | None) -> str | None:
        # The same bytes from two sources could be both right and wrong for one query.
        if content is None or content in self._contents:
            return None
        self._contents.add(content)
        return self._store(content)

    def _copy(self, name: str, rng: Random) -> str:
        content = self.pictures[name]
        if rng.random() < _ALTERED_SHARE_OF_REPEATS:
            content = shrunk_jpeg(content, share=rng.uniform(0.65, 0.82), quality=rng.randint(70, 82))
        return self._store(content)

    def _store(self, content: bytes) -> str:
        with Image.open(io.BytesIO(content)) as image:
            extension = "jpg" if image.format in ("JPEG", "MPO") else str(image.format).lower()
        # Scrambled, so that a name tells neither relevance nor rank.
        name = f"{hashlib.sha256(str(len(self.pictures)).encode()).hexdigest()[:12]}.{extension}"
        self.pictures[name] = content
        return name
