"""The Brave Search API, for images and for web pages."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from engines.listing import Hit, Listing, SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import (
    KIND,
    Adapter,
    Setting,
    Values,
    address_of,
    address_setting,
    chosen_kind,
    key_setting,
)
from engines.services.answers import Answer, Throttled, not_understood, quoting
from engines.services.fields import at, count, from_html, link, plain, rows_of, text
from engines.services.pacing import Pace
from engines.services.paging import NoMorePages, joined

if TYPE_CHECKING:
    from engines.services.asking import Asker

TITLE = "Brave"
DEEPEST = 200
WEB_PAGE_SIZE = 20
LONGEST_QUERY, MOST_WORDS = 400, 50
USUAL_SAFE_SEARCH = {"images": "strict", "documents": "moderate"}


async def search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    if len(query) > LONGEST_QUERY or len(query.split()) > MOST_WORDS:
        raise SearchFailed(
            f"{TITLE} takes queries of at most {LONGEST_QUERY} characters and {MOST_WORDS} words."
        )
    values = {**values, "safe_search": values["safe_search"] or USUAL_SAFE_SEARCH[values["kind"]]}
    listing = await joined(_pages(asker, values, query, depth), depth, deepest=DEEPEST)
    listing.settings["safe_search"] = values["safe_search"]
    return listing


async def _pages(asker: "Asker", values: Values, query: str, depth: int) -> AsyncGenerator[Listing, None]:
    async def ask(path: str, **paging: object) -> tuple[Listing, bool]:
        params = {
            "q": query,
            "safesearch": values["safe_search"],
            "country": values["region"].upper(),
            "search_lang": values["language"],
            "spellcheck": "false" if values["spelling"] == "exact" else "true",
        }
        answer = await asker.request(
            address_of(values, f"/res/v1/{path}/search"),
            params=params | paging,
            headers={"X-Subscription-Token": values["key"]},
            check=_check,
        )
        if wait := _until_reset(answer):
            asker.pause(wait, f"The allowance of this {TITLE} key is used up.")
        if not (page := read(answer.json())):
            raise not_understood(TITLE)
        return page, bool(at(answer.parsed, "query", "more_results_available"))

    if values["kind"] == "images":
        yield (await ask("images", count=min(depth, DEEPEST)))[0]
        return
    for offset in range(DEEPEST // WEB_PAGE_SIZE):  # counted in pages
        page, more = await ask("web", count=WEB_PAGE_SIZE, offset=offset, text_decorations="false")
        yield page
        if not more:
            return
    raise NoMorePages


def _until_reset(answer: Answer) -> int | None:
    """Each header has a number for the second and one for the month. A limit of 0 means no limit."""
    limits, remaining, resets = (
        dict(
            enumerate(
                count(part.strip()) for part in answer.headers.get(f"X-RateLimit-{name}", "").split(",")
            )
        )
        for name in ("Limit", "Remaining", "Reset")
    )
    spent = [span for span, left in remaining.items() if left == 0 and limits.get(span) != 0]
    return max((resets.get(span) or 1 for span in spent), default=None)


def _check(answer: Answer) -> None:
    if answer.status == 429:
        raise Throttled(str(answer.failure()), wait=_until_reset(answer))
    if answer.status < 500:
        _raise_error(answer.parsed)


def _raise_error(reply: Any) -> None:
    if at(reply, "type") != "ErrorResponse":
        return
    code, detail = text(at(reply, "error", "code")), text(at(reply, "error", "detail"))
    if code == "SUBSCRIPTION_TOKEN_INVALID" or at(reply, "error", "status") == 401:
        raise SearchFailed(quoting(f"{TITLE} did not accept the key", detail), hopeless=True)
    hopeless = code == "OPTION_NOT_IN_PLAN" or at(reply, "error", "status") in (402, 403)
    raise SearchFailed(quoting(f"{TITLE} reports the error {code}", detail), hopeless=hopeless)


def read(reply: Any) -> Listing | None:
    _raise_error(reply)
    if at(reply, "type") == "images" and "results" in reply:
        listing = Listing("images", list(map(_image, rows_of(TITLE, reply["results"]))), f"{TITLE} Images")
    elif at(reply, "type") == "search" and {"query", "web"} & reply.keys():
        rows = rows_of(TITLE, at(reply, "web", "results") if reply.get("web") else [])
        listing = Listing("documents", list(map(_page, rows)), TITLE)
    else:
        return None
    listing.query = text(at(reply, "query", "original"))
    if altered := text(at(reply, "query", "altered")):
        listing.warnings.append(f"{TITLE} searched for “{altered}” instead.")
    return listing


def _image(row: dict[str, Any]) -> Hit:
    return Hit(
        image_url=link(at(row, "properties", "url")),
        thumbnail_url=link(at(row, "thumbnail", "src")),
        page_url=link(row.get("url")),
        title=plain(row.get("title")),
    )


def _page(row: dict[str, Any]) -> Hit:
    return Hit(
        page_url=link(row.get("url")),
        title=plain(row.get("title")),
        snippet=from_html(row.get("description")),
    )


def _check_settings(values: Values) -> None:
    if values["kind"] == "images" and values["safe_search"] == "moderate":
        raise Refusal(f"The setting “safe_search” of {TITLE} must be off or strict for images.")


ADAPTERS = [
    Adapter(
        "brave",
        TITLE,
        chosen_kind,
        search,
        (
            KIND,
            key_setting("From your Brave Search API account."),
            Setting(
                "safe_search",
                "Safe search",
                choices=("", "off", "moderate", "strict"),
                help="If empty, strict for images and moderate for web pages.",
            ),
            Setting("region", "Region", "US", help="Two letters, or ALL."),
            Setting("language", "Language", "en"),
            Setting("spelling", "Spelling", "", ("", "exact"), "Exact asks Brave not to correct it."),
            address_setting("https://api.search.brave.com"),
        ),
        about="Images or web pages, down to rank 200, without hit counts. Needs a key. Evalsite stores the "
        "results, which Brave allows only on a plan that grants storage rights.",
        check=_check_settings,
        pace=Pace(at_once=1),  # each answer says when the next request may go
        read=read,
    )
]
