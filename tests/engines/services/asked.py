"""Shorthands for the tests of services."""

import asyncio

import pytest

from engines.listing import SearchFailed
from engines.services import adapters
from engines.services.asking import Asker
from tests.search_host import SearchHost

ADAPTERS = adapters()


def with_asker(work, allow=("127.0.0.1",)):
    async def main():
        async with Asker(allow=allow, archive=None) as asker:
            return await work(asker)

    return asyncio.run(main())


class Service(SearchHost):
    def search(self, name, depth=100, query="cat", **settings):
        values = self.settings(name, **settings)
        return with_asker(lambda asker: asker.search(ADAPTERS[name], values, query, depth))

    def failure(self, name, depth=100, query="cat", **settings):
        with pytest.raises(SearchFailed) as caught:
            self.search(name, depth, query, **settings)
        return caught.value

    def several(self, name, times, depth=10, together=False, **settings):
        """The outcomes of searches by one asker."""

        async def work(asker):
            async def one():
                try:
                    return await asker.search(ADAPTERS[name], self.settings(name, **settings), "cat", depth)
                except SearchFailed as failure:
                    return failure

            if together:
                return await asyncio.gather(*(one() for _ in range(times)))
            return [await one() for _ in range(times)]

        return with_asker(work)


def titles(listing):
    return [hit.title for hit in listing.hits]


def first(number):
    return [f"Result {rank}" for rank in range(1, number + 1)]
