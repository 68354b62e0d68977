"""A known engine's results as the browser showed them: read from the markup, and ordered by their places."""

from dataclasses import replace

from engines.listing import Hit, Listing
from engines.saved import yandex_images
from engines.saved.snapshot_format import Snapshot
from engines.saved.snapshot_grid import grid_hits
from engines.saved.snapshot_order import Box, visual_order
from engines.saved.snapshot_places import Place, find_places


def as_shown(listing: Listing, snapshot: Snapshot) -> Listing:
    places = find_places(snapshot.html, listing)
    boxes = {at: place.box for at, place in sorted(places.items()) if place.box}
    shown = list(boxes)
    order = (shown[at] for at in visual_order(list(boxes.values()), right_to_left=snapshot.right_to_left))
    # What is hidden after the last that is shown has only not been scrolled to.
    hidden = {at for at in places.keys() - boxes.keys() if shown and at < shown[-1]}
    # A result that has no place keeps its rank, and the others share out theirs.
    ranked = [next(order) if at in boxes else at for at in range(len(listing.hits)) if at not in hidden]
    pictured = places if listing.kind == "images" else {}
    hits = [_with_pixels(listing.hits[at], pictured.get(at), snapshot) for at in ranked]

    warnings = list(listing.warnings)
    if hidden:
        warnings.append(f"The page hid {len(hidden)} of its results, so they are left out.")
    unplaced = sum(at not in boxes for at in ranked[: snapshot.depth])
    if unplaced and len(hits) > 1:
        warnings.append(
            f"{unplaced} of the results are in the page’s data but were not found on screen. "
            "They keep the engine’s own ranks."
        )
    if listing.engine == yandex_images.READER.engine and (more := _loaded_later(snapshot, [*boxes.values()])):
        warnings = [each for each in warnings if not each.startswith(yandex_images.SCROLLED.split("{")[0])]
        warnings.append(f"Results after the first {len(hits)} are known only by their thumbnails.")
        hits += more
    return replace(listing, hits=hits, warnings=warnings)


def _with_pixels(hit: Hit, place: Place | None, snapshot: Snapshot) -> Hit:
    """It keeps the name that it has in a saved page, so that the two share judgements."""
    if place is None or place.picture is None or place.picture >= len(snapshot.pictures):
        return hit
    if not (pixels := snapshot.pictures[place.picture].pixels):
        return hit
    named_by_thumbnail = not hit.image_url and hit.thumbnail_url.startswith("http")
    return replace(hit, thumbnail_url=pixels, document=hit.thumbnail_url if named_by_thumbnail else "")


def _loaded_later(snapshot: Snapshot, boxes: list[Box]) -> list[Hit]:
    """The page's data covers only the tiles that it came with."""
    known = {(box.left, box.top) for box in boxes}
    tiles = grid_hits(snapshot)
    read = [at for at, (box, _) in enumerate(tiles) if (box.left, box.top) in known]
    if len(read) <= len(boxes) / 2:
        return []  # another grid
    # Their links lead to the engine's viewer, not to the source page.
    return [
        replace(hit, image_url="", page_url="", document=hit.image_url) for _, hit in tiles[read[-1] + 1 :]
    ]
