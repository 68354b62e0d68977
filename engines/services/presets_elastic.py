"""The search request and reply that Elasticsearch and OpenSearch share."""

import json
from typing import Any
from urllib.parse import quote

from engines.listing import SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Setting, Values
from engines.services.answers import not_understood, quoting
from engines.services.endpoint_pages import Page
from engines.services.endpoint_paths import texts
from engines.services.endpoint_requests import MEDIA_TYPES, Request
from engines.services.endpoint_templates import Filling, fill_json, placeholders
from engines.services.fields import at, count, rows_of

WINDOW = 10_000  # index.max_result_window, unless someone raised it
BODY = Setting(
    "body",
    "Your own request body",
    long=True,
    help='In place of the fields to search, such as {"query": {"match": {"title": "{query}"}}}.',
)


def request(values: Values, filling: Filling) -> Request:
    body: dict[str, Any] = {"track_total_hits": True}
    if values["highlight"]:
        body["highlight"] = {"fields": {values["highlight"]: {"number_of_fragments": 2}}}
    body |= _own_body(values["body"], filling) if values["body"] else _usual_body(values["fields"], filling)
    body |= {"from": filling["offset"], "size": filling["size"]}
    # One preference for all pages sends them to the same replicas, which break ties alike.
    url = f"{values['address'].rstrip('/')}/{quote(values['index'], safe=',*:')}/_search?preference=evalsite"
    return Request("POST", url, {"Content-Type": MEDIA_TYPES["json"]}, json.dumps(body).encode())


def _usual_body(fields: str, filling: Filling) -> dict[str, Any]:
    """multi_match has no query syntax, so any text is only text."""
    match: dict[str, Any] = {"query": filling["query"]}
    if fields:
        match["fields"] = fields.replace(",", " ").split()
    return {"query": {"multi_match": match}}


def _own_body(template: str, filling: Filling) -> dict[str, Any]:
    body = json.loads(fill_json(template, filling))
    if not isinstance(body, dict) or "query" not in placeholders(template):
        raise Refusal("The request body must be a JSON object, with {query} where the query goes.")
    return body


def page(reply: Any) -> Page:
    if error := at(reply, "error"):
        raise SearchFailed(quoting("The search failed", at(error, "reason") or at(error, "type") or error))
    if not isinstance(at(reply, "hits"), dict):
        raise not_understood("the server")
    refuse_partial(reply)
    total = at(reply, "hits", "total")
    if isinstance(total, dict):  # a bare number before version 7
        total = None if total.get("relation") == "gte" else total.get("value")
    hits = rows_of("the server", at(reply, "hits", "hits"))
    # With collapsing, the total counts the documents and the rows are groups of them.
    return Page(list(map(_row, hits)), count(total), exact=not any("fields" in hit for hit in hits))


def refuse_partial(reply: Any) -> None:
    if cause := _why_partial(reply):
        raise SearchFailed(quoting("The server gave only part of its results", cause))


def _why_partial(reply: Any) -> str:
    if at(reply, "timed_out"):
        return "the search timed out"
    if at(reply, "terminated_early"):
        return "the search was ended early"
    if failed := count(at(reply, "_shards", "failed")):
        return ", ".join(
            [f"{failed} of the shards failed", *texts(reply, "_shards.failures.reason.reason")[:1]]
        )
    shards, successful = count(at(reply, "_shards", "total")), count(at(reply, "_shards", "successful"))
    if (
        shards
        and successful is not None
        and successful + (count(at(reply, "_shards", "skipped")) or 0) < shards
    ):
        return "some shards did not answer"
    if any(at(reply, "_clusters", state) for state in ("skipped", "partial", "failed")):
        return "some clusters did not answer in full"
    return ""


def _row(hit: dict[str, Any]) -> dict[str, Any]:
    """So that both `title` and `_source.title` are paths."""
    row: dict[str, Any] = {}
    for part in (hit.get("fields"), hit.get("_source"), hit):
        row |= part if isinstance(part, dict) else {}
    return row
