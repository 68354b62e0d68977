"""The ambiguity screen: a query is kept if 8 of its top 10 web documents are about what it means."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from django.db import transaction
from django.db.models import RestrictedError

from engines.refusal import Refusal
from judging import bulk
from judging.log import log
from judging.models import Capture, Member, Query, Question, ScreenTally, Study
from judging.pool import SCREEN_DEPTH, Item, Pool, RankedList
from judging.scales import Scale
from judging.studies import ask_screen, change_study, find_engine
from judging.text import count
from judging.versions import cached, touch

NEEDED = 8
# A query is known to be excluded by the screen from its reason, which outlasts an export.
REASON = re.compile(r"Failed the ambiguity screen: at most \d+ of the top \d+ on .+ are about it")


class Verdict(StrEnum):
    KEEP = "keep"
    DROP = "drop"
    UNDECIDED = "undecided"


class Tally(NamedTuple):
    yes: int = 0
    no: int = 0
    unjudged: int = 0
    disputed: int = 0
    unviewable: int = 0
    unsaved: int = 0  # the ranks after the end of a saved page

    @property
    def open(self) -> int:
        return self.unjudged + self.disputed + self.unviewable + self.unsaved

    @property
    def length(self) -> int:
        return sum(self) - self.unsaved

    @property
    def verdict(self) -> Verdict:
        if self.yes >= NEEDED:
            return Verdict.KEEP
        return Verdict.DROP if self.yes + self.open < NEEDED else Verdict.UNDECIDED


@dataclass
class Screen:
    engine: str  # the name of the one that decides
    tallies: dict[int, Tally] = field(default_factory=dict)  # by query, where that engine has a list
    failed: set[int] = field(default_factory=set)  # the queries for which it was asked in vain

    def verdict(self, query_id: int) -> Verdict:
        return self.tallies[query_id].verdict if query_id in self.tallies else Verdict.UNDECIDED

    def exclusion(self, query: Query, *, reopen: bool = False) -> str:
        """The reason that the query should be excluded for. A researcher's own is left alone."""
        if query.excluded and not REASON.fullmatch(query.excluded):
            return query.excluded
        verdict = self.verdict(query.id)
        if verdict == Verdict.DROP:
            tally = self.tallies[query.id]
            counted = f"at most {tally.yes + tally.open} of the top {SCREEN_DEPTH}"
            return f"Failed the ambiguity screen: {counted} on {self.engine} are about it"
        return "" if verdict == Verdict.KEEP or reopen else query.excluded


def screen_question(study: Study) -> Question | None:
    return study.questions.filter(key=Question.Key.SCREEN).first()


@transaction.atomic
def start_screen(study: Study, *, by: Member | None) -> Question:
    if question := screen_question(study):
        return question
    log(study.id, by, "screen started")
    return ask_screen(study)


@contextmanager
def starting_screen(study: Study, *, by: Member | None) -> Iterator[Question]:
    """For an import, which cannot be one transaction: if it is refused, no screen has been started."""
    started = screen_question(study) is None
    question = start_screen(study, by=by)
    try:
        yield question
    except Refusal:
        if started:
            with suppress(RestrictedError), transaction.atomic():  # a judge was quicker
                question.delete()
                log(study.id, by, "screen withdrawn")
        raise


def deciding_engine(study: Study) -> str:
    """Its name: the researcher's choice, else the first screening engine that gave a list. Empty if none."""
    screening = study.engines.filter(screens=True)
    captures = Capture.objects.filter(engine__in=screening, error="").order_by("id")
    return (
        study.screening_engine
        or captures.values_list("engine__name", flat=True).first()
        or screening.values_list("name", flat=True).first()
        or ""
    )


def choose_deciding_engine(study: Study, name: str, *, by: Member | None) -> None:
    engine = find_engine(study.engines.filter(screens=True), name, "screening engine")
    change_study(study, by=by, screening_engine=engine.name)


def _standing(item: Item | None, scale: Scale) -> str:
    if item is None:
        return "unviewable"  # a rank that the capture skipped
    if item.label.disputed:
        return "disputed"
    if item.label.grade is not None and item.label.grade >= 0:
        return "yes" if item.label.grade >= scale.relevant_from else "no"
    return "unviewable" if item.declined or (item.shown is None and not item.pending) else "unjudged"


def _unsaved(ranked: RankedList) -> int:
    """A run asks until the list ends, and a table is taken at its word. A saved page may have a next one."""
    length = len(ranked.documents)
    if not 0 < length < SCREEN_DEPTH:
        return 0
    run, replies, hits = Capture.objects.values_list("run", "replies", "hits").get(id=ranked.capture_id)
    if run or not replies:
        return 0
    return max(min(SCREEN_DEPTH if hits is None else hits, SCREEN_DEPTH) - length, 0)


def _tallied(pool: Pool, scale: Scale) -> bytes:
    tallies: dict[int, Tally | None] = dict.fromkeys(pool.failed_engines)
    for engine_id, ranked in pool.lists.items():
        items = (None if document is None else pool.item_of(document) for document in ranked.documents)
        standings = Counter(_standing(item, scale) for item in items)
        tallies[engine_id] = Tally(**standings, unsaved=_unsaved(ranked))
    return json.dumps(tallies).encode()


def read_screen(study: Study) -> Screen | None:
    """None in a study without a screen."""
    if (question := screen_question(study)) is None:
        return None
    screen = Screen(deciding_engine(study))
    if engine := study.engines.filter(screens=True, name=screen.engine).first():
        versions = dict(study.queries.values_list("id", "version"))
        stored = cached(
            ScreenTally, question, versions, lambda pool: _tallied(pool, question.scale), Tally._fields
        )
        for query_id, data in stored.items():
            tally = json.loads(data).get(str(engine.id), ())
            if tally is None:
                screen.failed.add(query_id)
            elif tally:
                screen.tallies[query_id] = Tally(*tally)
    return screen


def started_screen(study: Study) -> Screen:
    if (screen := read_screen(study)) is None:
        raise Refusal(
            f"This study has no ambiguity screen. `evalsite screen {study.slug} --start` starts one."
        )
    return screen


def apply_screen(study: Study, *, by: Member | None, reopen: bool = False) -> str:
    """Excludes the queries that fail, and puts back those that it excluded and that now pass.

    Judges get no excluded query, so `reopen` also puts back those that are undecided again.
    """
    started_screen(study)  # counts what is stale before judges' saves have to wait
    with transaction.atomic():
        queries = list(study.queries.select_for_update(no_key=True).only("study", "excluded"))
        screen = started_screen(study)
        reasons = {query: screen.exclusion(query, reopen=reopen) for query in queries}
        changes = {query.id: (query.excluded, new) for query, new in reasons.items() if new != query.excluded}
        if changes:
            bulk.update(Query, ["excluded"], [(id_, new) for id_, (_, new) in changes.items()], where="TRUE")
            touch(changes)
            log(study.id, by, "screen applied", engine=screen.engine, queries=changes)
    excluded, back = (sum(not pair[side] for pair in changes.values()) for side in (0, 1))
    return f"Excluded {count(excluded, 'query', 'queries')}, and put back {back:,}."
