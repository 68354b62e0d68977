"""A Quepid book as JSON: pairs of a query and a document, each with its judgements."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from engines.refusal import Refusal
from judging.files.columns import whole_number
from judging.files.formats.grades import graded
from judging.files.formats.reading import JSON, File, cell_of, objects_in, records
from judging.files.tables import RowError, Table
from judging.text import tidy

Rows = list[tuple[int, list[str]]]
FIELDS = {"image": "image_url", "thumb": "thumbnail_url", "title": "title"}
ANONYMOUS = "anonymous"


def read(file: File) -> list[Table] | None:
    book = file.json
    if not isinstance(book, dict) or "query_doc_pairs" not in book:
        return None
    if not isinstance(pairs := book["query_doc_pairs"], list):
        raise Refusal(f"{file.name}: “query_doc_pairs” is not a list.")
    queries: dict[str, tuple[int, list[str]]] = {}
    results: Rows = []
    judgements: Rows = []
    ranks = defaultdict(list)
    for number, pair in enumerate(pairs, start=1):
        try:
            if not isinstance(pair, dict):
                raise Refusal("This is not a pair of a query and a document.")
            query, document, need, position = (
                cell_of(pair.get(key)) for key in ("query_text", "doc_id", "information_need", "position")
            )
            query = tidy(query)
            if query not in queries or not queries[query][1][1]:
                queries[query] = number, [query, need]
            if position:
                ranks[query].append(whole_number(position, "position"))
                engine = cell_of(book.get("name")) or "Quepid"
                results.append((number, [query, engine, position, document, *_fields(pair)]))
            judgements += [(number, [query, document, *answer]) for answer in _answers(pair)]
        except Refusal as cause:
            raise RowError(file.name, number, cause) from None

    tables: list[Table] = [records(file.name, "queries", ["query", "description"], queries.values)]
    notes = []
    # A book gathers pairs from any number of searches, and then its positions are no one ranking.
    if mixed := [
        query for query, own in ranks.items() if len(set(own)) < len(own) or max(own) >= 2 * len(own)
    ]:
        notes.append(
            f"{file.name} gave no ranked lists: the positions for “{mixed[0]}” repeat or mostly skip. "
            "Import a snapshot for the lists."
        )
    elif results:
        header = ["query", "engine", "rank", "document", *FIELDS.values()]
        tables.append(records(file.name, "results", header, lambda: results))
    if any(cells[2] == f"{ANONYMOUS} 2" for _, cells in judgements):
        notes.append(
            f"{file.name}: judgements without a user are numbered within each pair, "
            f"so “{ANONYMOUS} 2” need not be one person."
        )
    return [*tables, graded(file, ["query", "document", "judge", "grade"], lambda: judgements, notes)]


def _fields(pair: dict[str, Any]) -> list[str]:
    fields = pair.get("document_fields")
    if isinstance(fields, str):  # JSON within JSON
        with suppress(ValueError, RecursionError):
            fields = JSON.decode(fields)
    values = [fields.get(key) if isinstance(fields, dict) else None for key in FIELDS]
    # A search index may keep several values in a field.
    image, thumb, title = (
        cell_of(next(iter(each), None) if isinstance(each, list) else each) for each in values
    )
    return [image or thumb, thumb if image else "", title]


def _answers(pair: dict[str, Any]) -> list[tuple[str, str]]:
    answers, unnamed = [], 0
    for judgement in objects_in(pair.get("judgements"), "judgements"):
        grade = "cannot" if judgement.get("unrateable") else cell_of(judgement.get("rating"))
        if not grade or judgement.get("judge_later"):
            continue
        if not (judge := cell_of(judgement.get("user_email"))):
            unnamed += 1
            judge = ANONYMOUS if unnamed == 1 else f"{ANONYMOUS} {unnamed}"
        answers.append((judge, grade))
    return answers
