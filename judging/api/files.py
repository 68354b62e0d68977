from contextlib import ExitStack
from typing import Annotated, Any, Literal

from django.db import transaction
from django.http import HttpResponseBase
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from engines.refusal import Refusal
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Text, download, refuse_strays
from judging.api.studies import Created, FounderBearer, FoundersRequest
from judging.archives.pages import download_archive
from judging.design.screen import starting_screen
from judging.files import exports
from judging.files.formats.writing import WRITERS
from judging.files.importing import foresee_import, import_read
from judging.files.options import Options
from judging.files.reading import described, read_files
from judging.models import Question
from judging.pages.files import download_export
from judging.pages.uploads import uploaded_files
from judging.studies import find_question

router = Router(tags=["files"], auth=researchers)

EXPORT_TYPES = ["text/plain", *(writer.media_type for writer in WRITERS.values())]
Pair = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]+=[^\x00]+$")]


class ImportOptions(Given):
    kind: Literal["queries", "results", "judgements"] | None = Field(None, description="What the files are.")
    engine: Text = Field("", description="Whose results these are, if the file does not say.")
    query: Text = Field("", description="Which query they are for, if the file does not say.")
    judge: Text = Field("", description="Whose judgements these are, if the file does not say.")
    question: Text = Field("relevance", description="What was asked.")
    column: list[Pair] = Field([], description="OURS=THEIRS: read a column, by name or number, as our field.")
    grade: list[Pair] = Field([], description="WORD=GRADE: what a word in the file stands for.")
    header_row: int | None = Field(
        None, ge=0, le=10**6, description="The row that names the columns; 0 for none."
    )
    encoding: Text = Field("", description="Such as cp1254, if it is not to be detected.")
    dry_run: bool = Field(False, description="Say how the files would be read, and import nothing.")

    def said(self) -> Options:
        return Options(
            **self.model_dump(
                include={"kind", "engine", "query", "judge", "header_row", "encoding"}, exclude_none=True
            ),
            # The file's own text may hold an equals sign. Ours does not.
            columns=[(a.strip(), b.strip()) for a, b in (each.split("=", 1) for each in self.column)],
            grades=[(a.strip(), b.strip()) for a, b in (each.rsplit("=", 1) for each in self.grade)],
        )


class Imported(Schema):
    summary: str
    notes: list[str] = Field(description="What was taken in a way that you should check.")
    read_as: list[str] = Field(description="What each table and each of its columns was taken for.")


class ExportOptions(Given):
    format: Literal["csv", "tsv", "xlsx", "jsonl"] | None = Field(
        None, description="Of a table. Default: csv."
    )
    engine: str = Field("", description="Only this engine's results. A run needs one.")
    consensus: Literal["median", "dawid-skene"] = Field("median", description="How grades become labels.")
    question: str = Field("relevance", description="What was asked.")


class ArchiveOptions(Given):
    anonymous: bool = Field(False, description="Leave the judges' names out.")


class NewName(Given):
    slug: Text = Field(description="The new study's name, which must be free.")


class Arrived(Created):
    notes: list[str] = Field(description="What to do, or to know, before going on.")


@router.post("/studies/{slug}/imports", response=Imported)
def import_(
    request: ResearchersRequest, slug: str, files: File[list[UploadedFile]], options: Form[ImportOptions]
) -> dict[str, Any]:
    """All of the files or none, in the order given, as `evalsite import` does. Send pictures in a zip."""
    refuse_strays(request, ImportOptions, in_form=True)
    by, sources = request.auth, uploaded_files(request)
    screens = options.question == Question.Key.SCREEN
    with ExitStack() as stack:
        if screens and options.dry_run:  # which must not start the screen
            stack.enter_context(transaction.atomic())
            stack.callback(transaction.set_rollback, True)
        if screens:
            question = stack.enter_context(starting_screen(by.study, by=by))
        else:
            question = find_question(by.study, options.question)
        read = read_files(sources, options.said(), question.scale)
        read_as = [line for each in read for line in described(each)]
        outcome = foresee_import(question, read) if options.dry_run else import_read(question, read, by=by)
    return {"summary": outcome.summary, "notes": outcome.notes, "read_as": read_as}


@router.get("/studies/{slug}/exports/{what}", openapi_extra=download(*EXPORT_TYPES))
def export(
    request: ResearchersRequest, slug: str, what: str, options: Query[ExportOptions]
) -> HttpResponseBase:
    """Streams queries, results, judgements, remarks, labels, documents, qrels, run or quepid.

    All but queries and documents mark you as unblinded. For qrels and a run, the header Evalsite-Advice
    has the options to give trec_eval.
    """
    refuse_strays(request, ExportOptions)
    if what not in exports.EXPORTS:
        raise Refusal(f"There is no export “{what}”. There are: {', '.join(exports.EXPORTS)}.")
    question = find_question(request.auth.study, options.question)
    chosen = options.model_dump(exclude={"question"}, exclude_none=True)
    return download_export(request.auth, question, what, **chosen)


@router.get("/studies/{slug}/archive", openapi_extra=download("application/zip"))
def export_archive(
    request: ResearchersRequest, slug: str, options: Query[ArchiveOptions]
) -> HttpResponseBase:
    """Streams the whole study as one zip, and marks you as unblinded."""
    refuse_strays(request, ArchiveOptions)  # a misspelt `anonymous` must not let the names out
    return download_archive(request, slug)


@router.post("/archives", auth=FounderBearer(), response={201: Arrived})
def import_an_archive(request: FoundersRequest, file: File[UploadedFile], name: Form[NewName]) -> Status[Any]:
    """Creates a study. Your token does not open it: the reply holds one that does."""
    from judging.archives.reading import arrival_notes, import_archive

    study = import_archive(file, slug=name.slug, owner=request.auth.account)
    return Status(201, {"study": study, "notes": arrival_notes(study), "token": request.auth.enter(study)})
