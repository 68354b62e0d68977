"""The picture that a known-item query should find."""

import hashlib

from django.db import transaction

from engines.refusal import Refusal
from judging.fetching.pending import host_of
from judging.files.sources import MAX_PICTURE_BYTES, check_size
from judging.log import log
from judging.models import Document, Member, Query, Result, Study, Target
from judging.pictures import archive
from judging.text import fold
from judging.versions import touch
from judging.webpages.sources import request_pages

MAX_ADDRESS = 2000


def find_query(study: Study, given: str) -> Query:
    """By its id, else by its text."""
    queries = list(study.queries.all())
    found = [query for query in queries if query.key and query.key == given]
    found = found or [query for query in queries if query.text == given]
    found = found or [query for query in queries if fold(query.text) == fold(given)]
    if len(found) != 1:
        problem = "Several queries read" if found else "This study has no query"
        raise Refusal(f"{problem} “{given[:80]}”. Give one query's id or text.")
    return found[0]


def set_target(query: Query, picture: bytes, *, page_url: str, by: Member | None) -> Target:
    """It replaces any earlier one. Its page is sent for, to check the probe against."""
    from engines.pictures import NotAPicture, preview

    if query.study.kind != Study.Kind.IMAGES:
        raise Refusal("Only a study of images has target pictures.")
    page_url = _checked_address(page_url)
    check_size("The picture", len(picture), MAX_PICTURE_BYTES)
    try:
        seen = preview(picture)
    except NotAPicture as cause:
        raise Refusal(f"{str(cause).rstrip('.')}. The target was not changed.") from None
    sha256, files = hashlib.sha256(picture).hexdigest(), archive()
    files.add(picture)
    files.add_thumbnail(sha256, seen.thumbnail)
    files.sync()
    facts = {name: getattr(seen, name) for name in ("width", "height", "dhash", "fingerprint")}
    request_pages(query.study, [page_url], by=by)
    with transaction.atomic():
        touch([query.id])
        log(query.study_id, by, "target set", query=query.id, sha256=sha256, page_url=page_url)
        defaults = {"sha256": sha256, "page_url": page_url, **facts}
        return Target.objects.update_or_create(query=query, defaults=defaults)[0]


def _checked_address(given: str) -> str:
    address = given.strip()
    if address and not (host_of(address) and address.isprintable() and len(address) <= MAX_ADDRESS):
        raise Refusal(
            f"The page's address must start with http:// or https://, and have at most {MAX_ADDRESS:,} "
            "characters. The target was not changed."
        )
    return address


def target_from_archive(query: Query, sha256: str, *, page_url: str, by: Member | None) -> Target:
    try:
        picture = archive().read(sha256)
    except FileNotFoundError:
        raise Refusal("That picture is missing from the archive. Upload it instead.") from None
    return set_target(query, picture, page_url=page_url, by=by)


def target_from_result(query: Query, document: Document, *, page_url: str, by: Member | None) -> Target:
    """Without an address, its page is the one that an engine gave for it."""
    if document.kind != Document.Kind.IMAGE or document.status != Document.Status.OK:
        raise Refusal(
            f"“{document.name[:80]}” has no archived picture. Fetch it first, or upload the target."
        )
    given = Result.objects.filter(document=document).order_by("id").values_list("page_url", flat=True)
    page_url = page_url.strip() or next(filter(host_of, given), "")
    return target_from_archive(query, document.sha256, page_url=page_url, by=by)


def change_target_page(query: Query, page_url: str, *, by: Member | None) -> Target:
    target = Target.objects.filter(query=query).first()
    if target is None:
        raise Refusal("This query has no target yet. Choose a picture too.")
    return target_from_archive(query, target.sha256, page_url=page_url, by=by)


@transaction.atomic
def remove_target(query: Query, *, by: Member | None) -> None:
    touch([query.id])
    if Target.objects.filter(query=query).delete()[0]:
        log(query.study_id, by, "target removed", query=query.id)
