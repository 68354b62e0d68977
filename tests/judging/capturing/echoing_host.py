"""Services on loopback that give each query its own pictures, and quote the request, key and all."""

import json
import threading
from urllib.parse import quote, urlencode

from tests.search_host import SearchHost
from tests.search_plays import play

SERVICES = {"/w/api.php": "commons", "/v1/images/": "openverse", "/search.json": "serpapi"}


class EchoingHost(SearchHost):
    """A search for a query in `held` gets no answer until `release` is set."""

    def __init__(self, picture_of=None, results=3):
        super().__init__(results, self.echo)
        self.picture_of = picture_of
        self.searches, self.held, self.release = [], set(), threading.Event()

    def folder(self, service, query):
        return f"{self.base}/images/{service}/{quote(query)}/"

    def pictures(self, service, query):
        return [f"{self.folder(service, query)}{rank}.jpg" for rank in range(1, self.results + 1)]

    def echo(self, request):
        if request.path not in SERVICES:
            return 200, self.picture_of(request.path), {"Content-Type": "image/jpeg"}
        service = SERVICES[request.path]
        query = request.params.get("q") or request.params["gsrsearch"].partition(" ")[2]
        self.searches.append((service, query))
        if query in self.held:
            self.release.wait()
        status, reply, *_ = play(self, request)
        text = json.dumps({**reply, "request": urlencode(request.params)})
        return status, text.replace(f"{self.base}/images/", self.folder(service, query)).encode()

    def __exit__(self, *error):
        self.release.set()
        super().__exit__(*error)
