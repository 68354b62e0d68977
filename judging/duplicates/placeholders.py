"""Telling a host's “image not available” picture from a real one that several addresses share."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from django.conf import settings
from django.db.models import QuerySet

from engines.duplicates.placeholders import looks_like_notice, shows_something_else
from engines.http import Client, FetchError
from engines.pictures import NotAPicture, preview
from judging import bulk
from judging.duplicates.pairs import archived
from judging.duplicates.retiring import take_out
from judging.fetching.hosts import PER_HOST
from judging.fetching.pending import host_of
from judging.models import Document, Result, Ruling
from judging.pictures import archive
from judging.versions import queries_listing

Source = Document.Source
THUMBNAILS_ASKED = 3  # per suspect picture
DEADLINE = 4  # seconds, for all of a turn's thumbnails together
# With no thumbnail to check against, a notice must come from this many addresses of one host.
ADDRESSES_ACROSS_QUERIES, ADDRESSES_IN_ONE_QUERY = 3, 5
# These make no other address: hosts often answer every size with one file.
SIZE_PARAMETER = re.compile(r"(?<=[?&])(w|h|width|height|size|resize|fit|quality|dpr|v|utm_\w+)=[^&]*&?")


@dataclass
class Suspect:
    sha256: str
    documents: list[int] = field(default_factory=list)
    hosts: dict[str, str] = field(default_factory=dict)  # by address
    thumbnail_urls: set[str] = field(default_factory=set)

    @cached_property
    def is_notice(self) -> bool:
        return looks_like_notice(archive().thumbnail(self.sha256))

    def urls_to_check(self) -> list[str]:
        urls = sorted(self.thumbnail_urls)[:THUMBNAILS_ASKED]
        return urls if urls and (min(len(self.hosts), len(urls)) > 1 or self.is_notice) else []

    def is_placeholder(self, thumbnails: list[bytes]) -> bool | None:
        """None without evidence. The engine's thumbnails are the best: it saw the real pictures."""
        differing = [
            each for each in thumbnails if shows_something_else(archive().thumbnail(self.sha256), each)
        ]
        matching = len(thumbnails) - len(differing)
        others = [each for each in differing if not looks_like_notice(each)]
        if matching or others:
            if self.is_notice:
                return len(others) > matching
            # One stale thumbnail says little against a photo; several different ones for the same bytes do.
            return not matching and any(shows_something_else(*pair) for pair in combinations(others, 2))
        from_one_host = max(Counter(self.hosts.values()).values())
        if from_one_host < ADDRESSES_ACROSS_QUERIES or not self.is_notice:
            return None
        return from_one_host >= ADDRESSES_IN_ONE_QUERY or len(queries_listing(self.documents)) > 1 or None


def replace_placeholders(study_id: int, results: QuerySet[Result]) -> None:
    fetched = archived(study_id).exclude(source=Source.UPLOAD).exclude(host="")
    placeholders: list[str] = []
    suspects: dict[str, Suspect] = {}
    for some in bulk.chunks(set(results.values_list("document__sha256", flat=True)), 10_000):
        for document_id, sha256, source, host, image_url, thumbnail_url in fetched.filter(
            sha256__in=some
        ).values_list("id", "sha256", "source", "host", "image_url", "thumbnail_url"):
            suspect = suspects.setdefault(sha256, Suspect(sha256))
            suspect.documents.append(document_id)
            suspect.hosts[SIZE_PARAMETER.sub("", image_url or thumbnail_url).rstrip("?&")] = host
            if source == Source.ORIGINAL and thumbnail_url not in ("", image_url):
                suspect.thumbnail_urls.add(thumbnail_url)
        for ruling in Ruling.objects.filter(study=study_id, sha256__in=some):
            if ruling.sha256 in suspects and not ruling.is_outgrown_by(len(suspects[ruling.sha256].hosts)):
                del suspects[ruling.sha256]
                placeholders += [ruling.sha256] * ruling.placeholder
    urls = {sha256: suspect.urls_to_check() for sha256, suspect in suspects.items()}
    wanted = {url for some_urls in urls.values() for url in some_urls}
    thumbnails = asyncio.run(_engine_thumbnails(wanted)) if wanted else {}
    for sha256, suspect in suspects.items():
        verdict = suspect.is_placeholder([thumbnails[url] for url in urls[sha256] if url in thumbnails])
        if verdict is not None:
            evidence = {"placeholder": verdict, "addresses": len(suspect.hosts)}
            ruling, _ = Ruling.objects.get_or_create(study_id=study_id, sha256=sha256, defaults=evidence)
            # A researcher may have ruled meanwhile.
            if Ruling.objects.filter(id=ruling.id, addresses__isnull=False).update(**evidence) and verdict:
                placeholders.append(sha256)
    if placeholders:
        take_out(study_id, fetched.filter(sha256__in=placeholders))


async def _engine_thumbnails(urls: Iterable[str]) -> dict[str, bytes]:
    """Those that come in time. The rest are no evidence."""
    thumbnails: dict[str, bytes] = {}
    turns: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(PER_HOST))

    async def get(url: str) -> None:
        with suppress(FetchError, NotAPicture):
            async with turns[host_of(url)]:
                thumbnails[url] = preview((await client.get(url)).body).thumbnail

    async with Client(allow=settings.FETCH_ALLOW, max_bytes=5_000_000) as client:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*map(get, sorted(urls))), DEADLINE)
    return thumbnails
