"""A study's labels as the ratings that a Quepid case imports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from engines.refusal import Refusal
from judging.crowd import pools_by
from judging.files.formats.quepid_tables import RATINGS
from judging.files.formats.writing import delimited_lines
from judging.files.trec import with_names
from judging.models import Question


def rating_lines(question: Question, consensus: str) -> Iterator[str]:
    texts = dict(question.study.queries.filter(excluded="").values_list("id", "text"))
    if shared := [text for text, times in Counter(texts.values()).items() if times > 1]:
        raise Refusal(
            f"Quepid tells queries apart by their text, and several read “{shared[0]}”. "
            "Reword or exclude all but one."
        )

    def rows() -> Iterator[Sequence[Any]]:
        yield RATINGS
        for pool, names in with_names(pools_by(consensus, question, texts)):
            query = _guarded(texts[pool.query_id])
            grades = ((name, pool.item_of(document_id).label.grade) for document_id, name in names.items())
            rated: list[Sequence[Any]] = [
                (query, _guarded(name), grade) for name, grade in grades if grade is not None and grade >= 0
            ]
            yield from rated or [(query, "", "")]

    return delimited_lines(rows(), ",")


def _guarded(text: str) -> str:
    """Quepid's own way to keep a spreadsheet from running a cell."""
    return f" {text}" if text.startswith(("-", "=", "+", "@")) else text
