"""One list out of several pages of it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from engines.listing import RawReply
from engines.refusal import Refusal
from engines.saved import NEXT_PAGE
from judging.files.plan import Entry, Plan, PlannedList, PlannedQuery
from judging.models import Engine
from judging.pictures import archive

WEB_PAGE_SIZE = 10
GAPS = "No page was given for "


@dataclass
class Piece:
    """Ranks here are the engine's own, by which page two starts at 11 even if page one held 9."""

    name: str
    planned: PlannedList
    start: int
    end: int


def current_piece(plan: Plan, query: PlannedQuery, engine: Engine) -> Piece | None:
    planned = next((each for each in plan.lists[::-1] if each.query is query and each.engine is engine), None)
    planned = planned or _stored(plan, query, engine)
    if planned is None or not planned.entries:
        return None
    return Piece("the current list", planned, planned.entries[0].rank, planned.entries[-1].rank)


def _stored(plan: Plan, query: PlannedQuery, engine: Engine) -> PlannedList | None:
    if not (query.row.pk and engine.pk):
        return None
    capture = query.row.captures.filter(engine=engine, error="").order_by("id").last()
    if capture is None:
        return None
    columns = ["rank", "document__name", "page_url", "thumbnail_url", "title", "snippet"]
    rows = list(capture.results.order_by("rank").values_list(*columns))
    plan.drafts.preload(row[1] for row in rows)
    entries = [Entry(rank, plan.drafts.get(name), *described) for rank, name, *described in rows]
    planned = PlannedList(query, engine, entries, hits=capture.hits)
    planned.settings, planned.warnings = capture.settings, capture.warnings
    for sha256, media_type in capture.replies:
        with suppress(FileNotFoundError):
            planned.replies.append(RawReply(archive().read(sha256), media_type))
    return planned


def join(plan: Plan, pieces: list[Piece]) -> PlannedList:
    pieces = sorted(pieces, key=lambda piece: piece.start)
    placed: dict[int, tuple[Entry, Piece]] = {}
    end, follows = 0, 1
    for piece in pieces:
        shift = end + 1 - piece.start if piece.start == follows else 0
        for entry in piece.planned.entries:
            rank = entry.rank + shift
            held, holder = placed.setdefault(rank, (entry._replace(rank=rank), piece))
            if held.draft is not entry.draft:
                raise Refusal(
                    f"Rank {rank} is another result in {piece.name} than in {holder.name}, so they cannot be "
                    "joined. Import all the pages of one search together, or name another engine."
                )
        if piece.end + shift > end:
            end, follows = piece.end + shift, _next_page(plan, piece)
    lists = [piece.planned for piece in pieces]
    warnings = [text for each in lists for text in each.warnings if not text.startswith(GAPS)]
    return plan.new_list(
        lists[0].query,
        lists[0].engine,
        [placed[rank][0] for rank in sorted(placed)],
        captured_at=max((each.captured_at for each in lists if each.captured_at), default=None),
        settings={**lists[0].settings, NEXT_PAGE: str(follows)},
        hits=next((each.hits for each in lists if each.hits is not None), None),
        replies=list(dict.fromkeys(reply for each in lists for reply in each.replies)),
        warnings=[*dict.fromkeys(warnings), *gap_warning(sorted(placed))],
    )


def _next_page(plan: Plan, piece: Piece) -> int:
    linked = str(piece.planned.settings.get(NEXT_PAGE, ""))
    if linked.isdecimal():
        return int(linked)
    if plan.lists_pages(piece.planned.engine):
        # Boxes of news or videos take some of a page's ten places.
        return piece.start + WEB_PAGE_SIZE * max(1, round((piece.end + 1 - piece.start) / WEB_PAGE_SIZE))
    return piece.end + 1


def gap_warning(ranks: list[int]) -> list[str]:
    gaps = [(before + 1, after - 1) for before, after in pairwise([0, *ranks]) if after > before + 1]
    named = ", ".join(f"rank {low}" if low == high else f"ranks {low} to {high}" for low, high in gaps[:5])
    return [f"{GAPS}{named}. The results keep their true ranks, and the gaps count as unjudged."] * bool(gaps)
