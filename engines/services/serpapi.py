"""SerpApi: a paid service that reads the result pages of Google, Bing, Yandex and Yahoo."""

import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from engines.listing import Hit, Kind, Listing
from engines.services.adapter import Adapter, Setting, Values, address_of, address_setting, key_setting
from engines.services.answers import Answer, Busy, Spent, not_understood, quoting
from engines.services.fields import at, count, link, plain, rows_of, text
from engines.services.paging import joined
from engines.services.serpapi_engines import ENGINES, OPTIONS, TITLE, options

if TYPE_CHECKING:
    from engines.services.asking import Asker

ROWS: dict[Kind, str] = {"images": "images_results", "documents": "organic_results"}
NOTHING = re.compile(r"returned (any|no)|no results", re.IGNORECASE)


def _check_settings(values: Values) -> None:
    options(values)


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    return await joined(_pages(asker, values, query), depth)


async def _pages(asker: "Asker", values: Values, query: str) -> AsyncGenerator[Listing, None]:
    engine = ENGINES[values["engine"]]
    # Without no_cache, a list up to an hour old would be recorded as captured now.
    params = {"engine": values["engine"], engine.query: query, "no_cache": "true", "api_key": values["key"]}
    params |= options(values)
    place = engine.start
    while True:
        answer = await asker.request(
            address_of(values, "/search.json"), params=params | {engine.place: str(place)}, check=_check
        )
        page = _listing(answer.json(), engine.kind, values["engine"])
        size = len(page.hits)
        yield page
        if not (following := text(at(answer.parsed, "serpapi_pagination", "next"))):
            return
        # Only its place is taken from that address: the key goes to no host that a reply names.
        announced = count(dict(parse_qsl(following.partition("?")[2])).get(engine.place)) or 0
        place = announced if announced > place else place + (engine.step or size)


def _check(answer: Answer) -> None:
    if answer.status == 429 and re.search(r"run out|used up|exhausted", answer.said, re.IGNORECASE):
        reason = quoting(f"The searches of this {TITLE} plan are used up", answer.said)
        raise Spent(f"{reason} Try again when the plan renews.")
    if answer.ok:
        _raise_error(answer.parsed)


def _raise_error(reply: Any) -> None:
    status, error = at(reply, "search_metadata", "status"), text(at(reply, "error"))
    if status not in (None, "Success", "Cached") or (error and not _is_empty(reply)):
        raise Busy(quoting(f"The search failed at {TITLE}", error or f"its status is {text(status)}"))


def _is_empty(reply: Any) -> bool:
    about = at(reply, "search_information")
    states = (
        [text(about[key]).lower() for key in about if key.endswith("_state")]
        if isinstance(about, dict)
        else []
    )
    said_so = "fully empty" in states or bool(NOTHING.search(text(at(reply, "error"))))
    return said_so and at(reply, "search_metadata", "status") == "Success"


def _listing(reply: Any, kind: Kind, engine: str) -> Listing:
    rows = at(reply, ROWS[kind])
    if not rows and _is_empty(reply):
        doubt = f"{TITLE} says the engine found nothing. Faults of its own have looked the same."
        return Listing(kind, [], warnings=[doubt])
    if not rows:
        raise not_understood(TITLE)
    listing = Listing(kind, [_hit(row, kind, engine) for row in rows_of(TITLE, rows)])
    about = reply.get("search_information")
    if kind == "documents":
        listing.total = count(at(about, "total_results"))
    if corrected := text(at(about, "showing_results_for")):
        listing.warnings.append(f"The engine searched for “{corrected}” instead.")
    return listing


def _hit(row: dict[str, Any], kind: Kind, engine: str) -> Hit:
    title, snippet = plain(row.get("title")), plain(row.get("snippet") or row.get("description"))
    if kind == "documents":
        return Hit(page_url=link(row.get("link")), title=title, snippet=snippet)
    # At Bing and Yahoo `source` is the page and `link` their viewer. At the others `source` is a mere name.
    viewer = re.match(r"https?://[\w.]*\b(bing\.com/images|search\.yahoo\.com)/", text(row.get("link")))
    source = None if engine.startswith(("google", "yandex")) else row.get("source")
    page = link(source, None if viewer else row.get("link"))
    return Hit(link(row.get("original")), link(row.get("thumbnail")), page, title, snippet)


def read(reply: Any) -> Listing | None:
    if isinstance(reply, list):
        reply = _around(reply)
    if not (isinstance(reply, dict) and {"search_metadata", *ROWS.values()} & reply.keys()):
        return None
    _raise_error(reply)
    asked = reply.get("search_parameters") or {}
    name = text(at(asked, "engine"))
    images = (
        name.endswith("_images")
        or "_images_" in name
        or at(asked, "tbm") == "isch"
        or ROWS["images"] in reply
    )
    listing = _listing(reply, "images" if images else "documents", name)
    listing.first_rank = count(at(reply[ROWS[listing.kind]][0], "position")) or 1 if listing.hits else 1
    listing.engine = TITLE
    if engine := ENGINES.get(name.partition("_")[0] + ("_images" if images else "")):
        listing.engine, listing.query = f"{engine.title} ({TITLE})", text(at(asked, engine.query))
        if listing.first_rank == 1:  # positions may start again on each page
            listing.first_rank += max((count(at(asked, engine.place)) or 0) - engine.start, 0) * engine.ranks
        apart = (engine.query, engine.place, "api_key")
        listing.settings = {key: text(value) for key, value in asked.items() if key not in apart}
    with suppress(ValueError):
        created = text(at(reply, "search_metadata", "created_at"))
        listing.captured_at = datetime.strptime(created, "%Y-%m-%d %H:%M:%S UTC").replace(tzinfo=UTC)
    return listing


def _around(rows: list[Any]) -> dict[str, Any]:
    """Scripts often save only the rows."""
    if rows and all(count(at(row, "position")) for row in rows):
        if any("original" in row for row in rows):
            return {ROWS["images"]: rows}
        if any("displayed_link" in row for row in rows):
            return {ROWS["documents"]: rows}
    return {}


ADAPTERS = [
    Adapter(
        "serpapi",
        TITLE,
        lambda values: ENGINES[values.get("engine") or "google_images"].kind,
        search,
        (
            Setting("engine", "Engine", "google_images", tuple(ENGINES), "google and bing list web pages."),
            key_setting("From your account at serpapi.com."),
            *OPTIONS,
            address_setting("https://serpapi.com"),
        ),
        about="Google, Bing, Yandex and Yahoo images, and Google and Bing web pages. Needs a key; "
        "each page of results costs one search of your plan. Hit counts for web pages only.",
        check=_check_settings,
        read=read,
    )
]
