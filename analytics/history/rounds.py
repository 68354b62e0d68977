"""Which of an engine's captures belong together, as one round of asking it the queries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache

from analytics.history.reading import Kept

SAME_SITTING = 12 * 3600  # seconds

Captures = dict[int, Kept]  # by the index of the query


@dataclass
class Round:
    run: int | None  # that began it; None for an import
    began: float
    ended: float = 0
    lists: Captures = field(default_factory=dict)
    # An import stores only the lists that differ from the engine's latest, so the others still stand.
    carried: Captures = field(default_factory=dict)
    number: int = 0

    @cached_property
    def standing(self) -> Captures:
        return self.carried | self.lists

    @property
    def date(self) -> datetime:
        return datetime.fromtimestamp(self.began, UTC)


@lru_cache(maxsize=16)  # a live page asks again after every save; so do not change the rounds
def rounds_of(captures: tuple[tuple[int, Kept], ...], mending_runs: frozenset[int]) -> list[Round]:
    """`mending_runs` asked only for what was missing or had failed. A round without any list is none."""
    rounds: list[Round] = []
    latest: Captures = {}
    for sitting in _sittings(captures):
        run, began = next(iter(sitting.values())).run, min(each.at for each in sitting.values())
        lists = {query: each for query, each in sitting.items() if not each.failed}
        if not lists and run in mending_runs:
            continue
        if rounds and rounds[-1].lists.keys().isdisjoint(lists):
            same_day = abs(began - rounds[-1].ended) <= SAME_SITTING
            only_adds = latest.keys().isdisjoint(sitting)
            joins = only_adds or run in mending_runs or (run is None and same_day)
        else:
            joins = False
        if not joins:
            rounds.append(Round(run, began, carried=dict(latest) if run is None else {}))
        rounds[-1].lists |= lists
        rounds[-1].ended = max(each.at for each in sitting.values())
        for query in sitting:
            rounds[-1].carried.pop(query, None)
        latest |= lists
    # Saved pages bring their own dates, and need not be imported in order.
    rounds = sorted((each for each in rounds if each.lists), key=lambda each: each.began)
    for number, each in enumerate(rounds, start=1):
        each.number = number
    return rounds


def _sittings(captures: Iterable[tuple[int, Kept]]) -> Iterator[Captures]:
    """What one run or one import stored, in order. An import of several files may hold a query twice."""
    together: dict[tuple[int | None, float], list[Captures]] = {}
    for query, capture in sorted(captures, key=lambda pair: pair[1].id):
        sittings = together.setdefault((capture.run, 0 if capture.run else capture.at), [{}])
        if query in sittings[-1]:
            sittings.append({})
        sittings[-1][query] = capture
    for sittings in together.values():
        yield from sittings
