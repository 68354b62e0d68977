"""A web server on loopback that plays the search services, each by its own contract.

    with SearchHost(results=130) as host:
        asker.search(adapters()["brave"], host.settings("brave"), "cat", 100)

Set EVALSITE_WAIT_SCALE=0.001 so that waits between tries take no time.
"""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests import search_plays
from tests.search_plays import KEY

SILENCE = "silence"  # as an answer: none comes


@dataclass
class Request:
    method: str
    path: str
    params: dict
    headers: object
    body: bytes
    at: float = field(default_factory=time.monotonic)


class SearchHost:
    """Each query has `results` results. `answer(request)` may give (status, body, headers) in their place."""

    def __init__(self, results=130, answer=lambda request: None):
        self.results, self.answer = results, answer
        self.requests = []
        self.closing = threading.Event()
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, sent)
                host.requests.append(request)
                answer = host.answer(request) or search_plays.play(host, request)
                if answer == SILENCE:
                    host.closing.wait()
                    return
                status, body, headers = (*answer, {})[:3]
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                usual = {"Content-Type": "application/json", "Content-Length": len(body)}
                for name, value in (usual | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        self.server = Server(("127.0.0.1", 0), Handler)
        self.base = f"http://127.0.0.1:{self.server.server_port}"

    def settings(self, service, **more):
        keyed = service in ("serpapi", "brave", "flickr")
        return {"address": self.base, **({"key": KEY} if keyed else {}), **more}

    def image(self, rank):
        return f"{self.base}/images/{rank}.jpg"

    def thumbnail(self, rank):
        return f"{self.base}/thumbnails/{rank}.jpg"

    def page(self, rank):
        return f"{self.base}/pages/{rank}"

    def script(self, *answers):
        """Answers for the next requests in turn, of which the last stays. None is the usual answer."""
        left = list(answers)
        self.answer = lambda request: left.pop(0) if len(left) > 1 else left[0]

    def sent(self, name):
        return [request.params.get(name) for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.002], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
