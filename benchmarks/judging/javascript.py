"""The JavaScript that a judge's first visit loads."""

from dataclasses import dataclass

from playwright.async_api import Request

from benchmarks.judging.chromium import new_page, open_screen
from benchmarks.judging.contender import Study

INLINE = """() => [...document.scripts]
  .filter(script => !script.src && /^$|module|javascript/.test(script.type))
  .map(script => script.text).join("")"""


@dataclass(frozen=True)
class Weight:
    files: int
    uncompressed: int
    sent: int


async def weight(study: Study) -> Weight:
    """In bytes, with scripts that are written into the page."""
    finished: list[Request] = []
    async with new_page(study.judges[0]) as page:
        page.context.on("requestfinished", lambda request: finished.append(request))
        await open_screen(page, study.screen)
        uncompressed = sent = len((await page.evaluate(INLINE)).encode())
        files = set()
        for request in list(finished):
            reply = await request.response()
            if reply and "javascript" in reply.headers.get("content-type", "") and reply.url not in files:
                files.add(reply.url)
                uncompressed += len(await reply.body())
                sent += (await request.sizes())["responseBodySize"]
    return Weight(len(files), uncompressed, sent)
