"""The content of the demo's sample study: what is searched for, and how well each engine does."""

import io
from dataclasses import dataclass
from random import Random

from evalsite.demo.drawings import covers, logos, plants
from evalsite.demo.simulated_engines import ENGINES, SimulatedEngines


@dataclass(frozen=True)
class SampleQuery:
    """`lists` holds each engine's file names in rank order; `relevant`, those that are truly relevant."""

    text: str
    description: str
    topic: str
    popularity: str
    relevant: frozenset[str]
    lists: dict[str, list[str]]


@dataclass(frozen=True)
class Sample:
    """`pictures` holds the encoded file for every name in the queries' lists."""

    title: str
    guidelines: str
    queries: list[SampleQuery]
    pictures: dict[str, bytes]


Subject = covers.Book | logos.Brand | plants.Plant

_GUIDELINES = """\
A picture is relevant if it shows the very thing that the query names.

Book covers: any edition of that title counts. Another title does not, even by the same author or in the \
same series.

Logos: the brand's logo counts in any colours and on any object. Another brand's does not.

Plants: that kind of plant counts wherever it grows, and however many there are.

Judge a repeated picture like any other. The engines and brands are invented, and the pictures are drawn \
by Evalsite."""

# Precision over the whole list, in the order of ENGINES. No engine wins everywhere: the first reads
# covers best, the second knows logos but fades on rare things, and the third is steady and good at plants.
_PRECISION = {
    ("book covers", "popular"): (0.93, 0.77, 0.70),
    ("book covers", "less popular"): (0.77, 0.43, 0.57),
    ("logos", "popular"): (0.83, 0.93, 0.73),
    ("logos", "less popular"): (0.60, 0.60, 0.57),
    ("plants", "popular"): (0.73, 0.70, 0.87),
    ("plants", "less popular"): (0.47, 0.33, 0.70),
}
# Fewer pictures exist of what is less popular.
_VERSIONS = {"popular": 42, "less popular": 29}
_VERSIONS_AS_DISTRACTOR = 8


@dataclass(frozen=True)
class _Target:
    text: str
    description: str
    subject: Subject
    lookalike: Subject


def _cover(book: covers.Book, lookalike: covers.Book) -> _Target:
    description = f"The cover of any edition of “{book.name}”, not another title by {book.author}."
    return _Target(f"{book.name} by {book.author}", description, book, lookalike)


def _logo(brand: logos.Brand, mark: str, lookalike: logos.Brand) -> _Target:
    description = f"The {brand.name} logo, {mark} with the name, in any colours and on any object."
    return _Target(f"{brand.name} logo", description, brand, lookalike)


def _plant(plant: plants.Plant, looks: str, lookalike: plants.Plant) -> _Target:
    return _Target(plant.name, f"Any {plant.name}, potted or not: {looks}.", plant, lookalike)


_TARGETS = {
    ("book covers", "popular"): (
        _cover(covers.MOBY_DICK, covers.TYPEE),
        _cover(covers.ALICE, covers.LOOKING_GLASS),
        _cover(covers.TREASURE_ISLAND, covers.KIDNAPPED),
    ),
    ("book covers", "less popular"): (
        _cover(covers.MOONSTONE, covers.DEAD_SECRET),
        _cover(covers.EARTH_TO_MOON, covers.FIVE_WEEKS),
        _cover(covers.SEA_WOLF, covers.WHITE_FANG),
    ),
    ("logos", "popular"): (
        _logo(logos.FOXMERE, "a fox’s head", logos.ZAPHOLT),
        _logo(logos.AVELUNE, "a flying bird", logos.TIDEWICK),
        _logo(logos.BUZZWELL, "a bee", logos.FOXMERE),
    ),
    ("logos", "less popular"): (
        _logo(logos.TIDEWICK, "a wave", logos.AVELUNE),
        _logo(logos.OWLQUILL, "an owl", logos.LOTAVIE),
        _logo(logos.PINEQUAY, "three pine trees", logos.TIDEWICK),
    ),
    ("plants", "popular"): (
        _plant(plants.SUNFLOWER, "yellow petals around a large brown centre", plants.DAISY),
        _plant(plants.TULIP, "cup-shaped flowers on smooth stems", plants.LAVENDER),
        _plant(plants.CACTUS, "a thick, ribbed green body with spines and no leaves", plants.SNAKE_PLANT),
    ),
    ("plants", "less popular"): (
        _plant(plants.FERN, "arching, feathery fronds of many small leaflets", plants.MONSTERA),
        _plant(plants.LAVENDER, "thin stems tipped with spikes of tiny purple flowers", plants.TULIP),
        _plant(plants.MONSTERA, "a few large, heart-shaped leaves with deep splits", plants.FERN),
    ),
}


@dataclass(frozen=True)
class _Drawing:
    subject: Subject
    version: int

    def __call__(self) -> bytes:
        file = io.BytesIO()
        # Full colour resolution keeps the edges of coloured lettering clean.
        self.subject.draw(self.version).save(file, "JPEG", quality=88, subsampling=0)
        return file.getvalue()


def drawn_sample() -> Sample:
    """Book covers, logos and plants, popular and less so, searched by three made-up engines."""
    engines = SimulatedEngines()
    queries = []
    for (topic, popularity), targets in _TARGETS.items():
        for target in targets:
            rng = Random(target.text)
            right = [_Drawing(target.subject, version) for version in range(_VERSIONS[popularity])]
            rng.shuffle(right)
            difficulty = rng.uniform(-0.05, 0.05)
            precision = {
                engine: usual - difficulty + rng.uniform(-0.03, 0.03)
                for engine, usual in zip(ENGINES, _PRECISION[topic, popularity], strict=True)
            }
            wrong = _distractors(target, topic, rng)
            relevant, lists = engines.search(target.text, right=right, wrong=wrong, precision=precision)
            queries.append(SampleQuery(target.text, target.description, topic, popularity, relevant, lists))
    return Sample("Sample study: covers, logos and plants", _GUIDELINES, queries, engines.pictures)


def _distractors(target: _Target, topic: str, rng: Random) -> list[_Drawing]:
    """The lookalike's pictures, among others of the topic that are drawn for their own queries anyway."""
    others = [
        _Drawing(other.subject, version)
        for popularity in _VERSIONS
        for other in _TARGETS[topic, popularity]
        if other.subject not in (target.subject, target.lookalike)
        for version in range(min(_VERSIONS.values()))
    ]
    lookalikes = [_Drawing(target.lookalike, version) for version in range(_VERSIONS_AS_DISTRACTOR)]
    distractors = lookalikes + rng.sample(others, 18)
    rng.shuffle(distractors)
    return distractors
