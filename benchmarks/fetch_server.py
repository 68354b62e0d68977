"""A picture host on loopback that costs next to nothing, so that the clients are what is measured."""

import asyncio
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import cast

from benchmarks.fetch_photos import Photos

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\nConnection: %b\r\n\r\n"
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


@contextmanager
def serving(photos: Photos, *, hosts: int, latency: float) -> Iterator[list[str]]:
    """The URL of each photo, dealt in turn to 127.0.0.1, 127.0.0.2 and so on."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    server = context.Process(target=_run, args=(photos, hosts, latency, sender), daemon=True)
    server.start()
    sender.close()
    try:
        origins = receiver.recv()
        yield [f"{origins[number % hosts]}/{number}.jpg" for number in range(len(photos.spans))]
    finally:
        server.terminate()
        server.join()


class _Visit(asyncio.Protocol):
    def __init__(self, bodies: dict[bytes, memoryview], latency: float) -> None:
        self.bodies = bodies
        self.latency = latency
        self.unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *requests, self.unread = (self.unread + data).split(b"\r\n\r\n")
        for request in requests:
            if self.latency:
                asyncio.get_running_loop().call_later(self.latency, self.answer, request)
            else:
                self.answer(request)

    def answer(self, request: bytes) -> None:
        body = self.bodies.get(request.split(b" ", 2)[1])
        closing = body is None or b"connection: close" in request.lower()
        connection = b"close" if closing else b"keep-alive"
        self.transport.write(NOT_FOUND if body is None else HEAD % (len(body), connection) + body)
        if closing:
            self.transport.close()


def _run(photos: Photos, hosts: int, latency: float, ready: Connection) -> None:
    pack = memoryview(photos.path.read_bytes())
    bodies = {b"/%d.jpg" % number: pack[start:end] for number, (start, end) in enumerate(photos.spans)}

    async def serve() -> None:
        addresses = [f"127.0.0.{number + 1}" for number in range(hosts)]
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: _Visit(bodies, latency), addresses, 0, backlog=1024)
        ready.send(sorted("http://{}:{}".format(*listener.getsockname()) for listener in server.sockets))
        await server.serve_forever()

    asyncio.run(serve())
