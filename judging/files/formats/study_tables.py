"""The parts of a study as tables that import again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from operator import itemgetter
from typing import Any

from django.db.models import Q

from judging import bulk
from judging.crowd import pools_by
from judging.design.query_table import query_table
from judging.files import remarks
from judging.files.drafts import reused_paths
from judging.files.trec import with_names
from judging.grids.save import shown_answer
from judging.models import RULINGS, Capture, Document, Engine, Judgement, Purpose, Question, Result
from judging.origins import lots_of
from judging.pool import GROUP
from judging.scales import CANNOT

QUERIES_AT_ONCE = 50
Rows = Iterator[tuple[Any, ...]]
Headed = tuple[list[str], Iterable[Sequence[Any]]]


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

    def headed(self, header: list[str], rows: Rows) -> Headed:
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

        return header + more, map(named, rows)


def queries_table(question: Question, engines: list[Engine]) -> Headed:
    return query_table(question.study)


def results_table(question: Question, engines: list[Engine]) -> Headed:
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
    nothing = [(None, None, *[""] * (len(columns) - 1))]  # the one row of an empty list
    naming = _Naming(question)

    def rows() -> Rows:
        for query_ids in bulk.chunks(naming.texts, QUERIES_AT_ONCE):
            captures = Capture.objects.filter(query__in=query_ids, engine__in=engines, error="")
            latest = {
                (row[0], row[1]): row[2]
                for row in captures.order_by("id").values_list("query", "engine", "id")
            }
            results = Result.objects.filter(capture__in=latest.values()).order_by("capture", "rank")
            lists = {
                capture_id: list(listed)
                for capture_id, listed in groupby(results.values_list("capture", *columns), itemgetter(0))
            }
            for query_id, engine in product(query_ids, engines):
                if capture_id := latest.get((query_id, engine.id)):
                    for result in lists.get(capture_id, nothing):
                        yield query_id, engine.name, *result[1:]

    return naming.headed(header, rows())


def judgements_table(question: Question, engines: list[Engine]) -> Headed:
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
    return naming.headed(header, rows())


def remarks_table(question: Question, engines: list[Engine]) -> Headed:
    naming = _Naming(question)
    return naming.headed(remarks.HEADER, remarks.remark_rows(naming.texts))


def labels_table(question: Question, consensus: str) -> Headed:
    naming = _Naming(question)

    def rows() -> Rows:
        for pool, names in with_names(pools_by(consensus, question, naming.texts)):
            for document_id, name in names.items():
                label = pool.item_of(document_id).label
                if label.grade is not None:
                    yield pool.query_id, name, label.grade, label.disputed

    return naming.headed(["query", "document", "grade", "disputed"], rows())


def documents_table(question: Question, engines: list[Engine]) -> Headed:
    foreign = "" if question.subject == Question.Key.PAGE_IMAGE else Document.Kind.ON_PAGE
    lots = lots_of(question.study).documents

    def rows() -> Rows:
        last, current = (
            0,
            question.study.documents.exclude(
                Q(status=Document.Status.RETIRED) | Q(kind__in=(Document.Kind.SNIPPET, foreign))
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
                group = f"d{lots.of(document.id)}" if document.group is None else f"g{document.group:016x}"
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

    return ["document", "image_url", "status", "reason", "width", "height", "group", "source"], rows()
