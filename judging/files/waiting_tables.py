"""Uploaded tables, which wait on disk while their member chooses how they are read."""

import json
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import IO, Any

from django.db import transaction

from engines.refusal import Refusal
from judging.files import formats
from judging.files.choices import Choices
from judging.files.options import Options
from judging.files.plan import Plan
from judging.files.reading import content_of, find_tables, is_beside
from judging.files.samples import sample_of, table_of
from judging.files.sources import Source, from_upload
from judging.files.tables import Table
from judging.log import log
from judging.models import Member, Question, Upload
from judging.saved.waiting import GONE, folder_of, waiting_for

MAX_UPLOADS = 10
SMALL_BYTES = 5_000_000  # up to this, with no table cut short, each preview is of the whole import


@dataclass(frozen=True)
class Part:
    """A table of an upload, or else a file that could not be read."""

    key: str  # of its choices
    file: int
    source: Source
    table: Table | None
    refusal: str = ""
    content: str = ""
    beside: bool = False  # a sheet without data, which is left out unless its columns are mapped


def receive(member: Member, files: Sequence[IO[bytes]], choices: Choices) -> Upload:
    if waiting_for(member, tables=True).count() >= MAX_UPLOADS:
        raise Refusal(f"Up to {MAX_UPLOADS} uploads can wait at a time. Import or drop one, under “Files”.")
    upload = Upload(member=member, name=", ".join(choices.files), folder=secrets.token_hex(16))
    upload.choices = choices.model_dump(mode="json")
    folder_of(upload).mkdir(parents=True)
    for number, file in enumerate(files):
        file.seek(0)
        with (folder_of(upload) / str(number)).open("wb") as kept:
            shutil.copyfileobj(file, kept)
    with transaction.atomic():
        upload.save()
        log(member.study_id, member, "tables uploaded", files=choices.files)
    return upload


def choose(upload: Upload, choices: Choices) -> None:
    upload.choices = choices.model_dump(mode="json")
    Upload.objects.filter(id=upload.id).update(choices=upload.choices)


def is_small(upload: Upload, samples: Sequence[Part]) -> bool:
    size = sum(path.stat().st_size for path in folder_of(upload).glob("[0-9]*"))
    return size <= SMALL_BYTES and not any(part.table and part.table.cut_short for part in samples)


@contextmanager
def whole_parts(upload: Upload, choices: Choices) -> Iterator[list[Part]]:
    """Their zips stay open inside the block, for the pictures."""
    with ExitStack() as stack:
        parts: list[Part] = []
        for number, name in enumerate(choices.files):
            path = folder_of(upload) / str(number)
            try:
                file = stack.enter_context(path.open("rb"))
            except FileNotFoundError:
                raise Refusal(GONE) from None
            for index, source in enumerate(from_upload(name, file, path.stat().st_size)):
                parts += _parts_of(source, f"{number}-{index}", number, choices)
        yield parts


def _parts_of(source: Source, prefix: str, file: int, choices: Choices) -> list[Part]:
    first = choices.of(f"{prefix}-0").options()
    try:
        tables = find_tables(source, first, each=lambda number: choices.of(f"{prefix}-{number}").options())
        if tables is None:
            raise Refusal(f"{source.name} is a saved page or reply. Upload it by itself, under “Results”.")
    except Refusal as refusal:
        return [Part(f"{prefix}-0", file, source, None, str(refusal))]
    # Another tool's file is one thing to choose for, however many tables it makes.
    keys = [f"{prefix}-{0 if table.kind else number}" for number, table in enumerate(tables)]
    return [
        Part(key, file, source, table, "", content_of(source, table), is_beside(table, tables, Options()))
        for key, table in zip(keys, tables, strict=True)
    ]


def sampled_parts(upload: Upload, choices: Choices, question: Question) -> list[Part]:
    """The files are read again only after a choice that can change their rows."""
    facts = {"engine", "query", "encoding", "header_row"}
    usual = choices.usual.model_dump(include=facts)
    chosen = {key: each.model_dump(include=facts) for key, each in choices.tables.items()}
    stamp = {key: each for key, each in chosen.items() if each != usual}
    path = folder_of(upload) / "samples.json"
    kept: dict[str, Any] = {}
    with suppress(FileNotFoundError, ValueError):  # another tab may be writing it
        kept = json.loads(path.read_bytes())
    if kept.get("stamp") != stamp:
        with whole_parts(upload, choices) as parts:
            plan = Plan(question)
            kept = {"stamp": stamp, "parts": [_sampled(part, plan, len(parts)) for part in parts]}
        path.write_text(json.dumps(kept))
    return [
        Part(
            **each
            | {"source": Source(each["source"], b""), "table": each["table"] and table_of(each["table"])}
        )
        for each in kept["parts"]
    ]


def _sampled(part: Part, plan: Plan, among: int) -> dict[str, Any]:
    if table := part.table:
        with suppress(Refusal):  # checking all of it tells why
            table = replace(formats.fitted(table, plan), notes=table.notes)
    return {**vars(part), "source": part.source.name, "table": table and sample_of(table, among=among)}
