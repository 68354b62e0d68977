"""Which hit counts make a query popular, and which less popular."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from engines.refusal import Refusal
from judging.files.columns import hit_count
from judging.text import checked_name, fold, tidy

POPULAR, LESS_POPULAR, UNCLASSIFIED = "popular", "less popular", "unclassified"


class Band(NamedTuple):
    """Every limit belongs to its class."""

    less_from: int
    less_to: int
    popular_from: int

    def popularity(self, hits: int) -> str:
        if hits >= self.popular_from:
            return POPULAR
        return LESS_POPULAR if self.less_from <= hits <= self.less_to else UNCLASSIFIED

    def __str__(self) -> str:
        return f"less popular from {self.less_from:,} to {self.less_to:,}, popular from {self.popular_from:,}"


def typed_row(topic: str, limits: Sequence[str]) -> list[Any]:
    if len(limits) != len(Band._fields):
        raise Refusal("Bands are three numbers with no separator of thousands, such as 100,500,1000.")
    numbers = [hit_count(limit) if limit else None for limit in map(tidy, limits)]
    return [topic.strip() and checked_name(topic, "topic", 1000), *numbers]


class Bands:
    """From rows of a topic and its three limits. The row without a topic fills the others' gaps."""

    def __init__(self, rows: Iterable[Sequence[Any]]) -> None:
        self.own = {fold(topic): [topic, *limits] for topic, *limits in rows}

    def of(self, topic: str) -> Band:
        usual = self.own[""][1:]
        own = self.own.get(fold(topic), self.own[""])[1:]
        return Band(*(other if limit is None else limit for limit, other in zip(own, usual, strict=True)))

    def checked_rows(self) -> list[list[Any]]:
        """As they are stored: without the topics that have no limit of their own."""
        if None in self.own[""]:
            raise Refusal("The study's own bands need all three limits.")
        rows = [row for row in self.own.values() if any(limit is not None for limit in row[1:])]
        for topic, *_ in rows:
            band = self.of(topic)
            if not 0 <= band.less_from <= band.less_to < band.popular_from:
                raise Refusal(f"{topic or 'All topics'} would be {band}. These limits must rise.")
        return rows
