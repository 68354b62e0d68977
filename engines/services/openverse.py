"""Openverse: openly licensed images from many sites."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engines.listing import Hit, Listing, SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Setting, Values, address_of, address_setting
from engines.services.answers import Answer, Throttled, not_understood, quoting
from engines.services.fields import at, count, link, plain, rows_of, text
from engines.services.pacing import Pace
from engines.services.paging import NoMorePages, joined, refuse_withheld

if TYPE_CHECKING:
    from engines.services.asking import Asker

TITLE = "Openverse"
DEEPEST = 240
PAGE_SIZE = 20  # with a token too: 50 would stop at rank 200, and is refused until the account is verified
PAGES = DEEPEST // PAGE_SIZE
FILTERS = (
    Setting("license", "Licences", help="Such as by,cc0."),
    Setting("license_type", "Permitted use", help="commercial, modification, or both with a comma."),
    Setting("source", "Sources", help="Such as flickr,wikimedia."),
    Setting("category", "Categories", help="photograph, illustration or digitized_artwork."),
    Setting("extension", "File types", help="Such as jpg,png."),
    Setting("aspect_ratio", "Shapes", help="tall, wide or square."),
)


@dataclass
class Token:
    value: str = ""
    good_until: float = 0
    renewal: asyncio.Lock = field(default_factory=asyncio.Lock)


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    return await joined(_pages(asker, values, query), depth, deepest=DEEPEST)


async def _pages(asker: "Asker", values: Values, query: str) -> AsyncGenerator[Listing, None]:
    params = {"q": query, "page_size": PAGE_SIZE, "mature": "true" if values["safe_search"] == "off" else ""}
    params |= {setting.name: values[setting.name] for setting in FILTERS}
    for number in range(1, PAGES + 1):
        token = await _token(asker, values)
        answer = await asker.request(
            address_of(values, "/v1/images/"),
            params=params | {"page": number},
            headers={"Authorization": f"Bearer {token}"} if token else {},
            check=_check,
        )
        if not (page := read(answer.json())):
            raise not_understood(TITLE)
        yield page
        last = count(answer.parsed["page_count"])
        if last is not None and number >= last and number < PAGES:  # the count of pages is capped too
            return
    raise NoMorePages


async def _token(asker: "Asker", values: Values) -> str:
    if not values["client_id"]:
        return values["key"]
    url = address_of(values, "/v1/images/").removesuffix("images/") + "auth_tokens/token/"
    token: Token = asker.memory.setdefault((url, values["client_id"], values["key"]), Token())
    async with token.renewal:
        if time.monotonic() >= token.good_until:
            form = {"client_id": values["client_id"], "client_secret": values["key"]}
            form["grant_type"] = "client_credentials"
            answer = await asker.request(url, form=form, check=_check_login, record=False)
            token.value = text(at(answer.json(), "access_token"))
            if not token.value:
                raise SearchFailed(f"{TITLE} gave no token for this client id and key.", hopeless=True)
            token.good_until = time.monotonic() + (count(at(answer.parsed, "expires_in")) or 3600) * 0.9
    asker.hide(token.value)
    return token.value


def _check_login(answer: Answer) -> None:
    if answer.status in (400, 401):
        raise SearchFailed(
            quoting(f"{TITLE} did not accept the key or client id", answer.said), hopeless=True
        )


def _check(answer: Answer) -> None:
    if answer.status == 401 and "may not exceed" in answer.said:
        raise SearchFailed(quoting(f"{TITLE} does not give that many results", answer.said))
    if answer.status == 429:
        wait = re.search(r"available in (\d{1,9}) second", answer.said)
        raise Throttled(str(answer.failure()), wait=int(wait[1]) if wait else None)


def read(reply: Any) -> Listing | None:
    """`result_count` is capped, so there is no total."""
    if not (isinstance(reply, dict) and {"result_count", "page_count", "results"} <= reply.keys()):
        return None
    hits = [
        Hit(
            image_url=link(row.get("url")),
            thumbnail_url=link(row.get("thumbnail")),
            page_url=link(row.get("foreign_landing_url")),
            title=plain(row.get("title")),
        )
        for row in rows_of(TITLE, reply["results"])
    ]
    before = ((count(reply.get("page")) or 1) - 1) * (count(reply.get("page_size")) or PAGE_SIZE)
    if not before:
        refuse_withheld(count(reply["result_count"]), hits)
    warnings = [
        quoting(f"{TITLE} warns", text(at(warning, "message")))
        for warning in rows_of(TITLE, reply.get("warnings") or [])
    ]
    return Listing("images", hits, engine=TITLE, first_rank=before + 1, warnings=warnings)


def _check_settings(values: Values) -> None:
    if values["client_id"] and not values["key"]:
        raise Refusal(f"The setting “key” of {TITLE} is needed with a client id: it is the client secret.")


ADAPTERS = [
    Adapter(
        "openverse",
        TITLE,
        "images",
        search,
        (
            Setting("safe_search", "Safe search", "on", ("on", "off")),
            *FILTERS,
            Setting("client_id", "Client id", help="Optional, for a larger allowance."),
            Setting("key", "Key", help="The client secret; without a client id, a token.", secret=True),
            address_setting("https://api.openverse.org"),
        ),
        about="Openly licensed pictures, down to rank 240, without hit counts. Needs no key for 200 requests "
        "a day, of 20 results each. A free client id raises that to 10,000.",
        check=_check_settings,
        pace=lambda values: Pace(at_once=2, per_minute=100 if values["key"] else 20),
        read=read,
    )
]
