import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Self

import aiohttp
from yarl import URL

from engines.http import failures
from engines.http.addresses import AllowList
from engines.http.data_urls import is_data_url, read_data_url
from engines.http.failures import FetchError
from engines.http.guard import guarded_socket
from engines.http.identity import user_agent
from engines.http.reply import Reply, media_type
from engines.http.resolver import Resolver
from engines.http.urls import referer_for, web_url

MAX_BYTES = 100_000_000  # a 200-megapixel phone writes JPEGs of up to about 60 MB
IN_MEMORY_BYTES = 1_000_000
MAX_REDIRECTS = 10
MAX_HEADER_BYTES = 65_536  # security policies and signed redirects outgrow aiohttp's 8 KB
REDIRECTS = (301, 302, 303, 307, 308)
DENIALS = (401, 403)


class Client:
    """Fetches from public addresses, and from those in `allow`. Pacing and retries are left to the caller."""

    def __init__(
        self, *, allow: Sequence[str] = (), deadline: float = 30, max_bytes: int = MAX_BYTES
    ) -> None:
        self._allowed = AllowList.parse(allow)
        self._user_agent = user_agent()
        self._deadline = deadline
        self._max_bytes = max_bytes
        self._hosts_wanting_referer: set[str] = set()

    async def __aenter__(self) -> Self:
        self._resolver = Resolver()
        self._guarded = self._session(partial(guarded_socket, self._allowed))
        self._trusted = self._session(None)  # only for hosts allowed by name
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._guarded.close()
        await self._trusted.close()
        await self._resolver.close()

    async def get(self, url: str, *, referer: str = "", deadline: float | None = None) -> Reply:
        """Raises only FetchError. `referer` is the page that shows the file, for hosts that ask."""
        deadline = deadline or self._deadline
        with _in_plain_words(deadline):
            if is_data_url(url):
                reply = read_data_url(url)
                self._check_size(reply.size)
                return reply
            async with asyncio.timeout(deadline):
                return await self._follow_redirects(web_url(url), referer)

    async def send(
        self, method: str, url: str, *, headers: Mapping[str, str] | None = None, body: bytes | None = None
    ) -> Reply:
        """One request, and its reply of any status. A redirect is not followed: it would take keys along."""
        with _in_plain_words(self._deadline):
            target = web_url(url)
            async with (
                asyncio.timeout(self._deadline),
                self._session_for(target).request(
                    method, target, headers=headers, data=body, allow_redirects=False
                ) as response,
            ):
                return await self._read(response)

    def _session_for(self, url: URL) -> aiohttp.ClientSession:
        return self._trusted if self._allowed.trusts_name(str(url.raw_host)) else self._guarded

    def _session(self, socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, resolver=self._resolver, ttl_dns_cache=300, socket_factory=socket_factory
            ),
            headers={"User-Agent": self._user_agent},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            trust_env=False,
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )

    async def _follow_redirects(self, url: URL, page: str) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            async with await self._request_politely(url, page) as response:
                if 200 <= response.status < 300:
                    return await self._read(response)
                if response.status not in REDIRECTS or "Location" not in response.headers:
                    raise failures.from_status(response.status, response.headers.get("Retry-After", ""))
                url = web_url(response.headers["Location"], base=url)
        raise FetchError(f"The host redirected more than {MAX_REDIRECTS} times")

    async def _request_politely(self, url: URL, page: str) -> aiohttp.ClientResponse:
        """Sends a Referer only to hosts that deny access without one, since others deny access with one."""
        host = str(url.host_port_subcomponent)
        wanted = host in self._hosts_wanting_referer
        response = await self._request(url, referer_for(url, page) if wanted else "")
        if response.status in DENIALS and not wanted:
            response.release()
            response = await self._request(url, referer_for(url, page))
            if response.ok:
                self._hosts_wanting_referer.add(host)
        return response

    async def _request(self, url: URL, referer: str) -> aiohttp.ClientResponse:
        return await self._session_for(url).get(
            url, headers={"Referer": referer} if referer else None, allow_redirects=False
        )

    async def _read(self, response: aiohttp.ClientResponse) -> Reply:
        self._check_size(response.content_length or 0)
        with ExitStack() as on_failure:
            body = on_failure.enter_context(SpooledTemporaryFile(IN_MEMORY_BYTES))
            while chunk := await response.content.readany():
                self._check_size(body.tell() + len(chunk))
                body.write(chunk)
            on_failure.pop_all()
        content_type = media_type(response.headers.get("Content-Type", ""))
        url, charset = str(response.url), response.charset or ""
        return Reply(body, body.tell(), content_type, url, charset, response.status, response.headers)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise failures.too_large(self._max_bytes)


@contextmanager
def _in_plain_words(deadline: float) -> Iterator[None]:
    try:
        yield
    except FetchError:
        raise
    except Exception as error:
        # Unchained, since a logged traceback would show the URL with any key in it.
        raise failures.from_exception(error, deadline) from None
