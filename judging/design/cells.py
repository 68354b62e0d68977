"""How full each topic-by-popularity cell is."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from judging.design.bands import LESS_POPULAR, POPULAR, UNCLASSIFIED
from judging.design.popularity import POPULARITY
from judging.design.screen import Screen, Verdict
from judging.models import Query, Study
from judging.text import fold

READY = "ready"
STATES = {READY: "ready", "unscreened": "unscreened", "failing": "failing the screen", "excluded": "excluded"}
_BY_VERDICT = {Verdict.KEEP: READY, Verdict.UNDECIDED: "unscreened", Verdict.DROP: "failing"}


def state_of(query: Query, screen: Screen | None) -> str:
    if query.excluded:
        return "excluded"
    return _BY_VERDICT[screen.verdict(query.id)] if screen else READY


def _spelled_once(names: Iterable[str]) -> list[str]:
    """In the order of first mention, and as last spelled."""
    return list({fold(name): name for name in names}.values())


def topics_of(study: Study, queries: Iterable[Query]) -> list[str]:
    """Those with a pattern, then those that only queries have."""
    used = dict.fromkeys(query.facets.get("topic", "") for query in queries)
    return [topic for topic in _spelled_once([*(topic for topic, _ in study.patterns), *used]) if topic]


class Cell(NamedTuple):
    topic: str
    popularity: str
    states: Counter[str]

    @property
    def has_target(self) -> bool:
        return fold(self.popularity) not in ("", UNCLASSIFIED)


def cells_of(study: Study, screen: Screen | None) -> list[list[Cell]]:
    """A row for each topic. An empty topic or popularity stands for the queries that have none."""
    queries = list(study.queries.only("study", "facets", "excluded"))
    states: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for query in queries:
        place = fold(query.facets.get("topic", "")), fold(query.facets.get(POPULARITY, ""))
        states[place][state_of(query, screen)] += 1
    topics = topics_of(study, queries) + [""] * any(not topic for topic, _ in states)
    used = dict.fromkeys(query.facets.get(POPULARITY, "") for query in queries)
    classes = _spelled_once([POPULAR, LESS_POPULAR, *used])
    classes.sort(key=lambda name: (not name, fold(name) == UNCLASSIFIED))
    return [[Cell(topic, name, states[fold(topic), fold(name)]) for name in classes] for topic in topics]
