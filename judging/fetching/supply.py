"""A researcher's own copy of a picture that could not be downloaded."""

from django.db import transaction

from engines.pictures import preview
from engines.refusal import Refusal
from judging.fetching.pending import restart
from judging.files.sources import MAX_PICTURE_BYTES, check_size
from judging.log import log
from judging.models import Document, Member
from judging.pictures import archive


def supply_picture(document: Document, data: bytes, *, by: Member) -> None:
    check_size("The file", len(data), MAX_PICTURE_BYTES)
    preview(data)  # to say at once if it is no picture
    files = archive()
    sha256 = files.add(data)
    files.sync()
    with transaction.atomic():
        if not restart(Document.objects.filter(id=document.id), sha256=sha256):
            raise Refusal(
                "This result has a picture by now, and one that judges may have seen is never replaced."
            )
        log(document.study_id, by, "picture uploaded", document=document.id, sha256=sha256)
