"""A study as CSV tables that import again."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import Q

from engines.refusal import Refusal
from judging import bulk
from judging.crowd import MEDIAN, checked_consensus, pools_by
from judging.design.query_table import query_lines
from judging.files import remarks
from judging.files.drafts import reused_paths
from judging.files.tables import csv_lines
from judging.files.trec import qrels_lines, run_lines
from judging.grids.save import shown_answer
from judging.models import RULINGS, Document, Engine, Judgement, Purpose, Question, Result
from judging.pool import GROUP, document_names, read_pools
from judging.scales import CANNOT
from judging.studies import engines_of
from judging.text import fold

Rows = Iterator[tuple[Any, ...]]


class _Naming:
    """Queries go by their text and documents by their name, with a column more where that is not enough."""

    def __init__(self, question: Question) -> None:
        queries = list(question.study.queries.values_list("id", "text", "key"))
        self.texts = {query_id: text for query_id, text, _ in queries}
        self._keys = {query_id: key for query_id, _, key in queries}
        self._namesakes = len(set(self.texts.values())) < len(queries)
        self._digests: dict[str, str] = {}
        if reused_paths(question.study):
            uploads = question.study.documents.filter(source=Document.Source.UPLOAD)
            self._digests = dict(uploads.values_list("name", "sha256"))

    def lines(self, header: list[str], rows: Rows) -> Iterator[str]:
        """Each row starts with its query's database id."""
        document = header.index("document")
        more = ["query_id"] * self._namesakes + ["sha256"] * bool(self._digests)

        def named(row: tuple[Any, ...]) -> list[Any]:
            cells = [self.texts[row[0]], *row[1:]]
            if self._namesakes:
                cells.append(self._keys[row[0]])
            if self._digests:
                cells.append(self._digests.get(row[document], ""))
            return cells

        return csv_lines(header + more, map(named, rows))


def _queries(question: Question, engines: list[Engine]) -> Iterator[str]:
    return query_lines(question.study)


def _results(question: Question, engines: list[Engine]) -> Iterator[str]:
    columns = [
        "rank",
        "document__name",
        "document__image_url",
        "page_url",
        "thumbnail_url",
        "title",
        "snippet",
    ]
    header = ["query", "engine", "rank", "document", "image_url", *columns[3:]]
    naming = _Naming(question)

    def rows() -> Rows:
        for pool in read_pools(question, naming.texts):
            for engine in engines:
                if ranked := pool.lists.get(engine.id):
                    results = Result.objects.filter(capture=ranked.capture_id).order_by("rank")
                    for result in results.values_list(*columns) or [[""] * len(columns)]:
                        yield pool.query_id, engine.name, *result

    return naming.lines(header, rows())


def _judgements(question: Question, engines: list[Engine]) -> Iterator[str]:
    naming = _Naming(question)
    members = {member.id: member for member in question.study.members.all()}

    def rows() -> Rows:
        for query_ids in bulk.chunks(naming.texts, 100):
            judgements = Judgement.objects.filter(
                question=question, query__in=query_ids, answer__isnull=False
            )
            judgements = judgements.exclude(purpose__in=RULINGS, answer=CANNOT)  # not a ruling
            latest: dict[tuple[Any, ...], tuple[Any, ...]] = {}
            informed = set()
            for row in judgements.order_by("query", "judged_at", "id").values_list(
                "query", "document__name", "member", "purpose", "answer", "unblinded", GROUP
            ):
                query_id, _, member_id, purpose, *_, group = row
                # Time order is kept, since among duplicates a judge's last word is their vote, and
                # practice ends their say. What follows it must not displace a row that stands before it.
                if purpose in RULINGS or (query_id, member_id, group) not in informed:
                    latest.pop(row[:4], None)
                latest.setdefault(row[:4], row)
                if purpose == Purpose.PRACTICE:
                    informed.add((query_id, member_id, group))
            for query_id, document, member_id, purpose, answer, unblinded, _ in latest.values():
                judge = members.get(member_id) or question.study.members.get(id=member_id)
                yield (
                    query_id,
                    document,
                    shown_answer(answer),
                    judge.name,
                    judge.kind,
                    purpose,
                    unblinded,
                    judge.counted,
                )

    header = ["query", "document", "grade", "judge", "judge_kind", "purpose", "unblinded", "counted"]
    return naming.lines(header, rows())


def _remarks(question: Question, engines: list[Engine]) -> Iterator[str]:
    naming = _Naming(question)
    return naming.lines(remarks.HEADER, remarks.remark_rows(naming.texts))


def _labels(question: Question, consensus: str) -> Iterator[str]:
    naming = _Naming(question)

    def rows() -> Rows:
        for pool in pools_by(consensus, question, naming.texts):
            for document_id, name in document_names(pool).items():
                label = pool.item_of(document_id).label
                if label.grade is not None:
                    yield pool.query_id, name, label.grade, label.disputed

    return naming.lines(["query", "document", "grade", "disputed"], rows())


def _documents(question: Question, engines: list[Engine]) -> Iterator[str]:
    def rows() -> Rows:
        last, current = (
            0,
            question.study.documents.exclude(
                Q(status=Document.Status.RETIRED) | Q(kind=Document.Kind.SNIPPET)
            ),
        )
        while documents := list(current.filter(id__gt=last).order_by("id")[:2000]):
            last = documents[-1].id
            for document in documents:
                status, reason = document.status, document.reason
                if status == Document.Status.NO_PICTURE:
                    lacking = "picture" if document.kind == Document.Kind.IMAGE else "address"
                    status, reason = Document.Status.FAILED, f"No {lacking} was given for it"
                # With a letter first, a spreadsheet does not round it as a number.
                group = f"d{document.id}" if document.group is None else f"g{document.group:016x}"
                source = document.source if status == Document.Status.OK else ""
                yield (
                    document.name,
                    document.image_url,
                    status,
                    reason,
                    document.width,
                    document.height,
                    group,
                    source,
                )

    return csv_lines(
        ["document", "image_url", "status", "reason", "width", "height", "group", "source"], rows()
    )


OF_LABELS: dict[str, Callable[[Question, str], Iterator[str]]] = {"labels": _labels, "qrels": qrels_lines}
OF_RECORD: dict[str, Callable[[Question, list[Engine]], Iterator[str]]] = {
    "queries": _queries,
    "results": _results,
    "judgements": _judgements,
    "remarks": _remarks,
    "documents": _documents,
    "run": run_lines,
}
EXPORTS = [*OF_RECORD, *OF_LABELS]


def export(question: Question, what: str, *, engine: str = "", consensus: str = MEDIAN) -> Iterator[str]:
    if question.study.only_measures and what != "queries":
        raise Refusal("Only counts were published for this study, so it has no single results to export.")
    engines = engines_of(question)
    chosen = [each for each in engines if not engine or fold(each.name) == fold(engine)]
    known = ", ".join(each.name for each in engines) or "none"
    if engine and not chosen:
        raise Refusal(f"This study has no engine “{engine}”. It has: {known}.")
    if what == "run" and len(chosen) != 1:
        raise Refusal(f"A run holds one engine's lists. Choose it with --engine. This study has: {known}.")
    checked_consensus(consensus, question)
    return OF_LABELS[what](question, consensus) if what in OF_LABELS else OF_RECORD[what](question, chosen)
