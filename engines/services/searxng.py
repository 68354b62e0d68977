"""SearXNG: a metasearch server that people run themselves, and a way to many other engines."""

import re
from base64 import b64encode
from collections.abc import AsyncGenerator
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from engines.listing import Hit, Kind, Listing, SearchFailed
from engines.services.adapter import KIND, Adapter, Setting, Values, address_of, chosen_kind
from engines.services.answers import Answer, Busy, Throttled, not_understood
from engines.services.fields import at, link, plain, rows_of, text
from engines.services.pacing import Pace
from engines.services.paging import joined

if TYPE_CHECKING:
    from engines.services.asking import Asker

TITLE = "SearXNG"
SAFE_SEARCH = {"off": 0, "moderate": 1, "strict": 2}
COMMAND = re.compile(r"(?<!\S)(!!\S*|[!:]\w\S*|<\d+(?!\S))")  # picks engines, a language or a time limit


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    if command := COMMAND.search(query):
        raise SearchFailed(f"{TITLE} would take “{command[0]}” as a command, not as a word to search for.")
    return await joined(_pages(asker, values, query), depth, announced=False)


async def _pages(asker: "Asker", values: Values, query: str) -> AsyncGenerator[Listing, None]:
    kind = chosen_kind(values)
    named = [name for part in values["engines"].lower().split(",") if (name := part.strip())]
    params = {
        "q": query,
        "format": "json",
        "safesearch": SAFE_SEARCH[values["safe_search"]],
        "language": values["language"],
        "time_range": values["time_range"],
    }
    # Never both: a category would add its engines to those named.
    params |= (
        {"engines": ",".join(named)} if named else {"categories": "images" if kind == "images" else "general"}
    )
    login = {"Authorization": f"Basic {b64encode(values['key'].encode()).decode()}"} if values["key"] else {}
    for number in count(1):
        answer = await asker.request(
            address_of(values, "/search"),
            params=params | {"pageno": number},
            headers=login,
            check=partial(_check, named),
        )
        page = _listing(answer.json(), kind)
        if number > 1 and not page.hits:
            return  # nothing else marks the end
        answered = _engines(answer.parsed)
        if number == 1 and page.hits and (silent := [name for name in named if name not in answered]):
            page.warnings.append(
                f"No result came from {', '.join(silent)}. Check that {TITLE} knows the name."
            )
        yield page
        if not page.hits:
            return


def _check(named: list[str], answer: Answer) -> None:
    if answer.status == 403:
        raise SearchFailed(
            f"{TITLE} refuses access (403). Its operator must add json to search.formats in settings.yml.",
            hopeless=True,
        )
    if answer.status == 429:
        raise Throttled(f"{answer.failure()} Its limiter, when on, allows 4 such requests an hour.")
    if not answer.ok or not isinstance(at(answer.parsed, "results"), list):
        return
    rows, failed = rows_of(TITLE, answer.parsed["results"]), _unresponsive(answer.parsed)
    if named and any(_engines_of(row) and _engines_of(row).isdisjoint(named) for row in rows):
        raise SearchFailed(
            f"{TITLE} answered from {', '.join(sorted(_engines(answer.parsed)))}, not from "
            f"{', '.join(named)} alone. It does not know that name, or its categories are locked.",
            hopeless=True,
        )
    if failed and (not rows or not failed.keys().isdisjoint(named)):
        raise Busy(_no_answer(failed))


def read(reply: Any) -> Listing | None:
    if not (
        isinstance(at(reply, "query"), str)
        and isinstance(rows := reply.get("results"), list)
        and ({"unresponsive_engines", "number_of_results", "infoboxes"} & reply.keys() or _engines(reply))
    ):
        return None
    if not rows and (failed := _unresponsive(reply)):
        raise SearchFailed(_no_answer(failed))
    return _listing(reply, "images" if 2 * sum(map(_is_image, rows)) >= len(rows) else "documents")


def _listing(reply: Any, kind: Kind) -> Listing:
    rows = rows_of(TITLE, at(reply, "results"))
    if rows and not any(_is_image(row) == (kind == "images") for row in rows):
        raise SearchFailed(
            f"These engines of {TITLE} list no {kind}. Change “kind” or “engines”.", hopeless=True
        )
    hits = [_hit(row, kind) for row in rows]
    if rows and not any(hit.image_url or hit.thumbnail_url or hit.page_url for hit in hits):
        raise not_understood(TITLE)
    warnings = []
    if failed := _unresponsive(reply):
        warnings.append(f"{_no_answer(failed)} The list lacks their results.")
    if len(_engines(reply)) > 1:
        warnings.append(f"The order is {TITLE}'s own blend of several engines.")
    return Listing(kind, hits, engine=TITLE, query=text(reply.get("query")), warnings=warnings)


def _hit(row: dict[str, Any], kind: Kind) -> Hit:
    return Hit(
        image_url=link(row.get("img_src")) if kind == "images" else "",
        thumbnail_url=link(row.get("thumbnail_src"), row.get("thumbnail")) if kind == "images" else "",
        page_url=link(row.get("url")),
        title=plain(row.get("title")),
        snippet=plain(row.get("content")),
    )


def _is_image(row: Any) -> bool:
    template = at(row, "template")
    return template == "images.html" if template else bool(at(row, "img_src"))


def _engines_of(row: Any) -> set[str]:
    listed = at(row, "engines")
    return set(map(text, listed if isinstance(listed, list) else [at(row, "engine")])) - {""}


def _engines(reply: Any) -> set[str]:
    return {name for row in reply["results"] for name in _engines_of(row)}


def _unresponsive(reply: Any) -> dict[str, str]:
    entries = reply.get("unresponsive_engines") or []
    pairs = (entry if isinstance(entry, list) else [entry] for entry in entries)
    return {text(name): " ".join(map(text, why)) for name, *why in pairs}


def _no_answer(failed: dict[str, str]) -> str:
    return f"{TITLE} got no answer from {', '.join(f'{name} ({why})' for name, why in failed.items())}."


ADAPTERS = [
    Adapter(
        "searxng",
        TITLE,
        chosen_kind,
        search,
        (
            Setting("address", "Address", help="Of your own server.", required=True),
            KIND,
            Setting(
                "engines", "Engines", help="Name one, such as bing images, to get that engine's own order."
            ),
            Setting("safe_search", "Safe search", "moderate", tuple(SAFE_SEARCH)),
            Setting("language", "Language and region", help="Such as en or en-US."),
            Setting("time_range", "Age", choices=("", "day", "week", "month", "year")),
            Setting("key", "Login", help="USER:PASSWORD, if the server asks for one.", secret=True),
        ),
        about="Asks Bing, Google, DuckDuckGo, Yandex and others through a SearXNG server whose JSON format "
        "is switched on. No hit counts.",
        pace=Pace(at_once=2),
        read=read,
    )
]
