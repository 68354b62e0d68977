"""Any JSON endpoint as an engine."""

from typing import TYPE_CHECKING
from urllib.parse import urljoin

from engines.listing import Listing
from engines.services import presets
from engines.services.adapter import KIND, Adapter, Setting, Values, chosen_kind
from engines.services.answers import Answer, quoting
from engines.services.endpoint_logins import LOGIN, login_header
from engines.services.endpoint_pages import NoSuchPage, Page, gather, page_size, page_size_setting
from engines.services.endpoint_replies import read_page
from engines.services.endpoint_requests import build_request, check_request, used_placeholders
from engines.services.endpoint_rows import BASE, FIELDS, RowReader
from engines.services.endpoint_templates import PAGING, filling
from engines.services.presets_recorded import read_reply

if TYPE_CHECKING:
    from engines.services.asking import Asker

__all__ = ["ADAPTERS", "read_reply"]

SETTINGS = (
    KIND,
    Setting(
        "address",
        "Address",
        required=True,
        help="Such as https://example.org/search?q={query}&start={offset}&n={size}. "
        "{offset} and {page0} count from 0, {rank} and {page} from 1.",
    ),
    Setting("method", "Method", choices=("", "GET", "POST"), help="Unless chosen, POST if there is a body."),
    Setting("headers", "Headers", long=True, help="One on each line, such as Authorization: Bearer {key}."),
    Setting("body", "Body", long=True, help='Such as {"q": "{query}", "from": {offset}, "size": {size}}.'),
    Setting("body_format", "The body is", "json", ("json", "form"), "A form has name=value on each line."),
    Setting("key", "Key", secret=True, help="Goes wherever the request says {key}."),
    Setting("key2", "Second key", secret=True, help="Goes wherever the request says {key2}."),
    *LOGIN,
    page_size_setting(50),
    Setting("rows", "Path to the rows", ".", help="Such as data.results, or a dot if the reply is the list."),
    Setting("total", "Path to the hit count", help="From the top of the reply, such as meta.total."),
    *FIELDS,
    Setting("id", "Path to the id", help="Names the document in exports. Without it, its address does."),
    BASE,
)


async def _search(asker: "Asker", values: Values, query: str, depth: int) -> Listing:
    async def ask(offset: int, number: int, size: int) -> Page:
        request = build_request(values, filling(query, offset=offset, page=number, size=size))
        answer = await asker.request(
            request.url,
            method=request.method,
            headers=request.headers | login_header(asker, values),
            body=request.body,
            check=_check_later_page if offset else None,
        )
        return read_page(answer, values["rows"], values["total"])

    # Not from the whole address, which may hold the query or a key.
    reader = RowReader.of(values, base=urljoin(values["address"].partition("{")[0], "."))
    if used_placeholders(values).intersection(PAGING):
        return await gather(ask, reader, depth, page_size(values))
    only = await ask(0, 1, depth)

    async def once(offset: int, number: int, size: int) -> Page:
        return only

    # As deep as that one page, so that no other is asked for.
    listing = await gather(once, reader, min(depth, len(only.rows) or 1), depth)
    if len(only.rows) < min(depth, only.total or 0):
        listing.warnings.append(
            f"The engine counts {only.total:,} results, but gave {len(only.rows):,}. "
            "To get the rest, put {offset} or {page} in the request."
        )
    return listing


def _check_later_page(answer: Answer) -> None:
    if answer.status in (400, 404, 416):
        raise NoSuchPage(quoting(f"The engine refused the next page ({answer.status})", answer.said))


def _check(values: Values) -> None:
    check_request(values)
    page_size(values)
    RowReader.of(values).check()


ADAPTERS = [
    Adapter(
        "endpoint",
        "JSON endpoint",
        chosen_kind,
        _search,
        SETTINGS,
        about="Any search that answers in JSON. Describe the request, and where its results are.",
        check=_check,
        read=read_reply,
    ),
    *presets.ADAPTERS,
]
