"""An upload as its member sees it before importing, and the import itself."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice

from engines.refusal import Refusal
from judging.files.choices import LEFT_OUT, Choices, TableChoices
from judging.files.columns import answer_in, find_column
from judging.files.importing import Outcome, foresee_import, import_read
from judging.files.mapping import fields_of
from judging.files.options import for_page
from judging.files.reading import Reading, in_order, kinds_of, settled, with_fields
from judging.files.tables import Table, has_header
from judging.files.waiting_tables import Part, is_small, sampled_parts, whole_parts
from judging.files.wide import grade_columns
from judging.models import Member, Question, Upload
from judging.queries import mark_unblinded
from judging.saved.waiting import drop
from judging.scales import Scale
from judging.text import fold, tidy

SHOWN_ROWS, MOST_WORDS = 5, 20


@dataclass
class Card:
    """One table of the preview."""

    key: str
    name: str
    chosen: TableChoices
    table: Table | None
    left_out: bool = False
    refusal: str = ""
    kinds: Sequence[str] = ()
    fields: list[str] = field(default_factory=list)  # what each column is read as
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # its grades, if any is not on the scale
    header_found: bool = True
    reading: Reading | None = None


@dataclass
class Preview:
    cards: list[Card]
    whole: bool  # else only the first rows were checked, and there is no outcome
    outcome: Outcome | None = None
    refusal: str = ""


def preview(member: Member, upload: Upload, choices: Choices, question: Question, *, whole: bool) -> Preview:
    """For showing to the member, who is therefore unblinded for the queries in the rows that it shows."""
    parts = sampled_parts(upload, choices, question)
    if whole or is_small(upload, parts):
        with whole_parts(upload, choices) as parts:
            shown = _preview(parts, choices, question, whole=True)
    else:
        shown = _preview(parts, choices, question, whole=False)
    _unblind(member, shown.cards)
    return shown


def _preview(parts: list[Part], choices: Choices, question: Question, *, whole: bool) -> Preview:
    shown = Preview([_card(part, choices, question.scale) for part in parts], whole)
    for card in shown.cards:
        if card.reading and "judgements" in card.kinds:
            card.words = _grade_words(card.reading.table, card.chosen, question.scale)
    try:
        outcome = foresee_import(question, _readings(parts, shown.cards))
    except Refusal as refusal:
        shown.refusal = for_page(refusal)
    else:
        shown.outcome = Outcome(outcome.summary, list(map(for_page, outcome.notes))) if whole else None
    return shown


def commit(member: Member, upload: Upload, choices: Choices, question: Question) -> Outcome:
    with whole_parts(upload, choices) as parts:
        cards = [_card(part, choices, question.scale) for part in parts]
        outcome = import_read(question, _readings(parts, cards), by=member)
    _unblind(member, cards)  # now for the new queries too
    drop(member, [upload])
    return Outcome(outcome.summary, list(map(for_page, outcome.notes)))


def _card(part: Part, choices: Choices, scale: Scale) -> Card:
    chosen, table = choices.of(part.key), part.table
    card = Card(part.key, table.name if table else part.source.name, chosen, table)
    card.left_out = chosen.kind == LEFT_OUT or (part.beside and not any(chosen.columns.values()))
    if table is None:
        card.refusal = for_page(part.refusal)
        return card
    options = chosen.options()
    card.header_found = has_header(table, options)
    # Where the header is only a guess, its row shows too, so that the right one can be chosen.
    above = table.header_row if card.header_found or chosen.header_row else 0
    with suppress(Refusal):  # planning meets it again
        below = ((number, list(cells)) for number, cells in table.grid() if number > above)
        card.rows.extend(islice((row for row in below if "".join(row[1]).strip()), SHOWN_ROWS))
    try:
        table = with_fields(table, options, scale)
        card.reading = settled(part.source, table, options, part.content)
        table = card.reading.table
    except Refusal as refusal:
        card.refusal = for_page(refusal)
    # With no query column, all would pass for facets of a table of queries.
    is_told = card.reading or options.kind or kinds_of(table, options) != ["queries"]
    card.kinds = kinds_of(table, options) if is_told else []
    card.fields = fields_of(table, card.kinds)
    return card


def _readings(parts: Sequence[Part], cards: Sequence[Card]) -> list[Reading]:
    wanted = [(part.file, card) for part, card in zip(parts, cards, strict=True) if not card.left_out]
    if not wanted:
        raise Refusal("Every table is left out, so there is nothing to import.")
    if refusal := next((card.refusal for _, card in wanted if card.refusal), ""):
        raise Refusal(refusal)
    files = groupby(wanted, key=lambda pair: pair[0])
    return [each for _, file in files for each in in_order(card.reading for _, card in file if card.reading)]


def _grade_words(table: Table, chosen: TableChoices, scale: Scale) -> list[str]:
    """All of them if one is unknown: where 4 is not on the scale, 1 may not mean 1."""
    words = {fold(word): word for word in chosen.grades}
    with suppress(Refusal):
        columns = list(grade_columns(table))
        query = find_column(table.header, "query") or 0
        cells = (cells[index] for _, cells in table.rows() if cells[query] for index in columns)
        seen = set()
        for cell in filter(None, cells):
            if cell not in seen:
                seen.add(cell)
                words.setdefault(fold(cell), tidy(cell))
                if len(words) > MOST_WORDS:
                    break
    unknown = [word for word in words.values() if meaning_of(word, scale) is None]
    return sorted(words.values()) if unknown or any(chosen.grades.values()) else []


def meaning_of(word: str, scale: Scale) -> str | None:
    try:
        return scale.name_of(answer_in(word, scale))
    except Refusal:
        return None


def _unblind(member: Member, cards: Sequence[Card]) -> None:
    seen: set[str] = set()
    for card in cards:
        if list(card.kinds) != ["queries"] and card.rows:
            named = [index for index, name in enumerate(card.fields) if name in ("query", "query_id")]
            for _, cells in card.rows:
                seen.update(tidy(cell) for index, cell in enumerate(cells) if index in named or not named)
            seen.add(tidy(card.chosen.query))
    seen.discard("")
    queries = member.study.queries.values_list("id", "text", "key") if seen else []
    mark_unblinded(member, [query_id for query_id, text, key in queries if text in seen or key in seen])
