"""Paging through an engine that never says which page is its last."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from engines.listing import Listing, SearchFailed
from engines.refusal import Refusal
from engines.services import fields
from engines.services.adapter import Setting, Values
from engines.services.endpoint_rows import RowReader
from engines.services.paging import GAP, is_gap, joined

LARGEST_PAGE = 10_000


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    total: int | None = None
    exact: bool = False  # the total is a count of the rows to be had, and no estimate
    warnings: list[str] = field(default_factory=list)


class NoSuchPage(SearchFailed):
    """How some engines answer for a page after their last."""


Ask = Callable[[int, int, int], Awaitable[Page]]  # given the offset, the page's number and its size


def page_size_setting(default: int) -> Setting:
    return Setting("page_size", "Results per request", str(default), help="No more than the engine allows.")


def page_size(values: Values) -> int:
    size = fields.count(values["page_size"]) or 0
    if not 1 <= size <= LARGEST_PAGE:
        raise Refusal(f"The setting “page_size” must be a whole number from 1 to {LARGEST_PAGE:,}.")
    return size


async def gather(ask: Ask, reader: RowReader, depth: int, size: int, deepest: int | None = None) -> Listing:
    rows: list[Any] = []
    remarks: list[str] = []
    pages = _pages(ask, reader, min(size, depth), rows, remarks)
    listing = await joined(pages, depth, deepest=deepest, announced=False)
    listing.hits = [GAP if is_gap(hit) else hit for hit in listing.hits]
    listing.warnings += [*remarks, *reader.remarks(rows[:depth])]
    if listing.total is not None and listing.total < len(listing.hits):
        listing.warnings.append("The engine gave more results than its hit count, so that was not kept.")
        listing.total = None
    return listing


async def _pages(
    ask: Ask, reader: RowReader, size: int, rows: list[Any], remarks: list[str]
) -> AsyncGenerator[Listing, None]:
    """A short page need not be the last: an engine may cap the size, or filter after paging."""
    first = page = await ask(0, 1, size)
    # A count that equals a full first page may be the count of that page alone.
    total = first.total if first.exact or (first.total or 0) > len(first.rows) else None
    if first.total == len(first.rows) < size:
        total = first.total
    hits = list(map(reader.hit, page.rows))
    for number in count(2):
        rows += page.rows
        yield Listing(reader.kind, list(hits), total=page.total, warnings=page.warnings)
        if not hits or (total is not None and len(rows) >= total):
            return
        before, short = hits, len(hits) < (size if number == 2 else len(first.rows))
        try:
            page = await ask(len(rows), number, size)
        except NoSuchPage as failure:
            if not short or total is not None:
                raise
            remarks.append(f"The list was taken to end after a short page. {failure}")
            return
        hits = list(map(reader.hit, page.rows))
        repeated = hits == before and not all(map(is_gap, hits))
        if repeated and number == 2 and (total is not None or not (short or first.total)):
            raise SearchFailed("It was the same as page 1. Check the name of the paging parameter.")
        if hits and not repeated:
            continue
        if total is not None:
            ending = f"The engine counts {total:,} results, but gave none after rank {len(rows):,}."
            if first.exact:
                raise SearchFailed(ending)
            # Only a page that stopped short shows the count to be an estimate. The first may be capped.
            if not (short and (number > 2 or total <= size)):
                raise SearchFailed(f"{ending} If it never gives more, lower the depth or clear “total”.")
            remarks.append(ending)
        elif repeated:
            remarks.append(f"Page {number} repeated the one before, so the list ends at rank {len(rows):,}.")
        return
