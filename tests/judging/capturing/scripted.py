"""Engines that do what a test says, behind the real asker."""

import asyncio
import json
from base64 import b64encode

from engines.listing import Hit, Listing, RawReply
from engines.services.adapter import KIND, Adapter, Setting, chosen_kind
from judging.capturing.connections import connect
from judging.capturing.progress import progress
from judging.capturing.runs import start_run
from judging.capturing.work import see_through
from judging.models import Capture
from tests.cast import Cast, picture

SETTINGS = (
    Setting("address", "Address", "https://engine.invalid"),
    Setting("index", "Index", "main"),
    Setting("key", "Key", secret=True),
    Setting("headers", "Headers", secret=True, long=True),
    KIND,
)


def image_hit(name):
    return Hit(
        image_url=f"data:image/jpeg;base64,{b64encode(picture(name)).decode()}", document=name, title=name
    )


class Lab(Cast):
    """`script` maps (index, query), or an index, to a listing, a failure, or a coroutine function."""

    def __init__(self, **settings):
        super().__init__(**{"depth": 3, **settings})
        self.script, self.asked, self.keys = {}, [], []
        self.adapter = Adapter("scripted", "Scripted", chosen_kind, self._search, SETTINGS, "Plays a script.")

    async def _search(self, asker, values, query, depth):
        index = values["index"]
        self.asked.append((index, query))
        self.keys.append((values["address"], values["key"]))
        outcome = self.script.get((index, query), self.script.get(index))
        await asyncio.sleep(0)
        if callable(outcome):
            outcome = await outcome(query)
        if isinstance(outcome, Exception):
            raise outcome
        names = [f"{index}-{query}-{rank}" for rank in range(1, min(depth, 12) + 1)]
        pages = [Hit(page_url=f"https://pages.invalid/{name}", title=name) for name in names]
        hits = pages if values["kind"] == "documents" else list(map(image_hit, names))
        reply = RawReply(json.dumps(names).encode(), "application/json")
        return outcome or Listing(values["kind"], hits, total=1234, replies=[reply])

    def queries(self, *texts):
        self.load("query", [[text] for text in texts])

    def connect(self, name, screens=False, **values):
        values = {"index": name, **values}
        return connect(self.study, name=name, adapter="scripted", values=values, screens=screens, by=None)

    def start(self, **options):
        return start_run(self.study, by=None, **options)

    def capture(self, run=None, between=lambda: None, **options):
        run = run or self.start(**options)
        see_through(run, between)
        return progress(run)

    def captured(self, **filters):
        captures = Capture.objects.filter(engine__study=self.study, **filters)
        return sorted(captures.values_list("engine__name", "query__text"))
