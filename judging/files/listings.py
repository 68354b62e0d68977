"""From what an engine answered to a planned capture."""

import hashlib
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

from engines.listing import Hit, Listing
from engines.refusal import Refusal
from judging.files.drafts import NO_PICTURE, Draft
from judging.files.plan import Entry, Plan, PlannedList, PlannedQuery
from judging.files.sources import Source
from judging.models import Document, Engine

KIND_NAMES = {"images": "images", "documents": "web pages"}


def plan_listing(
    plan: Plan, query: PlannedQuery, engine: Engine, listing: Listing, **facts: Any
) -> PlannedList:
    """`facts` are further fields of the planned list. Add it to `plan.lists` to have it written."""
    wanted = "documents" if plan.lists_pages(engine) else "images"
    if listing.hits and listing.kind != wanted:
        raise Refusal(
            f"These results are {KIND_NAMES[listing.kind]}, but “{engine.name}” lists "
            f"{KIND_NAMES[wanted]} in this study."
        )
    hits = [Hit(*map(storable, vars(hit).values())) for hit in listing.hits]
    names = [_name(hit, wanted) for hit in hits]
    plan.drafts.preload(filter(None, names))
    source = Source(engine.name, b"", listing.picture) if listing.picture else Source(engine.name, b"")
    entries = []
    for rank, (hit, name) in enumerate(zip(hits, names, strict=True), start=listing.first_rank):
        if name:
            draft = _page(plan, hit, name) if wanted == "documents" else _image(plan, source, hit, name)
            entries.append(Entry(rank, draft, hit.page_url, hit.thumbnail_url, hit.title, hit.snippet))
    if hits and not entries:
        raise Refusal("None of the results has an address or an id.")
    own: dict[str, Any] = {"captured_at": listing.captured_at, "settings": listing.settings}
    own |= {"hits": listing.total, "replies": listing.replies, "warnings": listing.warnings}
    if entries:
        own["last_rank"] = listing.first_rank + len(hits) - 1
    return plan.new_list(query, engine, entries, **own | facts)


def storable(text: str) -> str:
    """JSON can spell a NUL or half a surrogate pair, which no database takes."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _name(hit: Hit, kind: str) -> str:
    if kind == "documents":
        return hit.document or hit.page_url
    # Not by its page, which may hold several of the results.
    return hit.document or hit.image_url or hit.thumbnail_url or hit.page_url


def _apart(plan: Plan, name: str, address: str, is_other: Callable[[Draft], bool]) -> str:
    """A name that the study knows for what may be another thing is not used, so that no label is shared."""
    while is_other(plan.drafts.get(name)):
        name = f"{name}#{hashlib.sha256(address.encode()).hexdigest()[:8]}"
        plan.drafts.preload([name])
    return name


def _image(plan: Plan, source: Source, hit: Hit, name: str) -> Draft:
    def is_other(known: Draft) -> bool:
        if known.kind != Document.Kind.IMAGE:
            return True
        if known.image_url and hit.image_url:
            return known.image_url != hit.image_url
        ours, theirs = ({each.image_url, each.thumbnail_url} - {""} for each in (hit, known))
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    name = _apart(plan, name, hit.image_url or hit.thumbnail_url, is_other)
    return plan.drafts.describe(source, name, hit.image_url, hit.thumbnail_url, hit.page_url, "")


def _page(plan: Plan, hit: Hit, name: str) -> Draft:
    address = hit.page_url
    if hit.text and not address:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in hit.text.splitlines() if line.strip())
        page = (
            f"<meta charset=utf-8><title>{escape(hit.title)}</title><h1>{escape(hit.title)}</h1>{paragraphs}"
        )
        address = f"data:text/html;base64,{b64encode(page.encode()).decode()}"

    def is_other(known: Draft) -> bool:
        if known.kind != Document.Kind.PAGE and (known.page_url or known.status != NO_PICTURE):
            return True
        return bool(address and known.page_url) and known.page_url != address

    return plan.drafts.describe_page(_apart(plan, name, address, is_other), address)
