"""Runs and qrels on which trec_eval gives our values."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from judging.models import Engine, Question
from judging.pool import document_names, read_pools


def _word(text: str) -> str:
    """Ids may hold no spaces. `%` is escaped too, so that different ids stay different."""
    return "".join(quote(letter) if letter.isspace() or letter == "%" else letter for letter in text)


def _listing(name: str, number: int) -> str:
    """A run may not name a document twice, so later listings get an alias that no id can equal."""
    return _word(name) if number == 1 else f"{_word(name)}%x{number}"


def _topics(question: Question) -> dict[int, str]:
    queries = question.study.queries.filter(excluded="").values_list("id", "key", "text")
    keys = {key for _, key, _ in queries}
    return {
        query_id: _word(key or text) + ("%q" if not key and text in keys else "")
        for query_id, key, text in queries
    }


def qrels_lines(question: Question, engines: list[Engine]) -> Iterator[str]:
    topics = _topics(question)
    for pool in read_pools(question, topics):
        listings = pool.listings()
        yield "".join(
            f"{topics[pool.query_id]} 0 {_listing(name, number + 1)} {grade}\n"
            for document_id, name in document_names(pool).items()
            if (grade := pool.item_of(document_id).label.grade) is not None
            for number in range(listings[document_id])
        )


def run_lines(question: Question, engines: list[Engine]) -> Iterator[str]:
    (engine,) = engines
    topics, tag = _topics(question), _word(engine.name)
    for pool in read_pools(question, topics):
        if ranked := pool.lists.get(engine.id):
            names = document_names(pool)
            seen: Counter[int] = Counter()
            lines = []
            for rank, document_id in enumerate(ranked.documents, start=1):
                if document_id is None:
                    name = f"%gap{rank}"
                else:
                    seen[document_id] += 1
                    name = _listing(names[document_id], seen[document_id])
                lines.append(
                    f"{topics[pool.query_id]} Q0 {name} {rank} {len(ranked.documents) + 1 - rank} {tag}\n"
                )
            yield "".join(lines)
