"""Finding a host's “image not available” picture among those that were fetched, and taking it out."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from engines.duplicates.placeholders import looks_like_notice, shows_something_else
from engines.http import Client, FetchError
from engines.pictures import NotAPicture, preview
from judging import bulk
from judging.duplicates.groups import lock_groups, regroup
from judging.duplicates.pairs import PairBook, archived
from judging.duplicates.queue import Turn, schedule
from judging.fetching.pending import PLACEHOLDER, Job
from judging.log import log
from judging.models import Document, Judgement, Result, Ruling
from judging.pictures import archive
from judging.versions import queries_holding, queries_listing, touch

THUMBNAILS_ASKED = 3  # per suspect picture
DEADLINE = 5  # seconds
# With no thumbnail to check against, a notice must come from this many addresses of one host.
ADDRESSES_ACROSS_QUERIES, ADDRESSES_IN_ONE_QUERY = 3, 5


class Copy(NamedTuple):
    id: int
    host: str
    image_url: str
    thumbnail_url: str


def replace_placeholders(turn: Turn, results: QuerySet[Result]) -> None:
    study_id = turn.study_id
    fetched = set(
        results.exclude(document__source=Document.Source.UPLOAD).values_list("document__sha256", flat=True)
    )
    rulings: dict[str, bool] = {}
    copies: dict[str, list[Copy]] = {}
    for some in bulk.chunks(fetched, 10_000):
        rulings.update(
            Ruling.objects.filter(study=study_id, sha256__in=some).values_list("sha256", "placeholder")
        )
        originals = (
            archived(study_id).filter(sha256__in=some, source=Document.Source.ORIGINAL).exclude(host="")
        )
        for sha256, *facts in originals.values_list("sha256", *Copy._fields):
            if sha256 not in rulings:
                copies.setdefault(sha256, []).append(Copy(*facts))
    found = _rule_on(copies, turn)
    Ruling.objects.bulk_create(
        [Ruling(study_id=study_id, sha256=sha256, placeholder=verdict) for sha256, verdict in found.items()],
        ignore_conflicts=True,
    )
    take_out(study_id, [sha256 for sha256, placeholder in (rulings | found).items() if placeholder])


def _rule_on(copies: dict[str, list[Copy]], turn: Turn) -> dict[str, bool]:
    """Where there is evidence either way. The engine's own thumbnail is the best: it saw the real picture."""
    files, rulings = archive(), {}
    to_check: dict[str, list[str]] = {}
    for sha256, own in copies.items():
        addresses = {copy.image_url: copy for copy in own}.values()
        urls = sorted({copy.thumbnail_url for copy in own} - {"", *(copy.image_url for copy in own)})
        if urls and (len(addresses) > 1 or looks_like_notice(files.thumbnail(sha256))):
            to_check[sha256] = urls[:THUMBNAILS_ASKED]
        from_one_host = max(Counter(copy.host for copy in addresses).values())
        if from_one_host >= ADDRESSES_ACROSS_QUERIES and looks_like_notice(files.thumbnail(sha256)):
            across = len(queries_listing(copy.id for copy in own)) > 1
            if across or from_one_host >= ADDRESSES_IN_ONE_QUERY:
                rulings[sha256] = True
    for some in bulk.chunks(to_check, 4):
        thumbnails = asyncio.run(_engine_thumbnails({url for sha256 in some for url in to_check[sha256]}))
        turn.keep_alive()
        for sha256 in some:
            theirs = [thumbnails[url] for url in to_check[sha256] if url in thumbnails]
            if theirs:
                differing = sum(shows_something_else(files.thumbnail(sha256), each) for each in theirs)
                rulings[sha256] = differing * 2 > len(theirs)
    return rulings


async def _engine_thumbnails(urls: Iterable[str]) -> dict[str, bytes]:
    thumbnails: dict[str, bytes] = {}

    async def get(url: str) -> None:
        try:
            thumbnails[url] = preview((await client.get(url)).body).thumbnail
        except (FetchError, NotAPicture):
            return  # then it is no evidence

    async with Client(allow=settings.FETCH_ALLOW, deadline=DEADLINE) as client:
        await asyncio.gather(*map(get, urls))
    return thumbnails


def take_out(study_id: int, placeholders: Collection[str]) -> None:
    """Each result gets a fresh document, which falls back on the engine's thumbnail.

    The old document stays, under another name: whoever judged it in a grid judged the notice.
    """
    if not placeholders:
        return
    with transaction.atomic():
        lock_groups(study_id)
        documents = list(archived(study_id).filter(sha256__in=placeholders).order_by("id"))
        queries = queries_holding([document.id for document in documents])
        for old in documents:
            retired = {"name": f"{old.name}#placeholder-{old.id}", "status": Document.Status.PLACEHOLDER}
            Document.with_unready.filter(id=old.id).update(group=None, **retired)
            job = Job(*(getattr(old, name) for name in Job.STORED))
            job.fail(PLACEHOLDER)
            kept = {name: getattr(job, name) for name in (*Job.STORED, "status") if name != "id"}
            new = Document.objects.create(name=old.name, **kept)
            Result.objects.filter(document=old).update(document=new)
            # An imported judgement is about the document of that name, whatever its host sent us.
            Judgement.with_unready.filter(document=old, grid=None).update(document=new)
        touch(queries | regroup(PairBook(study_id), set(placeholders)))
        schedule(queries)
        log(study_id, None, "placeholders taken out", documents=[document.id for document in documents])
