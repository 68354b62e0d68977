"""A TREC run: topic, Q0, document, rank, score and tag on each line."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from judging.files.formats.reading import File, records
from judging.files.formats.trec_lines import NUMBER, content_of, is_made_of, lines_of, topic_cells
from judging.files.formats.trec_words import MARK, NOTHING, document_in, name_in
from judging.files.plan import Plan
from judging.files.tables import Numbered, RowError, Table
from judging.text import count

LINE = re.compile(
    rb"(?:\S+ Q?0 \S+ %b \S+(?: .*)?|\S+ \S+ \S+ [0-9]+ %b \S+)" % (NUMBER, NUMBER), re.IGNORECASE
)
SHAPE = "A run has topic, Q0, document, rank, score and tag on each line, and no spaces inside them."
_is_number = re.compile(NUMBER).fullmatch


@dataclass(slots=True)
class Ranking:
    lines: dict[bytes, int] = field(default_factory=dict)  # by document, in the file's order
    scores: "array[float]" = field(default_factory=lambda: array("d"))
    marked: set[bytes] = field(default_factory=set)

    def ordered(self, precision: str = "f") -> list[bytes]:
        """As trec_eval does: by the score in single precision, then by the id's bytes, both descending."""
        scored = zip(array(precision, self.scores), self.lines, strict=True)
        return [document for _, document in sorted(scored, reverse=True)]

    def name_of(self, document: bytes) -> str:
        return document_in(document.decode()) if document in self.marked else document.decode()


def read(file: File) -> list[Table] | None:
    if not is_made_of(file, LINE):
        return None
    name, rankings = file.name, _rankings(file)
    orders = {key: ranking.ordered() for key, ranking in rankings.items()}

    def rows_for(plan: Plan | None) -> Callable[[], Numbered]:
        topics = topic_cells(name, {topic for _, topic in rankings}, plan)

        def rows() -> Numbered:
            for (tag, topic), ranking in rankings.items():
                whose = (*topics[topic], name_in(tag.decode()))
                for rank, word in enumerate(orders[tag, topic], start=1):
                    if document := ranking.name_of(word):
                        yield ranking.lines[word], (*whose, str(rank), document)
                    elif word == NOTHING.encode():
                        yield ranking.lines[word], (*whose, "", "")

        return rows

    notes = []
    if len(tags := {tag for tag, _ in rankings}) > 1:
        notes.append(f"{name} has {len(tags):,} tags, and each became an engine.")
    if close := sum(ranking.ordered("d") != orders[key] for key, ranking in rankings.items()):
        notes.append(
            f"{name}: in {count(close, 'list')}, scores that differ only past seven digits or so "
            "were taken as ties, as trec_eval 9 takes them."
        )
    if cut := sum(len(order) > 1 and not rankings[key].name_of(order[-1]) for key, order in orders.items()):
        notes.append(f"{name}: the gaps at the end of {count(cut, 'list')} were left off.")
    header = ["query", "query_id", "engine", "rank", "document"]
    return [records(name, "results", header, rows_for(None), rows_for=rows_for, notes=notes)]


def _rankings(file: File) -> dict[tuple[bytes, bytes], Ranking]:
    """By tag and topic."""
    rankings: dict[tuple[bytes, bytes], Ranking] = defaultdict(Ranking)
    mark = MARK.encode()
    for number, words in lines_of(content_of(file)):
        # Words after the tag are allowed, but a space in an id would shift the score unnoticed.
        if len(words) < 6 or not _is_number(words[3]) or (len(words) > 6 and _is_number(words[5])):
            raise RowError(file.name, number, SHAPE)
        topic, _, document, rank, score, tag = words[:6]
        ranking = rankings[tag, topic]
        if (earlier := ranking.lines.setdefault(document, number)) != number:
            cause = f"Topic {topic.decode()[:80]} already lists “{document.decode()[:80]}” in row {earlier}."
            raise RowError(file.name, number, cause)
        ranking.scores.append(value := _score(score))
        if math.isnan(value):
            cause = f"The score “{score.decode()[:40]}” is not a number such as 0.25, so it gives no order."
            raise RowError(file.name, number, cause)
        if rank.startswith(mark):
            ranking.marked.add(document)
    return rankings


def _score(word: bytes) -> float:
    try:
        return math.nan if b"_" in word else float(word)
    except ValueError:
        return math.nan
