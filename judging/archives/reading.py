"""Making a new study from an archive: all of it, or nothing."""

import shutil
import zipfile
from itertools import islice
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError

from engines.refusal import Refusal
from judging.archives.admitting import Admitting
from judging.archives.arriving import Arriving
from judging.archives.loading import Loader, checked_rows, refusal_at
from judging.archives.manifest import FORMAT, LABEL, MANIFEST
from judging.archives.package import MB, UNREADABLE, Package, root_of
from judging.archives.snapshot import Row
from judging.archives.staging import Stage, discard, sweep_arrivals
from judging.archives.tables import TABLES
from judging.jobs import wake_on_commit
from judging.log import log
from judging.members import add_owner
from judging.models import AskedPage, Comparison, Origin, Question, Study
from judging.studies import SLUG
from judging.text import count

IMPORTED = "archive imported"
FIRST_NAME_AT = 30  # in a zip


def is_archive(file: IO[bytes]) -> bool:
    """Whether a seekable binary file says that it is a study archive. It is left at its start."""
    try:
        file.seek(0)
        head = file.read(100)
        if not head.startswith(b"PK"):
            return False
        if head[FIRST_NAME_AT:].startswith(LABEL.encode()):
            return True
        packed = zipfile.ZipFile(file)
        if (root := root_of(packed)) is None:
            return False
        with packed.open(root + MANIFEST) as manifest:
            return f'"{FORMAT}"'.encode() in manifest.read(MB)
    except UNREADABLE:
        return False
    finally:
        file.seek(0)


def import_archive(file: IO[bytes], *, slug: str, owner: User | None) -> Study:
    _check_name(slug)
    package = Package(file)
    _check_room(package)
    package.verify_tables()
    sweep_arrivals()
    stage = Stage(_study_settings(package))
    try:
        admitting = Admitting(Arriving(package, stage))
        loaders = {name: Loader(table, admitting) for name, table in TABLES.items() if name != "study"}
        for loader in loaders.values():
            loader.load()
        if Question.Key.RELEVANCE not in admitting.question_keys:
            raise Refusal(f"{TABLES['questions'].path} lacks the question “relevance”.")
        stage.move_files_in()
        with stage.step():
            lots = {name: loaders[name].lots.stretches for name in ("queries", "documents")}
            Origin.objects.create(study=stage.study, **lots)
            return _open(admitting, slug, owner)
    finally:
        discard(Study.with_arriving.filter(id=stage.study.id))


def arrival_notes(study: Study) -> list[str]:
    """What the importer has to do, or to know, before going on."""
    facts = study.events.filter(action=IMPORTED).latest("id").details
    notes = []
    if study.members.filter(user=None, removed=False, kind="person").exists():
        notes.append("Links and tokens are not in an archive. Give each judge a new link to go on judging.")
    if study.engines.filter(connection__isnull=False, connection__secrets={}).exists():
        notes.append("Keys are not in an archive. Give them again to the engines that need one.")
    if facts["stopped_runs"]:
        notes.append(f"Stopped {count(facts['stopped_runs'], 'unfinished run')}. Retry to ask for the rest.")
    if hours := facts["schedule_hours"]:
        notes.append(
            f"Runs were repeated every {count(hours, 'hour')}. They are not, until you set that again."
        )
    if lost := facts["lost_files"]:
        notes.append(f"The study had lost {count(lost, 'file')} before it was archived.")
    return notes


def _taken(slug: str) -> Refusal:
    return Refusal(
        f"A study called “{slug}” already exists. An archive makes a new one: choose another name."
    )


def _check_name(slug: str) -> None:
    if not SLUG.fullmatch(slug):
        raise Refusal(f"“{slug[:100]}” cannot name a study. Use up to 64 letters (a-z), digits, - and _.")
    if Study.objects.filter(slug=slug).exists():
        raise _taken(slug)


def _check_room(package: Package) -> None:
    settings.ARCHIVE_ROOT.mkdir(parents=True, exist_ok=True)
    if package.unpacked_size > (free := shutil.disk_usage(settings.ARCHIVE_ROOT).free):
        raise Refusal(
            f"The archive needs {package.unpacked_size // MB:,} MB, and the disk has {free // MB:,}."
        )


def _study_settings(package: Package) -> Row:
    table = TABLES["study"]
    rows = [row for *_, row in islice(checked_rows(package, table), 2)]
    if len(rows) != 1:
        raise Refusal(f"{table.path} must have exactly one line.")
    if not any(topic == "" and None not in limits for topic, *limits in rows[0]["bands"]):
        raise refusal_at(table, 1, "bands: The study's own row, with all three limits, is missing.")
    return {table.field_of(name): value for name, value in rows[0].items()}


def _open(admitting: Admitting, slug: str, owner: User | None) -> Study:
    try:
        study = admitting.stage.reveal(slug)
    except IntegrityError:
        raise _taken(slug) from None
    Comparison.objects.bulk_create(admitting.comparisons_due.values(), batch_size=5000)
    AskedPage.objects.bulk_create(admitting.pages_due.values(), batch_size=5000, ignore_conflicts=True)
    manifest = admitting.arriving.package.manifest
    log(
        study.id,
        add_owner(study, owner) if owner else None,
        IMPORTED,
        version=manifest.version,
        anonymous=manifest.anonymous,
        lost_files=len(manifest.lost_files),
        schedule_hours=admitting.schedule_hours,
        stopped_runs=admitting.stopped_runs,
    )
    wake_on_commit("sweep")
    return study
