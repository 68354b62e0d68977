"""`evalsite serve`, with studies made by the commands that a user would type."""

import asyncio
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks.judging.client import Client, cookies_from
from benchmarks.judging.evalsite_study import EvalsiteStudy
from benchmarks.judging.material import Plan, query_text
from tests.installation import Installation

ENGINES = ("first", "second")
TOPICS = ("people", "places", "plants", "animals", "things")
POPULARITIES = ("popular", "rare")


class Evalsite:
    def __init__(self, installation: Installation, photo_urls: list[str]) -> None:
        self.installation, self.photo_urls = installation, photo_urls
        self.pid: int = installation.server.pid
        self.studies = 0

    async def new_study(self, plan: Plan) -> EvalsiteStudy:
        self.studies += 1
        slug = f"study-{self.studies}"
        self.installation.run("create", slug, "--overlap", plan.judges)
        self.installation.run("import", slug, self.installation.write_csv("results.csv", self._results(plan)))
        self.installation.run("fetch", slug)
        roles = {"researcher": "researcher"} | {f"simulated-{n + 1}": "judge" for n in range(plan.judges)}
        with ThreadPoolExecutor(2) as pool:
            links = pool.map(lambda name: self.installation.invite(slug, name, "--role", roles[name]), roles)
        researcher, *judges = await asyncio.gather(*map(self._sign_in, roles, links))
        return EvalsiteStudy(self.installation, slug, researcher, judges)

    async def _sign_in(self, name: str, link: str) -> Client:
        return Client(name, self.installation.url, await cookies_from(link), "evalsite_csrf")

    def _results(self, plan: Plan) -> list[dict[str, object]]:
        return [
            {
                "query": query_text(query),
                "topic": TOPICS[query % len(TOPICS)],
                "popularity": POPULARITIES[query % len(POPULARITIES)],
                "engine": ENGINES[position % len(ENGINES)],
                "rank": position // len(ENGINES) + 1,
                "image_url": self.photo_urls[photo],
            }
            for query in range(plan.queries)
            for position, photo in enumerate(plan.photos_of(query))
        ]


@contextmanager
def evalsite(photo_urls: list[str], **settings: str) -> Iterator[Evalsite]:
    with (
        tempfile.TemporaryDirectory(prefix="evalsite-judging-") as folder,
        closing(Installation(Path(folder), **settings)) as installation,
    ):
        yield Evalsite(installation.serve(), photo_urls)
