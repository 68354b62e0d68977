"""One signed-in person, on one keep-alive connection."""

import json
from dataclasses import dataclass
from typing import Any

import aiohttp

PATIENCE = aiohttp.ClientTimeout(total=120)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: bytes = b""

    @classmethod
    def of(cls, method: str, path: str, content: object) -> "Request":
        return cls(method, path, json.dumps(content, separators=(",", ":")).encode())


class Refused(Exception):
    def __init__(self, request: Request, status: int, body: bytes) -> None:
        super().__init__(f"{request.method} {request.path[:80]} gave {status}: {body[:300]!r}")
        self.status = status


class Client:
    def __init__(self, name: str, origin: str, cookies: dict[str, str], csrf_cookie: str) -> None:
        self.name, self.origin, self.cookies = name, origin, cookies
        self._headers = {
            "Content-Type": "application/json",
            "Cookie": "; ".join(f"{key}={value}" for key, value in cookies.items()),
            "Origin": origin,
            "X-CSRFToken": cookies[csrf_cookie],
        }
        self._session: aiohttp.ClientSession | None = None

    async def send(self, request: Request) -> bytes:
        self._session = self._session or aiohttp.ClientSession(
            self.origin, headers=self._headers, cookie_jar=aiohttp.DummyCookieJar(), timeout=PATIENCE
        )
        sent = self._session.request(request.method, request.path, data=request.body, allow_redirects=False)
        async with sent as reply:
            body = await reply.read()
        if reply.status >= 300:
            raise Refused(request, reply.status, body)
        return body

    async def ask(self, request: Request) -> Any:
        return json.loads(await self.send(request) or "null")

    async def hang_up(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None


async def cookies_from(url: str, form: dict[str, str] | None = None) -> dict[str, str]:
    """Open a page as a new browser would, and send its form if there is one."""
    jar = aiohttp.CookieJar(unsafe=True)  # or an IP address could set none
    async with aiohttp.ClientSession(cookie_jar=jar, raise_for_status=True, timeout=PATIENCE) as session:
        async with session.get(url) as page:
            await page.read()
        if form:
            token = next(cookie.value for cookie in jar if "csrf" in cookie.key)
            async with session.post(url, data=form | {"csrfmiddlewaretoken": token}) as page:
                await page.read()
    return {cookie.key: cookie.value for cookie in jar}
