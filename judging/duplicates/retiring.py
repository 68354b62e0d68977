"""Giving results another document, since the bytes of one that judges may have seen never change."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from judging.duplicates.groups import lock_groups, regroup
from judging.duplicates.pairs import PairBook, archived
from judging.duplicates.queue import schedule
from judging.fetching.pending import PLACEHOLDER, Job
from judging.log import log
from judging.models import Document, Judgement, Result
from judging.pictures import own_group
from judging.versions import queries_holding, touch

Status = Document.Status
MARK = "#retired-"


def _lock(study_id: int, documents: list[Document]) -> set[int]:
    """Queries before documents, as a save does; and at once all that regrouping could touch."""
    grouped = archived(study_id).filter(group__in={document.group for document in documents})
    queries = queries_holding(
        {*(document.id for document in documents), *grouped.values_list("id", flat=True)}
    )
    touch(queries)
    return queries


def _retire(document: Document) -> None:
    fields = {"name": f"{document.name}{MARK}{document.id}", "status": Status.RETIRED, "group": None}
    Document.with_unready.filter(id=document.id).update(**fields)


def _hand_over(old: Document, new: Document) -> None:
    """A grid's judgement stays with the pixels that were seen. An imported one goes with the name."""
    Result.objects.filter(document=old).update(document=new)
    Judgement.with_unready.filter(document=old, grid=None).update(document=new)


def _successor(retired: Document) -> Document:
    return Document.with_unready.get(study=retired.study_id, name=retired.name.rpartition(MARK)[0])


@transaction.atomic
def take_out(study_id: int, placeholders: QuerySet[Document]) -> None:
    """Each gives way to a fresh document, which falls back on the engine's thumbnail."""
    lock_groups(study_id)
    documents = list(placeholders.order_by("id"))
    queries = _lock(study_id, documents)
    for old in documents:
        _retire(old)
        job = Job(*(getattr(old, name) for name in Job.STORED))
        job.fail(PLACEHOLDER)
        kept = {name: getattr(job, name) for name in (*Job.STORED, "status") if name != "id"}
        _hand_over(old, Document.objects.create(name=old.name, **kept))
    touch(regroup(PairBook(study_id), {document.sha256 for document in documents}))
    schedule(queries)
    log(study_id, None, "placeholders taken out", documents=[document.id for document in documents])


@transaction.atomic
def bring_back(study_id: int, pictures: Collection[str]) -> None:
    """The documents that were retired for these pictures return, with their judgements."""
    lock_groups(study_id)
    retired = Document.objects.filter(study=study_id, sha256__in=pictures, status=Status.RETIRED)
    # Where one name has had these bytes twice, the first holder returns.
    returning = {old.name.rpartition(MARK)[0]: old for old in retired.order_by("-id")}.values()
    successors = [_successor(old) for old in returning]
    queries = _lock(study_id, [*returning, *successors])
    for old, successor in zip(returning, successors, strict=True):
        _retire(successor)
        fields = {"name": successor.name, "status": Status.OK, "group": own_group(old.sha256)}
        Document.with_unready.filter(id=old.id).update(**fields)
        _hand_over(successor, old)
    touch(regroup(PairBook(study_id), {*pictures, *(successor.sha256 for successor in successors)}))
    schedule(queries)
    log(study_id, None, "pictures brought back", documents=[old.id for old in returning])


def follow_retirements(study_id: int, results: QuerySet[Result]) -> None:
    """An import that was under way can have listed a document after it was retired."""
    for old in Document.objects.filter(
        id__in=results.filter(document__status=Status.RETIRED).values("document")
    ):
        with transaction.atomic():
            lock_groups(study_id)
            schedule(_lock(study_id, [old]))
            _hand_over(old, _successor(old))
