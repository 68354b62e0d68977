"""What TREC runs and qrels share: their lines, and their topics."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from engines.refusal import Refusal
from judging.files.formats.reading import File
from judging.files.formats.trec_words import BY_TEXT, name_in
from judging.files.plan import Plan
from judging.models import Query
from judging.text import tidy

NUMBER = rb"[+-]?[0-9][0-9.,]*"
LINES_TO_TELL_BY = 20
ID_LIMIT = Query._meta.get_field("key").max_length or 0


def lines_of(data: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """As bytes, since to trec_eval only ASCII white space parts two words."""
    for number, line in enumerate(data.splitlines(), start=1):
        words = line.split()
        if words and not words[0].startswith(b"#"):
            yield number, words


def content_of(file: File) -> bytes:
    return file.text.replace("\n\ufeff", "\n").encode()  # files joined end to end keep their marks


def is_made_of(file: File, line: re.Pattern[bytes]) -> bool:
    """One line is not enough, since the title of a table can read “Round 2 of 3”."""
    top = islice(lines_of(file.head), LINES_TO_TELL_BY)
    fits = [bool(line.fullmatch(b" ".join(words))) for _, words in top]
    return bool(fits) and fits[0] and 2 * sum(fits) >= len(fits)


def topic_cells(name: str, topics: Collection[bytes], plan: Plan | None) -> dict[bytes, tuple[str, str]]:
    """Each topic as a query and a query id. Given as both, it matches an id, else a text, else is created."""
    cells = {}
    for topic in topics:
        word = topic.decode()
        if (
            plan
            and word in plan.by_key
            and not (name_in(word) in plan.by_key or name_in(word) in plan.by_text)
        ):
            cells[topic] = word, word
        elif word.endswith(BY_TEXT):
            cells[topic] = name_in(word.removesuffix(BY_TEXT)), ""
        else:
            text = name_in(word)
            cells[topic] = text, text if len(text) <= ID_LIMIT else ""
    ids = {key for _, key in cells.values()}
    for text, key in cells.values():
        if plan and not key and text in ids and tidy(text) not in plan.by_key:
            raise Refusal(f"{name}: “{text}” is one query's id and another's text. Import the queries first.")
    if plan:
        _note_topic_facet(name, ids, plan)
    return cells


def _note_topic_facet(name: str, ids: set[str], plan: Plan) -> None:
    """In a table of queries, “topic” is a facet, though TREC's users mean the id by it."""
    new = {key for key in ids if key not in plan.by_key and key not in plan.by_text}
    if new and new <= {query.row.facets.get("topic") for query in plan.queries}:
        plan.notes.append(
            f"{name}: its topics became new queries, since a “topic” column is a facet. "
            "To match them, import the queries with --column id=topic."
        )
