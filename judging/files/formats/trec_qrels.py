"""TREC qrels: topic, iteration, document and grade on each line."""

import re
from collections.abc import Callable

from engines.refusal import Refusal
from judging.files.columns import whole_number
from judging.files.formats.grades import check_scale
from judging.files.formats.reading import LABEL_COLUMNS, File, records
from judging.files.formats.trec_lines import NUMBER, content_of, is_made_of, lines_of, topic_cells
from judging.files.formats.trec_words import AGAIN, MARK, document_in
from judging.files.plan import Plan
from judging.files.tables import Numbered, RowError, Table

LINE = re.compile(rb"\S+ Q?%b \S+ %b" % (NUMBER, NUMBER), re.IGNORECASE)
SHAPE = "Qrels have topic, 0, document and grade on each line, and no spaces inside them."


def read(file: File) -> list[Table] | None:
    if not is_made_of(file, LINE):
        return None
    name, content = file.name, content_of(file)
    topics: set[bytes] = set()
    grades: dict[bytes, int] = {}
    first_rows: dict[int, int] = {}
    for number, words in lines_of(content):
        if len(words) != 4:
            raise RowError(name, number, SHAPE)
        topics.add(words[0])
        if words[3] not in grades:
            try:
                grade = grades[words[3]] = whole_number(words[3].decode(), "grade")
            except Refusal as cause:
                raise RowError(name, number, cause) from None
            if grade >= 0:
                first_rows.setdefault(grade, number)

    def rows_for(plan: Plan | None) -> Callable[[], Numbered]:
        if plan:
            check_scale(file, first_rows, plan.question.scale)
        queries = topic_cells(name, topics, plan)
        # A negative grade means unjudged. It is kept only where it has a place on the scale, or is given one.
        placed = {word for word, _ in file.options.grades}
        placed.update(map(str, plan.question.scale.values if plan else ()))
        cells = {
            word: str(grade) if grade >= 0 or str(grade) in placed else "" for word, grade in grades.items()
        }

        def rows() -> Numbered:
            mark = MARK.encode()
            for number, (topic, iteration, word, grade) in lines_of(content):
                document = word.decode()
                if iteration.startswith(mark):
                    document = "" if AGAIN in document else document_in(document)
                if document:
                    yield number, (*queries[topic], document, cells[grade], "")

        return rows

    return [
        records(name, "judgements", ["query", "query_id", *LABEL_COLUMNS], rows_for(None), rows_for=rows_for)
    ]
