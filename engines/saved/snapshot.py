"""From the file that the bookmarklet makes to a listing."""

import json
from dataclasses import asdict, replace
from datetime import UTC, datetime

from engines.listing import Listing, RawReply
from engines.saved.failures import Blocked, UnknownLayout
from engines.saved.reading import NEXT_PAGE, read_page
from engines.saved.snapshot_engines import as_shown
from engines.saved.snapshot_format import Snapshot, parse_snapshot
from engines.saved.snapshot_grid import host_of, read_grid, site_listing
from engines.saved.snapshot_places import without_notes

ENGINES = {"google", "bing", "yandex", "ya", "yahoo"}


def read_snapshot(data: bytes) -> Listing | None:
    """None if the data is not a snapshot."""
    snapshot = parse_snapshot(data)
    return listing_of(snapshot) if snapshot else None


def listing_of(snapshot: Snapshot) -> Listing:
    return _finished(_read(snapshot), snapshot)


def nothing_found(snapshot: Snapshot) -> Listing:
    """On the researcher's word, for a page that has no grid."""
    listing = site_listing(snapshot, [])
    listing.warnings.append("The researcher read on the page that the site found nothing.")
    return _finished(listing, snapshot)


def _read(snapshot: Snapshot) -> Listing:
    if not snapshot.html:
        return read_grid(snapshot)
    is_engine = not ENGINES.isdisjoint(host_of(snapshot.url).split("."))
    try:
        return as_shown(read_page(without_notes(snapshot.html), snapshot.url), snapshot)
    except Blocked:
        if is_engine or len(snapshot.tiles) < 2:  # a shop may have a CAPTCHA in some form beside its grid
            raise
    except UnknownLayout:
        pass
    listing = read_grid(snapshot)
    if is_engine:
        listing.warnings.append(
            "This layout of the engine is unknown, so the page’s main grid was taken. "
            "Check that it holds the results and nothing else."
        )
    return listing


def _finished(listing: Listing, snapshot: Snapshot) -> Listing:
    if len(listing.hits) > snapshot.depth:
        listing.settings.pop(NEXT_PAGE, None)
    hits = listing.hits = listing.hits[: snapshot.depth]
    if 0 < len(hits) < snapshot.depth and listing.first_rank == 1:
        why = "the page ended" if snapshot.ended == "end" else "scrolling stopped"
        listing.warnings.append(f"Only {len(hits)} of {snapshot.depth} results were there when {why}.")
    listing.captured_at = min(snapshot.captured_at, datetime.now(UTC)).astimezone(UTC)
    listing.settings |= {
        "source": "bookmarklet",
        "site": listing.settings.get("site") or host_of(snapshot.url),
        "window": "{}x{}".format(*snapshot.window),
        "browser language": snapshot.language,
    }
    # The snapshot itself is not kept: its markup and address may tell who was signed in.
    seen = [replace(hit, thumbnail_url="") if hit.thumbnail_url[:5] == "data:" else hit for hit in hits]
    record = {"query": listing.query, "first_rank": listing.first_rank, "shown": list(map(asdict, seen))}
    listing.replies.append(RawReply(json.dumps(record).encode(), "application/json"))
    return listing
