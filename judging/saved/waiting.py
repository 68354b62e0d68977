"""Uploads that wait for their member to check them, and then to import or drop them."""

import json
import shutil
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engines.listing import Hit, Listing, RawReply
from engines.refusal import Refusal
from judging.files.importing import Outcome
from judging.files.sources import Source
from judging.log import log
from judging.models import Member, Upload
from judging.saved.arrivals import Arrival, read_listing
from judging.saved.storing import store

KEPT_FOR = timedelta(hours=24)
MAX_WAITING = 100
GONE = "Those files no longer wait here: they were imported or dropped, or have expired."


def folder_of(upload: Upload) -> Path:
    return _folders() / upload.folder


def _folders() -> Path:
    return Path(settings.HOME) / "waiting"


def sweep_expired() -> None:
    expired = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if expired.exists():  # a delete would take SQLite's write lock even for nothing
        expired.only("id").delete()
    # By age, since a row also goes with its member or its study.
    for first_file in _folders().glob("*/0"):
        with suppress(FileNotFoundError):
            if first_file.stat().st_mtime < (timezone.now() - KEPT_FOR).timestamp():
                shutil.rmtree(first_file.parent, ignore_errors=True)


def waiting_for(member: Member, *, tables: bool = False) -> QuerySet[Upload]:
    sweep_expired()
    uploads = member.uploads.exclude(folder="") if tables else member.uploads.filter(folder="")
    return uploads.order_by("id")


def check_room(member: Member, files: int) -> None:
    if files and waiting_for(member).count() + files > MAX_WAITING:
        raise Refusal(f"Up to {MAX_WAITING} saved pages can wait at a time. Import or drop some first.")


def receive(member: Member, sources: Sequence[Source], *, engine: str = "") -> None:
    """A file that cannot be read waits too, to show why."""
    check_room(member, len(sources))
    uploads = [Upload(member=member, name=source.name, engine=engine) for source in sources]
    for upload, source in zip(uploads, sources, strict=True):
        try:
            upload.listing = _packed(read_listing(source))
        except Refusal as refusal:
            upload.refusal = str(refusal)
    with transaction.atomic():
        Upload.objects.bulk_create(uploads, batch_size=10)
        log(member.study_id, member, "saved pages uploaded", files=[upload.name for upload in uploads])


def arrival_of(upload: Upload) -> Arrival:
    return Arrival(upload.name, _unpacked(bytes(upload.listing)), upload.engine, upload.query, upload.screens)


def commit(member: Member, uploads: Sequence[Upload]) -> Outcome:
    outcome = store(member.study, [arrival_of(upload) for upload in uploads], by=member)
    drop(member, uploads)
    return outcome


def drop(member: Member, uploads: Sequence[Upload]) -> None:
    folders = [folder_of(upload) for upload in uploads if upload.folder]
    with transaction.atomic():
        member.uploads.filter(id__in=[upload.id for upload in uploads]).only("id").delete()
        event = "tables cleared" if folders else "saved pages cleared"
        log(member.study_id, member, event, files=[upload.name for upload in uploads])
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _packed(listing: Listing) -> bytes:
    fields = asdict(replace(listing, replies=[], picture=None))
    fields["replies"] = [(b64encode(reply.body).decode(), reply.media_type) for reply in listing.replies]
    return json.dumps(fields, default=datetime.isoformat).encode()


def _unpacked(data: bytes) -> Listing:
    fields = json.loads(data)
    fields["hits"] = [Hit(**hit) for hit in fields["hits"]]
    fields["replies"] = [RawReply(b64decode(body), media_type) for body, media_type in fields["replies"]]
    fields["captured_at"] = fields["captured_at"] and datetime.fromisoformat(fields["captured_at"])
    return Listing(**fields)
