"""Services, engines and captures as plain data, for the API and the commands. No key is among it."""

from dataclasses import asdict
from typing import Any

from engines.listing import Listing
from engines.services.adapter import Adapter
from judging.capturing.coverage import Coverage
from judging.models import Capture

Data = dict[str, Any]


def describe_adapter(adapter: Adapter) -> Data:
    return {
        "service": adapter.name,
        "title": adapter.title,
        "kind": None if callable(adapter.kind) else adapter.kind,
        "about": adapter.about,
        "settings": list(map(asdict, adapter.settings)),
    }


def describe_engine(coverage: Coverage) -> Data:
    engine = coverage.engine
    return {
        "id": engine.id,
        "name": engine.name,
        "service": engine.connection.adapter,
        "screens": engine.screens,
        "settings": engine.connection.settings,
        "has_key": bool(engine.connection.secrets),
        "lists": coverage.listed,
        "missing": len(coverage.missing),
        "caveats": coverage.caveats,
    }


def describe_listing(listing: Listing) -> Data:
    return {"hits": listing.total, "warnings": listing.warnings, "results": list(map(asdict, listing.hits))}


def describe_capture(capture: Capture) -> Data:
    own = ("id", "captured_at", "error", "length", "hits", "settings", "warnings")
    return {
        **{name: getattr(capture, name) for name in own},
        "engine": capture.engine.name,
        "query": capture.query.text,
        "run": capture.run_id,
        "replies": len(capture.replies),
    }


def describe_results(capture: Capture) -> list[Data]:
    own = ("page_url", "thumbnail_url", "title", "snippet")
    rows = capture.results.order_by("rank").values_list("rank", "document__name", "document__image_url", *own)
    return [dict(zip(("rank", "document", "image_url", *own), row, strict=True)) for row in rows]
