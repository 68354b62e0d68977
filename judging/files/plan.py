"""All that an import will write, worked out and checked before any of it is."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from engines.listing import RawReply
from engines.refusal import Refusal
from judging.files.columns import is_set
from judging.files.drafts import Draft, Drafts
from judging.models import Engine, Member, Query, Question, Study
from judging.text import checked_name, fold


class Entry(NamedTuple):
    rank: int
    draft: Draft
    page_url: str
    thumbnail_url: str
    title: str
    snippet: str

    @property
    def described(self) -> tuple[str, str, str, str]:
        return self.page_url, self.thumbnail_url, self.title, self.snippet


@dataclass(slots=True, eq=False)
class PlannedQuery:
    """Stands for a query that may not have been saved yet."""

    row: Query
    position: int
    changes: dict[str, Any] = field(default_factory=dict)

    def change(self, **fields: Any) -> None:
        for name, value in fields.items():
            if getattr(self.row, name) != value:
                setattr(self.row, name, value)
                self.changes[name] = value


@dataclass
class PlannedList:
    query: PlannedQuery
    engine: Engine
    entries: list[Entry]
    error: str = ""
    captured_at: datetime | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    hits: int | None = None
    replies: list[RawReply] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    run_id: int | None = None
    last_rank: int = 0  # past the last entry, if the list ends in gaps
    snippets: list[Draft] = field(default_factory=list)  # one for each entry, or none

    @cached_property
    def digest(self) -> str:
        listed = "\n".join(repr((entry.rank, entry.draft.name, *entry.described)) for entry in self.entries)
        return hashlib.sha256(listed.encode()).hexdigest()


class Vote(NamedTuple):
    query: PlannedQuery
    draft: Draft
    judge: str  # the key of `Plan.members`
    purpose: str


class Plan:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.study = study = question.study
        self.queries: list[PlannedQuery] = []
        self.by_key: dict[str, PlannedQuery] = {}
        self.by_text: dict[str, list[PlannedQuery]] = {}
        self._by_folded_text: dict[str, str] = {}
        self._spellings: dict[tuple[str, str], str] = {}
        self.engines = {fold(engine.name): engine for engine in study.engines.all()}
        self.members = {fold(member.name): member for member in study.members.all()}
        self.drafts = Drafts(study)
        self.lists: list[PlannedList] = []
        self.answers: dict[Vote, tuple[int, bool]] = {}  # the answer, and whether it was unblinded
        self.replaced_answers = 0
        self.files: list[dict[str, Any]] = []
        self.notes: list[str] = []
        for row in study.queries.all():
            self.add_query(row)

    def add_query(self, row: Query) -> PlannedQuery:
        query = PlannedQuery(row, len(self.queries))
        self.queries.append(query)
        self.index(query)
        for name, value in row.facets.items():
            self.facet_value(name, value)
        return query

    def index(self, query: PlannedQuery) -> None:
        if query.row.key:
            self.by_key[query.row.key] = query
        if query not in self.by_text.setdefault(query.row.text, []):
            self.by_text[query.row.text].append(query)
        self._by_folded_text.setdefault(fold(query.row.text), query.row.text)

    def query(self, cell: str, key: str, *, may_be_id: bool) -> PlannedQuery:
        """The query that a row of results or judgements names by its text or its id, new if need be."""
        text, key = checked_name(cell, "query", 1000), key and checked_name(key, "query id", 200)
        named = self.by_text.get(text, [])
        if (keyed := self.by_key.get(key)) and (keyed in named or key == text):
            return keyed
        if keyed:
            raise Refusal(f"The id “{key}” already belongs to the query “{keyed.row.text}”.")
        if key:
            named = [query for query in named if not query.row.key or key == text]
        if len(named) > 1:
            raise Refusal(f"Several queries read “{text}”. Put the id of the right one in the query column.")
        if query := named[0] if named else self.by_key.get(text if may_be_id and not key else key):
            if key != text:
                query.change(key=key or query.row.key)
                self.index(query)
            return query
        if not key and (similar := self._by_folded_text.get(fold(text))):
            raise Refusal(
                f"The query “{text}” differs from “{similar}” only by its capitals. "
                "Spell it the same, or add it to the queries first if it is another one."
            )
        return self.add_query(Query(study=self.study, text=text, key=key))

    def add_answers(self, answers: dict[Vote, tuple[int, bool]]) -> None:
        if not self.answers:
            self.answers = answers
            return
        for vote, answer in answers.items():
            # It moves to the end, since among duplicates a judge's last word is their vote.
            self.replaced_answers += self.answers.pop(vote, answer)[0] != answer[0]
            self.answers[vote] = answer

    def facet_value(self, name: str, cell: str) -> str:
        """“Popular” and “popular ” are one value, spelled as it first was."""
        return self._spellings.setdefault((name, fold(cell)), checked_name(cell, name, 1000))

    def lists_pages(self, engine: Engine) -> bool:
        return engine.screens or self.study.kind == Study.Kind.DOCUMENTS

    def check_role(self, engine: Engine) -> None:
        if self.question.key == Question.Key.SCREEN and not engine.screens:
            raise Refusal(
                f"“{engine.name}” is one of the engines that this study compares. "
                "Give the lists for the ambiguity screen another engine name."
            )

    def new_list(
        self,
        query: PlannedQuery,
        engine: Engine,
        entries: list[Entry],
        *,
        tells_snippets: bool = True,
        **facts: Any,
    ) -> PlannedList:
        """Unless its source `tells_snippets`, they are unknown, which is not the same as missing."""
        planned = PlannedList(query, engine, entries, **facts)
        if self.study.kind == Study.Kind.DOCUMENTS and tells_snippets and not engine.screens:
            planned.snippets = self.drafts.snippets(
                [(each.draft, each.title, each.snippet) for each in entries]
            )
        return planned

    def engine(self, cell: str) -> Engine:
        """New if need be. What is imported for the ambiguity screen is a screening engine's."""
        name = checked_name(cell, "engine", 100)
        if fold(name) not in self.engines:
            taken = {engine.colour for engine in self.engines.values()}
            colour = next(colour for colour in count() if colour not in taken)
            screens = self.question.key == Question.Key.SCREEN
            self.engines[fold(name)] = Engine(study=self.study, name=name, colour=colour, screens=screens)
        return self.engines[fold(name)]

    def judge(self, cell: str, kind_cell: str, counted_cell: str) -> str:
        name, kind = checked_name(cell, "judge", 100), fold(kind_cell)
        if kind and kind not in Member.Kind.values:
            raise Refusal(f"The judge_kind “{kind_cell}” is none of {', '.join(Member.Kind.values)}.")
        member = self.members.get(fold(name))
        if member is None:
            kind = kind or Member.Kind.PERSON
            counted = is_set(counted_cell) if counted_cell else kind == Member.Kind.PERSON
            member = self.members[fold(name)] = Member(
                study=self.study, name=name, kind=kind, counted=counted
            )
            if not counted:
                self.notes.append(f"{member.marked_name} stays out of the labels until you count them.")
        elif kind and kind != member.kind:
            raise Refusal(f"The judge “{name}” is already in this study, and not as “{kind}”.")
        return fold(name)
