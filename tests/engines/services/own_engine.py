"""A server on loopback that plays a researcher's own engine, and a way to ask it."""

import asyncio
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

from engines.archive import Archive
from engines.services import adapters
from engines.services.asking import Asker


def ask(adapter, values, query="cat", depth=10, archive=None):
    async def asking():
        async with Asker(allow=["127.0.0.1"], archive=archive or Archive("unused")) as asker:
            return await asker.search(adapters()[adapter], values, query, depth)

    return asyncio.run(asking())


@contextmanager
def own_engine(monkeypatch):
    """Set `answer` to a reply, or a function from the request to one: JSON, or (status, JSON, headers)."""
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.001")
    engine = SimpleNamespace(answer=None, requests=[], released=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, pairs = self.path.partition("?")
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            request = SimpleNamespace(method=self.command, path=path, headers=self.headers, body=body)
            request.pairs = parse_qsl(pairs, keep_blank_values=True)
            request.params = dict(request.pairs)
            engine.requests.append(request)
            answer = engine.answer(request) if callable(engine.answer) else engine.answer
            status, reply, headers = answer if isinstance(answer, tuple) else (200, answer, {})
            data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            for header, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(header, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        engine.base = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield engine
        finally:
            engine.released.set()
            server.shutdown()
