"""Runs and qrels on which trec_eval gives our values."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from judging.crowd import pools_by
from judging.models import Engine, Question
from judging.pool import Pool, document_names, read_pools

# trec_eval passes over a topic that either file lacks, whereas an empty list scores 0.
NOTHING = "%nothing"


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


def _judged_only_elsewhere(pool: Pool) -> bool:
    """Reports leave such a query out as unjudged, but its qrels would make trec_eval score it 0."""
    labelled = [item for item in pool.items.values() if item.label.grade is not None]
    has_results = any(item.listed for item in pool.items.values())
    return has_results and bool(labelled) and not any(item.listed for item in labelled)


def qrels_lines(question: Question, consensus: str) -> Iterator[str]:
    topics = _topics(question)
    for pool in pools_by(consensus, question, topics):
        listings = pool.listings()
        lines = "".join(
            f"{topics[pool.query_id]} 0 {_listing(name, number + 1)} {grade}\n"
            for document_id, name in document_names(pool).items()
            if (grade := pool.item_of(document_id).label.grade) is not None
            for number in range(listings[document_id])
        )
        if not lines and pool.lists and not any(ranked.documents for ranked in pool.lists.values()):
            lines = f"{topics[pool.query_id]} 0 {NOTHING} 0\n"
        yield lines


def run_lines(question: Question, engines: list[Engine]) -> Iterator[str]:
    (engine,) = engines
    topics, tag = _topics(question), _word(engine.name)
    for pool in read_pools(question, topics):
        if (ranked := pool.lists.get(engine.id)) and not _judged_only_elsewhere(pool):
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
            yield "".join(lines) or f"{topics[pool.query_id]} Q0 {NOTHING} 1 1 {tag}\n"
