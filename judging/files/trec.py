"""Runs and qrels on which trec_eval gives our values."""

from collections import Counter
from collections.abc import Iterable, Iterator

from judging import bulk
from judging.crowd import pools_by
from judging.files.formats.trec_words import (
    AGAIN,
    BY_TEXT,
    GAP,
    MARK,
    NOTHING,
    document_words,
    escaped,
    name_word,
)
from judging.models import Document, Engine, Question
from judging.pool import Pool, read_pools

Names = dict[int, str]  # by a document's id
POOLS_AT_ONCE = 50


def with_names(pools: Iterable[Pool]) -> Iterator[tuple[Pool, Names]]:
    """Each pool with the names of its documents, oldest first."""
    for some in bulk.chunks(pools, POOLS_AT_ONCE):
        names: Names = {}
        for ids in bulk.chunks(set().union(*(pool.groups for pool in some)), 10_000):
            names.update(Document.with_unready.filter(id__in=ids).values_list("id", "name"))
        for pool in some:
            yield pool, {id_: names[id_] for id_ in sorted(pool.groups) if id_ in names}


def trec_eval_advice(question: Question) -> str:
    level = question.scale.relevant_from
    command = " ".join(["trec_eval -m all_trec", *[f"-l{level}"] * (level != 1), "QRELS RUN"])
    return f"For Evalsite's values, run: {command}\nLeave out -c, which would score a missing list 0."


def _topics(question: Question) -> dict[int, str]:
    queries = question.study.queries.values_list("id", "key", "text", "excluded")
    keys = {key for _, key, _, _ in queries}
    return {
        query_id: name_word(key or text) + (BY_TEXT if not key and text in keys else "")
        for query_id, key, text, excluded in queries
        if not excluded
    }


def _listing(name: str, word: str, number: int) -> tuple[str, str]:
    """The word for the nth time that a list names a document, and the mark that its line needs."""
    if number > 1:
        return f"{escaped(name)}{AGAIN}{number}", MARK
    return word, "" if word == name else MARK


def qrels_lines(question: Question, consensus: str) -> Iterator[str]:
    topics = _topics(question)
    for pool, names in with_names(pools_by(consensus, question, topics)):
        topic, listings, lines = topics[pool.query_id], pool.listings(), []
        for document_id, plain in document_words(names).items():
            if (grade := pool.item_of(document_id).label.grade) is not None:
                for number in range(1, listings[document_id] + 1):
                    word, mark = _listing(names[document_id], plain, number)
                    lines.append(f"{topic} {mark}0 {word} {grade}\n")
        if not lines and pool.lists and not any(ranked.documents for ranked in pool.lists.values()):
            lines.append(f"{topic} {MARK}0 {NOTHING} 0\n")
        yield "".join(lines)


def run_lines(question: Question, engines: list[Engine]) -> Iterator[str]:
    (engine,) = engines
    topics, tag = _topics(question), name_word(engine.name)
    pools = read_pools(question, topics)
    for pool, names in with_names(pool for pool in pools if engine.id in pool.lists):
        topic, documents, words = (
            topics[pool.query_id],
            pool.lists[engine.id].documents,
            document_words(names),
        )
        seen: Counter[int] = Counter()
        lines = []
        for rank, document_id in enumerate(documents, start=1):
            if document_id is None:
                word, mark = f"{GAP}{rank}", MARK
            else:
                seen[document_id] += 1
                word, mark = _listing(names[document_id], words[document_id], seen[document_id])
            lines.append(f"{topic} Q0 {word} {mark}{rank} {len(documents) + 1 - rank} {tag}\n")
        yield "".join(lines) or f"{topic} Q0 {NOTHING} {MARK}1 1 {tag}\n"
