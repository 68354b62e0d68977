"""Patterns such as “{title} by {author}”, which give a topic's queries one wording."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction

from engines.refusal import Refusal
from judging.design.parts import read_parts
from judging.files.columns import column_name, find_column, picker
from judging.files.importing import Options, Outcome, import_files
from judging.files.plan import Plan
from judging.files.read_queries import read_queries
from judging.files.sources import Source
from judging.files.tables import RowError, Table, csv_lines, decoded, read_table
from judging.log import log
from judging.members import lock_members
from judging.models import Member, Query, Study
from judging.studies import find_question
from judging.text import checked_name, fold, tidy

PART = re.compile(r"\{([^{}]*)\}")
CARRIED = ("id", "description", "hits", "excluded", "popularity")  # to the query, unless they are parts
MAX_ROWS, MAX_TEXT = 20_000, 1000


class Pattern:
    def __init__(self, text: str) -> None:
        self.text = checked_name(text, "pattern", MAX_TEXT)
        pieces = PART.split(self.text)
        self._words, self.parts = pieces[::2], [column_name(part) for part in pieces[1::2]]
        if not self.parts or not all(self.parts) or re.search("[{}]", "".join(self._words)):
            raise Refusal(
                f"“{self.text}” is not a pattern. Put each column's name in one pair of braces, "
                "as in “{title} by {author}”."
            )

    def filled(self, row: dict[str, str]) -> str:
        for part in self.parts:
            if part not in row:
                raise Refusal(
                    f"There is no “{part}” column for “{self.text}”. The first row should name the columns."
                )
            if not row[part]:
                raise Refusal(f"The {part} is empty, and “{self.text}” needs it.")
        values = [row[part] for part in self.parts]
        if sum(map(len, values + self._words)) > MAX_TEXT:
            raise Refusal(f"The query would be longer than {MAX_TEXT:,} characters.")
        return "".join(words + value for words, value in zip(self._words, [*values, ""], strict=True))


@dataclass(frozen=True)
class Made:
    """Queries as a table to import. Its rows keep their numbers, so that a refusal names the right one."""

    parts: Table
    source: Source
    patterns: dict[str, str]  # by topic
    notes: list[str]
    text: str  # of the parts' table


def make_queries(study: Study, source: Source, *, topic: str = "", pattern: str = "") -> Made:
    """A row without a topic gets `topic`. Without `pattern`, each row takes the one that its topic has."""
    given = Pattern(pattern) if pattern.strip() else None
    known = {} if given else {fold(name): Pattern(text) for name, text in study.patterns}
    wanted = {part for each in ([given] if given else known.values()) for part in each.parts}
    table = read_parts(source, wanted)
    columns = {name: index for index, name in enumerate(table.header) if name in wanted}
    pick = picker(["" if name in wanted - {"topic"} else name for name in table.header], "topic", *CARRIED)
    rows: dict[int, list[str]] = {}
    patterns = {}
    for number, cells in table.rows():
        own_topic, *carried = pick(cells)
        own_topic = tidy(own_topic or topic)
        try:
            if len(rows) == MAX_ROWS:
                raise Refusal(f"A table of parts may have up to {MAX_ROWS:,} rows.")
            if (used := given or known.get(fold(own_topic))) is None:
                lacking = f"The topic “{own_topic}” has no pattern" if own_topic else "This row has no topic"
                raise Refusal(f"{lacking}. Give a pattern, or a topic that has one.")
            text = used.filled({name: tidy(cells[index]) for name, index in columns.items()})
        except Refusal as cause:
            raise RowError(table.name, number, cause) from None
        rows[number], patterns[own_topic] = [text, own_topic, *carried], used.text
    if not rows:
        raise Refusal(f"{table.name} has no rows below its first, which should name the columns.")
    lines = csv_lines(["query", "topic", *CARRIED], (rows.get(n, ()) for n in range(2, max(rows) + 1)))
    read = {find_column(table.header, name) for name in ("topic", *CARRIED)} | set(columns.values())
    unused = [f"“{name}”" for index, name in enumerate(table.header) if name and index not in read]
    notes = [f"No pattern names {', '.join(unused[:10])}, so that is left out."] if unused else []
    made = Source(table.name, "".join(lines).encode("utf-8-sig"))
    return Made(table, made, patterns, notes, decoded(source.name, source.data))


class Previewed(NamedTuple):
    query: Query
    effect: str


def preview(study: Study, made: Made) -> list[Previewed]:
    """What adding them would do. It refuses whatever that would."""
    plan = Plan(find_question(study))
    queries = read_queries(plan, read_table(made.source.name, made.source.data))
    return [
        Previewed(each.row, "new" if not each.row.pk else "changed" if each.changes else "already there")
        for each in queries
    ]


def add_queries(study: Study, made: Made, *, by: Member | None) -> Outcome:
    outcome = import_files(find_question(study), [[made.source]], Options(kind="queries"), by=by)
    change_patterns(study, made.patterns, by=by)
    return Outcome(outcome.summary, made.notes + outcome.notes)


@transaction.atomic
def change_patterns(study: Study, patterns: dict[str, str], *, by: Member | None) -> None:
    """By topic. An empty one makes the study forget that topic's."""
    lock_members(study.id)
    study.refresh_from_db(fields=["patterns"])
    known = {fold(topic): [topic, text] for topic, text in study.patterns}
    for topic, text in patterns.items():
        pair = known.setdefault(fold(topic), [topic.strip() and checked_name(topic, "topic", 1000), ""])
        pair[1] = text and Pattern(text).text
    if (kept := [pair for pair in known.values() if pair[1]]) != study.patterns:
        study.patterns = kept
        study.save(update_fields=["patterns"])
        log(study.id, by, "patterns changed", patterns=kept)
